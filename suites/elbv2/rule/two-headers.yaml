# One value changes in a rule that matches on two request headers.
formatVersion: 1
service: elbv2
name: rule/two-headers
resource:
  like: a-rule
  spec:
    conditions:
      - field: http-header
        httpHeaderConfig: {httpHeaderName: X-Shop, values: [north]}
      - field: http-header
        httpHeaderConfig: {httpHeaderName: X-Channel, values: [beta]}
field: spec.conditions
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Conditions[?HttpHeaderConfig.HttpHeaderName=='X-Shop'].HttpHeaderConfig.Values | [0]
declared: [north]
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Conditions:
      - Field: http-header
        HttpHeaderConfig: {HttpHeaderName: X-Shop, Values: [south]}
      - Field: http-header
        HttpHeaderConfig: {HttpHeaderName: X-Channel, Values: [beta]}
# It never comes to rest, which is a known defect, so these could not be judged.
edits:
  item-removed: false
  item-*-in-aws: false
  reversed: false
  reordered: false
  http-header-config.*/*: false
