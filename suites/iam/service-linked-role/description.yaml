formatVersion: 1
service: iam
name: service-linked-role/description
resource:
  kind: ServiceLinkedRole
  spec:
    awsServiceName: elasticbeanstalk.amazonaws.com
    customSuffix: ${name}
    description: declared
field: spec.description
observe:
  call: GetRole
  input: {RoleName: '${self.status.roleName}'}
  query: Role.Description
declared: declared
drift:
  call: UpdateRole
  input: {Description: drifted, RoleName: '${self.status.roleName}'}
edit:
  spec: {description: edited}
  expect: edited
