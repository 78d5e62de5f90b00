formatVersion: 1
service: elbv2
name: rule/tags
resource:
  like: a-rule
  spec: {tags: [{key: team, value: declared}]}
field: spec.tags
observe:
  call: DescribeTags
  input: {ResourceArns: ["${self.arn}"]}
  query: TagDescriptions[0].Tags[?Key=='team'].Value | [0]
declared: declared
drift:
  call: AddTags
  input: {ResourceArns: ["${self.arn}"], Tags: [{Key: team, Value: drifted}]}
edit:
  spec: {tags: [{key: team, value: edited}]}
  expect: edited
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
# The controller never reads these tags, which is a known defect, so these could not be judged.
edits:
  item-removed: false
  item-*-in-aws: false
  unset: false
  emptied: false
  reversed: false
  reordered: false
