# Uses what the format has for other services, on the controller that every run has.
formatVersion: 1
service: elbv2
name: pasted/attributes
fixtures:
  password:
    kind: Secret
    stringData: {value: s3cret-of-a-fixture}
  neighbour:
    like: balancer
    metadata: {labels: {team: orders}}
resource:
  apiVersion: elbv2.services.k8s.aws/v1alpha1
  kind: LoadBalancer
  metadata:
    name: orders
    namespace: production
    labels: {team: orders}
    annotations:
      services.k8s.aws/deletion-policy: retain
      services.k8s.aws/ignore-field-drift: spec.attributes
    finalizers: [finalizers.elbv2.services.k8s.aws/LoadBalancer]
    resourceVersion: "7"
  spec:
    name: orders
    type: application
    scheme: internal
    subnets: ["${network.subnet1}", "${network.subnet2}"]
    attributes: [{key: idle_timeout.timeout_seconds, value: "100"}]
    tags:
      - {key: neighbour, value: "${neighbour.status.dnsName}"}
      - {key: "${password.name}", value: s3cret-of-a-fixture}
  status:
    dnsName: orders.example.com
field: spec.attributes
observe:
  call: DescribeLoadBalancerAttributes
  input: {LoadBalancerArn: "${self.arn}"}
  query: Attributes[?Key=='idle_timeout.timeout_seconds' || Key=='deletion_protection.enabled'].Value
  compare: unordered
declared: [100, false]
drift:
  lookup:
    arn:
      call: DescribeLoadBalancers
      query: LoadBalancers[?DNSName=='${self.status.dnsName}'].LoadBalancerArn | [0]
  call: ModifyLoadBalancerAttributes
  input:
    LoadBalancerArn: ${arn}
    Attributes: [{Key: idle_timeout.timeout_seconds, Value: 200}]
