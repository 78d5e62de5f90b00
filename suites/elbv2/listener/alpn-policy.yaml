formatVersion: 1
service: elbv2
name: listener/alpn-policy
resource:
  like: a-tcp-listener
  spec:
    protocol: TLS
    certificates: [{certificateARN: "${network.certificate1}"}]
    sslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
    alpnPolicy: [HTTP2Preferred]
field: spec.alpnPolicy
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].AlpnPolicy
declared: [HTTP2Preferred]
drift:
  call: ModifyListener
  input: {ListenerArn: "${self.arn}", AlpnPolicy: [HTTP1Only]}
edit:
  spec: {alpnPolicy: [HTTP2Only]}
  expect: [HTTP2Only]
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
# A listener has one policy, and AWS does not document what an empty list does.
edits:
  item-*: false
  reordered: false
  emptied: false
