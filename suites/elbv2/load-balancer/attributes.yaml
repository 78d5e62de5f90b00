formatVersion: 1
service: elbv2
name: load-balancer/attributes
resource:
  like: balancer
  spec:
    attributes: [{key: idle_timeout.timeout_seconds, value: "90"}]
field: spec.attributes
observe:
  call: DescribeLoadBalancerAttributes
  input: {LoadBalancerArn: "${self.arn}"}
  query: Attributes[?Key=='idle_timeout.timeout_seconds'].Value | [0]
declared: 90
drift:
  call: ModifyLoadBalancerAttributes
  input:
    LoadBalancerArn: ${self.arn}
    Attributes: [{Key: idle_timeout.timeout_seconds, Value: "120"}]
edit:
  spec:
    attributes: [{key: idle_timeout.timeout_seconds, value: "150"}]
  expect: 150
unrelatedEdit:
  spec: {securityGroups: ["${network.securityGroup2}"]}
  observe:
    call: DescribeLoadBalancers
    input: {LoadBalancerArns: ["${self.arn}"]}
    query: LoadBalancers[0].SecurityGroups
  expect: ["${network.securityGroup2}"]
# AWS takes either subnets or their mappings.
edits:
  with-subnet-mappings: false
