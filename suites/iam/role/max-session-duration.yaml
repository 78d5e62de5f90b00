formatVersion: 1
service: iam
name: role/max-session-duration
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
field: spec.maxSessionDuration
observe:
  call: GetRole
  input: {RoleName: '${name}'}
  query: Role.MaxSessionDuration
declared: 3601
drift:
  call: UpdateRole
  input: {Description: declared, MaxSessionDuration: 3602, RoleName: '${name}'}
edit:
  spec: {maxSessionDuration: 3603}
  expect: 3603
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: ListRoleTags
    input: {RoleName: '${name}'}
    query: Tags[?Key=='tag1'].Value
  expect: [edited]
