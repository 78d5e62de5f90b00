formatVersion: 1
service: elbv2
name: listener/port
resource:
  like: listener
field: spec.port
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].Port
declared: ${port}
drift:
  call: ModifyListener
  input: {ListenerArn: "${self.arn}", Port: "${port2}"}
edit:
  spec: {port: "${port3}"}
  expect: ${port3}
unrelatedEdit:
  spec:
    defaultActions:
      - type: fixed-response
        fixedResponseConfig: {statusCode: "410", contentType: text/plain}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].DefaultActions[0].FixedResponseConfig.StatusCode
  expect: 410
