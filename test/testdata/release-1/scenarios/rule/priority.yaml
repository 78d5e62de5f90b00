formatVersion: 1
service: elbv2
name: rule/priority
resource:
  like: a-rule
field: spec.priority
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Priority
declared: ${priority}
drift:
  call: SetRulePriorities
  input: {RulePriorities: [{RuleArn: "${self.arn}", Priority: "${priority2}"}]}
edit:
  spec: {priority: "${priority3}"}
  expect: ${priority3}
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
