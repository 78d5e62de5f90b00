# A run has two certificates, so there is no third to edit to.
formatVersion: 1
service: elbv2
name: listener/certificate
resource:
  like: an-https-listener
field: spec.certificates
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].Certificates[0].CertificateArn
declared: ${network.certificate1}
drift:
  call: ModifyListener
  input: {ListenerArn: "${self.arn}", Certificates: [{CertificateArn: "${network.certificate2}"}]}
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
edits:
  spec.certificates.certificateARN: ["${network.certificate2}"]
  # An HTTPS listener must have a certificate.
  set: false
  unset: false
  emptied: false
  certificate-arn/*set: false
