formatVersion: 1
service: iam
name: instance-profile/name
resource:
  kind: InstanceProfile
  spec: {name: '${name}', tags: [{key: team, value: declared}]}
field: spec.name
editOnly:
  spec: {name: '${name}-2'}
