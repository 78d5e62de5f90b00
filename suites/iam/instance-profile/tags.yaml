formatVersion: 1
service: iam
name: instance-profile/tags
resource:
  kind: InstanceProfile
  spec: {name: '${name}', tags: [{key: team, value: declared}]}
field: spec.tags
observe:
  call: GetInstanceProfile
  input: {InstanceProfileName: '${name}'}
  query: InstanceProfile.Tags[?Key=='team'].Value
declared: [declared]
drift:
  call: TagInstanceProfile
  input: {InstanceProfileName: '${name}', Tags: [{Key: team, Value: drifted}]}
edit:
  spec: {tags: [{key: team, value: edited}]}
  expect: [edited]
unrelatedEdit:
  spec: {role: '${role3.name}'}
  observe:
    call: GetInstanceProfile
    input: {InstanceProfileName: '${name}'}
    query: InstanceProfile.Roles[].RoleName
  expect: ['${role3.name}']
fixtures:
  role3:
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
