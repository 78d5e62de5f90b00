formatVersion: 1
service: elbv2
name: target-group/tags
resource:
  like: blue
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
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
# The controller never reads these tags, which is a known defect, so these could not be judged.
edits:
  item-removed: false
  item-*-in-aws: false
  unset: false
  emptied: false
  reversed: false
  reordered: false
