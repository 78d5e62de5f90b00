# Something else puts the role in an instance profile, and IAM's controller v1.12.0 can then never delete it.
formatVersion: 1
service: iam
name: role/in-foreign-profile
resource: {like: role1, spec: {description: one}}
field: spec.description
observe: {call: GetRole, input: {RoleName: "${name}"}, query: Role.Description}
declared: one
drift:
- {call: CreateInstanceProfile, input: {InstanceProfileName: "${name}"}}
- {call: AddRoleToInstanceProfile, input: {InstanceProfileName: "${name}", RoleName: "${name}"}}
- {call: UpdateRole, input: {RoleName: "${name}", Description: two}}
