# A tag of the user gets another value.
formatVersion: 1
service: iam
name: user/tags
resource:
  kind: User
  spec:
    name: ${name}
    tags: [{key: team, value: declared}]
field: spec.tags
observe:
  call: ListUserTags
  input: {UserName: "${name}"}
  query: Tags[?Key=='team'].Value
declared: [declared]
drift:
  call: TagUser
  input:
    UserName: ${name}
    Tags: [{Key: team, Value: drifted}]
edit:
  spec:
    tags: [{key: team, value: edited}]
  expect: [edited]
unrelatedEdit:
  spec:
    policies: ["${policy1.arn}"]
  observe:
    call: ListAttachedUserPolicies
    input: {UserName: "${name}"}
    query: AttachedPolicies[].PolicyArn
  expect: ["${policy1.arn}"]
