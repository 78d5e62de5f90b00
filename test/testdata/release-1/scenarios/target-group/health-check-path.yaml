formatVersion: 1
service: elbv2
name: target-group/health-check-path
resource:
  like: blue
  spec: {healthCheckPath: /declared}
field: spec.healthCheckPath
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckPath
declared: /declared
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckPath: /drifted}
edit:
  spec: {healthCheckPath: /edited}
  expect: /edited
unrelatedEdit:
  spec: {healthCheckIntervalSeconds: 45}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckIntervalSeconds
  expect: 45
