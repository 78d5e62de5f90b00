formatVersion: 1
service: elbv2
name: target-group/attributes
resource:
  like: blue
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "30"}]
field: spec.attributes
observe:
  call: DescribeTargetGroupAttributes
  input: {TargetGroupArn: "${self.arn}"}
  query: Attributes[?Key=='deregistration_delay.timeout_seconds'].Value | [0]
declared: 30
drift:
  call: ModifyTargetGroupAttributes
  input:
    TargetGroupArn: ${self.arn}
    Attributes: [{Key: deregistration_delay.timeout_seconds, Value: "60"}]
edit:
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "90"}]
  expect: 90
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
edits:
  spec.attributes: [[{key: slow_start.duration_seconds, value: "45"}]]
  # Each of these would only repeat that the controller never takes an attribute away.
  changed: false
  drifted: false
  item-removed-in-aws: false
