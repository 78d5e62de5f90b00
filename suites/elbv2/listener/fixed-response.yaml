formatVersion: 1
service: elbv2
name: listener/fixed-response
resource:
  like: listener
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].DefaultActions[0].FixedResponseConfig.StatusCode
declared: 404
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions:
      - Type: fixed-response
        FixedResponseConfig: {StatusCode: "503", ContentType: text/plain}
edit:
  spec:
    defaultActions:
      - type: fixed-response
        fixedResponseConfig: {statusCode: "410", contentType: text/plain}
  expect: 410
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
edits:
  spec.defaultActions.fixedResponseConfig.contentType: [text/html]
  spec.defaultActions.fixedResponseConfig.messageBody: [one, two]
