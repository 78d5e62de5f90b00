formatVersion: 1
service: iam
name: role/tags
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
    description: declared
    maxSessionDuration: 3601
    name: ${name}
    tags: [{key: tag1, value: val1}]
field: spec.tags
observe:
  call: ListRoleTags
  input: {RoleName: '${name}'}
  query: Tags[?Key=='tag1'].Value
declared: [val1]
drift:
  call: TagRole
  input: {RoleName: '${name}', Tags: [{Key: tag1, Value: drifted}]}
edit:
  spec: {tags: [{key: tag1, value: edited}]}
  expect: [edited]
unrelatedEdit:
  spec: {maxSessionDuration: 3603}
  observe:
    call: GetRole
    input: {RoleName: '${name}'}
    query: Role.MaxSessionDuration
  expect: 3603
