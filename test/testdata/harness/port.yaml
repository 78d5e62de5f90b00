formatVersion: 1
service: elbv2
name: port
fixtures:
  balancer:
    kind: LoadBalancer
    spec: {name: "${name}", type: application, scheme: internal, subnets: ["${network.subnet1}", "${network.subnet2}"]}
resource:
  kind: Listener
  spec:
    loadBalancerRef: {from: {name: "${balancer.name}"}}
    protocol: HTTP
    port: ${port}
    defaultActions: [{type: fixed-response, fixedResponseConfig: {statusCode: "404", contentType: text/plain}}]
field: spec.port
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].Port
declared: ${port}
drift:
  call: ModifyListener
  input: {ListenerArn: "${self.arn}", Port: "${port2}"}
