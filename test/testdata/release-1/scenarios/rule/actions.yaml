formatVersion: 1
service: elbv2
name: rule/actions
resource:
  like: a-rule
  spec:
    actions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 90}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 10}
field: spec.actions
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: >-
    Rules[0].Actions[0].ForwardConfig.{
      blue: TargetGroups[?TargetGroupArn=='${blue.arn}'].Weight | [0],
      green: TargetGroups[?TargetGroupArn=='${green.arn}'].Weight | [0]}
declared: {blue: 90, green: 10}
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Actions:
      - Type: forward
        ForwardConfig:
          TargetGroups:
            - {TargetGroupArn: "${blue.arn}", Weight: 50}
            - {TargetGroupArn: "${green.arn}", Weight: 50}
edit:
  spec:
    actions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 70}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 30}
  expect: {blue: 70, green: 30}
unrelatedEdit:
  spec:
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: [/edited]}
  observe:
    call: DescribeRules
    input: {RuleArns: ["${self.arn}"]}
    query: Rules[0].Conditions[0].PathPatternConfig.Values
  expect: [/edited]
