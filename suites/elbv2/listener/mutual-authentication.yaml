# The third mode, verify, needs a trust store, which a run in an account lacks, so there is no edit.
formatVersion: 1
service: elbv2
name: listener/mutual-authentication
resource:
  like: an-https-listener
  spec: {mutualAuthentication: {mode: passthrough}}
field: spec.mutualAuthentication
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].MutualAuthentication.Mode
declared: passthrough
drift:
  call: ModifyListener
  input: {ListenerArn: "${self.arn}", MutualAuthentication: {Mode: "off"}}
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
edits:
  verify: {spec: {mutualAuthentication: {mode: verify, trustStoreARN: "${network.trustStore1}"}}}
  spec.mutualAuthentication.trustStoreARN: ["${network.trustStore2}"]
  expired: {spec: {mutualAuthentication: {mode: verify, trustStoreARN: "${network.trustStore1}", ignoreClientCertificateExpiry: true}}}
  spec.mutualAuthentication.ignoreClientCertificateExpiry: [false]
  # AWS refuses these.
  trust-store-arn/*set: false
