formatVersion: 1
service: athena
name: widget/description
resource:
  kind: Widget
  spec: {name: "${name}", description: declared, color: red}
field: spec.description
observe:
  call: DescribeWidget
  input: {Name: "${name}"}
  query: Widget.Description
declared: declared
drift:
  call: UpdateWidget
  input: {Name: "${name}", Description: drifted}
edit:
  spec: {description: edited, color: green}
  expect: edited
