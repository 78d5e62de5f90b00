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
            - {targetGroupARN: "${blue.arn}", weight: 100}
            - {targetGroupARN: "${green.arn}", weight: 0}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: >-
    Listeners[0].DefaultActions[0].ForwardConfig.{
      blue: TargetGroups[?TargetGroupArn=='${blue.arn}'].Weight | [0],
      green: TargetGroups[?TargetGroupArn=='${green.arn}'].Weight | [0]}
declared: {blue: 100, green: 0}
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
