formatVersion: 1
service: iam
name: role/description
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
field: spec.description
observe:
  call: GetRole
  input: {RoleName: '${name}'}
  query: Role.Description
declared: declared
drift:
  call: UpdateRole
  input: {Description: drifted, MaxSessionDuration: 3601, RoleName: '${name}'}
edit:
  spec: {description: edited}
  expect: edited
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: ListRoleTags
    input: {RoleName: '${name}'}
    query: Tags[?Key=='tag1'].Value
  expect: [edited]
