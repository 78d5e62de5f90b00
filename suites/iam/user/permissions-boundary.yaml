formatVersion: 1
service: iam
standIn: store
name: user/permissions-boundary
resource:
  kind: User
  spec:
    name: ${name}
    permissionsBoundary: ${policy1.arn}
    tags: [{key: tag1, value: val1}]
field: spec.permissionsBoundary
observe:
  call: GetUser
  input: {UserName: '${name}'}
  query: User.PermissionsBoundary.PermissionsBoundaryArn
declared: ${policy1.arn}
drift:
  call: PutUserPermissionsBoundary
  input: {PermissionsBoundary: '${policy2.arn}', UserName: '${name}'}
edit:
  spec: {permissionsBoundary: '${policy3.arn}'}
  expect: ${policy3.arn}
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: ListUserTags
    input: {UserName: '${name}'}
    query: Tags[?Key=='tag1'].Value
  expect: [edited]
fixtures:
  policy1:
    kind: Policy
    spec:
      name: ${name}
      policyDocument: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:ListAllMyBuckets","Resource":"arn:aws:s3:::*"},{"Effect":"Allow","Action":["s3:List*"],"Resource":["*"]}]}'
  policy2: {like: policy1}
  policy3: {like: policy1}
