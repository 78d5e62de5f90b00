formatVersion: 1
service: iam
name: instance-profile/role
resource:
  kind: InstanceProfile
  spec:
    name: ${name}
    role: ${role1.name}
    tags: [{key: team, value: declared}]
field: spec.role
observe:
  call: GetInstanceProfile
  input: {InstanceProfileName: '${name}'}
  query: InstanceProfile.Roles[].RoleName
declared: ['${role1.name}']
drift:
  - call: RemoveRoleFromInstanceProfile
    input: {InstanceProfileName: '${name}', RoleName: '${role1.name}'}
  - call: AddRoleToInstanceProfile
    input: {InstanceProfileName: '${name}', RoleName: '${role2.name}'}
edit:
  spec: {role: '${role3.name}'}
  expect: ['${role3.name}']
unrelatedEdit:
  spec: {tags: [{key: team, value: edited}]}
  observe:
    call: GetInstanceProfile
    input: {InstanceProfileName: '${name}'}
    query: InstanceProfile.Tags[?Key=='team'].Value
  expect: [edited]
fixtures:
  role1:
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
  role2: {like: role1}
  role3: {like: role1}
