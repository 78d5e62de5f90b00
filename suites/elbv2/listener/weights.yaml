# A blue/green tool shifts the live weights.
formatVersion: 1
service: elbv2
name: listener/weights
resource:
  like: listener
  spec:
    defaultActions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 90}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 10}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: >-
    Listeners[0].DefaultActions[0].ForwardConfig.{
      blue: TargetGroups[?TargetGroupArn=='${blue.arn}'].Weight | [0],
      green: TargetGroups[?TargetGroupArn=='${green.arn}'].Weight | [0]}
declared: {blue: 90, green: 10}
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions:
      - Type: forward
        ForwardConfig:
          TargetGroups:
            - {TargetGroupArn: "${blue.arn}", Weight: 50}
            - {TargetGroupArn: "${green.arn}", Weight: 50}
edit:
  spec:
    defaultActions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 70}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 30}
  expect: {blue: 70, green: 30}
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
# listener/stickiness has the same ones.
edits: false
