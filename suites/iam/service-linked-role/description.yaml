# The description changes, which is all that can in a service-linked role. AWS chooses the role's name.
formatVersion: 1
service: iam
name: service-linked-role/description
resource:
  kind: ServiceLinkedRole
  spec:
    awsServiceName: autoscaling.amazonaws.com
    customSuffix: ${name}
    description: declared
field: spec.description
observe:
  call: GetRole
  input: {RoleName: "${self.status.roleName}"}
  query: Role.Description
declared: declared
drift:
  call: UpdateRole
  input: {RoleName: "${self.status.roleName}", Description: drifted}
edit:
  spec: {description: edited}
  expect: edited
