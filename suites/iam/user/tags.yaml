formatVersion: 1
service: iam
name: user/tags
resource:
  kind: User
  spec: {name: '${name}', tags: [{key: tag1, value: val1}]}
field: spec.tags
observe:
  call: ListUserTags
  input: {UserName: '${name}'}
  query: Tags[?Key=='tag1'].Value
declared: [val1]
drift:
  call: TagUser
  input: {Tags: [{Key: tag1, Value: drifted}], UserName: '${name}'}
edit:
  spec: {tags: [{key: tag1, value: edited}]}
  expect: [edited]
unrelatedEdit:
  spec:
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
  observe:
    call: GetUserPolicy
    input: {PolicyName: team, UserName: '${name}'}
    query: PolicyDocument.Statement[].Condition.StringEquals."aws:UserAgent"
    absent: NoSuchEntity
  expect: [edited]
