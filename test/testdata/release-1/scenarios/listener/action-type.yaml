formatVersion: 1
service: elbv2
name: listener/action-type
resource:
  like: listener
  spec:
    defaultActions:
      - type: forward
        targetGroupRef: {from: {name: "${blue.name}"}}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].DefaultActions[0].Type
declared: forward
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
      - type: fixed-response
        fixedResponseConfig: {statusCode: "503", contentType: text/plain}
  expect: fixed-response
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
