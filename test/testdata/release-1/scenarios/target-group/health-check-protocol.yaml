# An HTTP group's health check has two protocols, so there is no third to edit to.
formatVersion: 1
service: elbv2
name: target-group/health-check-protocol
resource:
  like: blue
  spec: {healthCheckProtocol: HTTP}
field: spec.healthCheckProtocol
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckProtocol
declared: HTTP
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckProtocol: HTTPS}
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
