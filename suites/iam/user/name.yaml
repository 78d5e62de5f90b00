formatVersion: 1
service: iam
name: user/name
resource:
  kind: User
  spec: {name: '${name}', tags: [{key: tag1, value: val1}]}
field: spec.name
editOnly:
  spec: {name: '${name}-2'}
