# A target group suits two protocols, so there is no third to edit to.
# TLS brings a certificate and a policy with it.
formatVersion: 1
service: elbv2
name: listener/protocol
resource:
  like: a-tcp-listener
field: spec.protocol
alsoIgnore: [spec.certificates, spec.sslPolicy]
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].Protocol
declared: TCP
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    Protocol: TLS
    Certificates: [{CertificateArn: "${network.certificate1}"}]
    SslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
# This listener must have a protocol.
edits: false
