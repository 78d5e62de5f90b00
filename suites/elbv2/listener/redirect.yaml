# The spec leaves out what AWS fills in: the port, path, query and protocol.
formatVersion: 1
service: elbv2
name: listener/redirect
resource:
  like: listener
  spec:
    defaultActions:
      - type: redirect
        redirectConfig: {host: declared.example.com, statusCode: HTTP_302}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].DefaultActions[0].RedirectConfig.Host
declared: declared.example.com
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions:
      - Type: redirect
        RedirectConfig: {Host: drifted.example.com, StatusCode: HTTP_302}
edit:
  spec:
    defaultActions:
      - type: redirect
        redirectConfig: {host: edited.example.com, statusCode: HTTP_302}
  expect: edited.example.com
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
edits:
  spec.defaultActions.redirectConfig.path: [/one, /two]
  spec.defaultActions.redirectConfig.port: ["8443", "9443"]
  spec.defaultActions.redirectConfig.protocol: [HTTPS, HTTP]
  spec.defaultActions.redirectConfig.query: [one=1, two=2]
  spec.defaultActions.redirectConfig.statusCode: [HTTP_301]
  # AWS refuses these.
  redirect-config.host: false
