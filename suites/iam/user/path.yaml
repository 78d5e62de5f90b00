formatVersion: 1
service: iam
name: user/path
resource:
  kind: User
  spec: {name: '${name}', path: /declared/, tags: [{key: tag1, value: val1}]}
field: spec.path
alsoIgnore: [spec.tags]
observe:
  call: GetUser
  input: {UserName: '${name}'}
  query: User.Path
declared: /declared/
drift:
  call: UpdateUser
  input: {NewPath: /drifted/, UserName: '${name}'}
edit:
  spec: {path: /edited/}
  expect: /edited/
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
