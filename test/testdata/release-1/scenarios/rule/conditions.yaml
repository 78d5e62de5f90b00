formatVersion: 1
service: elbv2
name: rule/conditions
resource:
  like: a-rule
field: spec.conditions
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Conditions[0].PathPatternConfig.Values
declared: [/declared]
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Conditions:
      - Field: path-pattern
        PathPatternConfig: {Values: [/drifted]}
edit:
  spec:
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: [/edited]}
  expect: [/edited]
unrelatedEdit:
  spec:
    actions:
      - type: fixed-response
        fixedResponseConfig: {statusCode: "410", contentType: text/plain}
  observe:
    call: DescribeRules
    input: {RuleArns: ["${self.arn}"]}
    query: Rules[0].Actions[0].FixedResponseConfig.StatusCode
  expect: 410
