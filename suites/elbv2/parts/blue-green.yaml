formatVersion: 1
service: elbv2
name: parts/blue-green
resource:
  like: listener
  spec:
    defaultActions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${live-blue.name}"}}, weight: 100}
            - {targetGroupRef: {from: {name: "${live-green.name}"}}, weight: 0}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: >-
    Listeners[0].DefaultActions[0].ForwardConfig.{
      blue: TargetGroups[?TargetGroupArn=='${live-blue.arn}'].Weight | [0],
      green: TargetGroups[?TargetGroupArn=='${live-green.arn}'].Weight | [0]}
declared: {blue: 100, green: 0}
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions:
      - Type: forward
        ForwardConfig:
          TargetGroups:
            - {TargetGroupArn: "${live-blue.arn}", Weight: 50}
            - {TargetGroupArn: "${live-green.arn}", Weight: 50}
