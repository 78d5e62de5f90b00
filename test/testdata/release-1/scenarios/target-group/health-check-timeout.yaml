formatVersion: 1
service: elbv2
name: target-group/health-check-timeout
resource:
  like: blue
  spec: {healthCheckTimeoutSeconds: 4}
field: spec.healthCheckTimeoutSeconds
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckTimeoutSeconds
declared: 4
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckTimeoutSeconds: 6}
edit:
  spec: {healthCheckTimeoutSeconds: 8}
  expect: 8
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
