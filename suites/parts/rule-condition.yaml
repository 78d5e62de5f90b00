formatVersion: 1
service: elbv2
name: parts/rule-condition
resource:
  like: a-rule
  spec:
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: ["/${name}"]}
    actions:
      - type: forward
        targetGroupARN: ${blue.arn}
field: spec.conditions
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Conditions[0].PathPatternConfig.Values
declared: ["/${name}"]
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Conditions:
      - Field: path-pattern
        PathPatternConfig: {Values: [/elsewhere]}
