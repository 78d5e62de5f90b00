formatVersion: 1
service: iam
name: user/inline-policies
resource:
  kind: User
  spec:
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"declared"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
    name: ${name}
    tags: [{key: tag1, value: val1}]
field: spec.inlinePolicies
observe:
  call: GetUserPolicy
  input: {PolicyName: team, UserName: '${name}'}
  query: PolicyDocument.Statement[].Condition.StringEquals."aws:UserAgent"
  absent: NoSuchEntity
declared: [declared]
drift:
  call: PutUserPolicy
  input:
    PolicyDocument: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"drifted"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
    PolicyName: team
    UserName: ${name}
edit:
  spec:
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
  expect: [edited]
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: ListUserTags
    input: {UserName: '${name}'}
    query: Tags[?Key=='tag1'].Value
  expect: [edited]
