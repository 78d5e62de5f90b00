formatVersion: 1
service: iam
name: group/name
resource:
  kind: Group
  spec: {name: '${name}'}
field: spec.name
editOnly:
  spec: {name: '${name}-2'}
