# The instance profile is given another role.
formatVersion: 1
service: iam
name: instance-profile/role
resource:
  kind: InstanceProfile
  spec:
    name: ${name}
    role: ${role1.name}
field: spec.role
observe:
  call: GetInstanceProfile
  input: {InstanceProfileName: "${name}"}
  query: InstanceProfile.Roles[].RoleName
declared: ["${role1.name}"]
drift:
  - call: RemoveRoleFromInstanceProfile
    input: {InstanceProfileName: "${name}", RoleName: "${role1.name}"}
  - call: AddRoleToInstanceProfile
    input: {InstanceProfileName: "${name}", RoleName: "${role2.name}"}
edit:
  spec: {role: "${role3.name}"}
  expect: ["${role3.name}"]
unrelatedEdit:
  spec:
    tags: [{key: team, value: edited}]
  observe:
    call: GetInstanceProfile
    input: {InstanceProfileName: "${name}"}
    query: InstanceProfile.Tags[?Key=='team'].Value | [0]
  expect: edited
