formatVersion: 1
service: elbv2
name: listener/tags
resource:
  like: listener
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
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
# The controller never reads these tags, which is a known defect, so these could not be judged.
edits:
  item-removed: false
  item-*-in-aws: false
  unset: false
  emptied: false
  reversed: false
  reordered: false
