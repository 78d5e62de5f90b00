formatVersion: 1
service: iam
name: role/assume-role-policy-document
resource:
  kind: Role
  spec:
    assumeRolePolicyDocument: '{"Statement":[{"Action":["sts:AssumeRole"],"Condition":{"StringEquals":{"aws:UserAgent":"declared"}},"Effect":"Allow","Principal":{"Service":["ec2.amazonaws.com"]}}],"Version":"2012-10-17"}'
    name: ${name}
field: spec.assumeRolePolicyDocument
observe:
  call: GetRole
  input: {RoleName: '${name}'}
  query: Role.AssumeRolePolicyDocument.Statement[].Condition.StringEquals."aws:UserAgent"
declared: [declared]
drift:
  call: UpdateAssumeRolePolicy
  input:
    PolicyDocument: '{"Statement":[{"Action":["sts:AssumeRole"],"Condition":{"StringEquals":{"aws:UserAgent":"drifted"}},"Effect":"Allow","Principal":{"Service":["ec2.amazonaws.com"]}}],"Version":"2012-10-17"}'
    RoleName: ${name}
edit:
  spec:
    assumeRolePolicyDocument: '{"Statement":[{"Action":["sts:AssumeRole"],"Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Allow","Principal":{"Service":["ec2.amazonaws.com"]}}],"Version":"2012-10-17"}'
  expect: [edited]
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: ListRoleTags
    input: {RoleName: '${name}'}
    query: Tags[?Key=='tag1'].Value
  expect: [edited]
