formatVersion: 1
service: iam
name: role/policies
resource:
  kind: Role
  spec:
    assumeRolePolicyDocument: |
      {
        "Version":"2012-10-17",
        "Statement": [{
          "Effect":"Allow",
          "Principal": {
            "Service": [
              "ec2.amazonaws.com"
            ]
          },
          "Action": ["sts:AssumeRole"]
        }]
      }
    name: ${name}
    policies: ['${policy1.arn}']
field: spec.policies
observe:
  call: ListAttachedRolePolicies
  input: {RoleName: '${name}'}
  query: AttachedPolicies[].PolicyArn
declared: ['${policy1.arn}']
drift:
  - call: AttachRolePolicy
    input: {PolicyArn: '${policy2.arn}', RoleName: '${name}'}
  - call: DetachRolePolicy
    input: {PolicyArn: '${policy1.arn}', RoleName: '${name}'}
edit:
  spec: {policies: ['${policy3.arn}']}
  expect: ['${policy3.arn}']
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: ListRoleTags
    input: {RoleName: '${name}'}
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
