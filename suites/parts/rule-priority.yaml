formatVersion: 1
service: elbv2
name: parts/rule-priority
resource:
  like: a-rule
  spec:
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: ["/${name}"]}
    actions:
      - type: forward
        targetGroupARN: ${blue.arn}
field: spec.priority
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Priority
declared: ${priority}
drift:
  call: SetRulePriorities
  input: {RulePriorities: [{RuleArn: "${self.arn}", Priority: "${priority2}"}]}
