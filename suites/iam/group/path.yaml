formatVersion: 1
service: iam
standIn: store
name: group/path
resource:
  kind: Group
  spec: {name: '${name}', path: /declared/}
field: spec.path
observe:
  call: GetGroup
  input: {GroupName: '${name}'}
  query: Group.Path
declared: /declared/
drift:
  call: UpdateGroup
  input: {GroupName: '${name}', NewPath: /drifted/}
edit:
  spec: {path: /edited/}
  expect: /edited/
