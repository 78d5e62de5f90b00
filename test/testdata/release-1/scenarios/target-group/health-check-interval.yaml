formatVersion: 1
service: elbv2
name: target-group/health-check-interval
resource:
  like: blue
  spec: {healthCheckIntervalSeconds: 20}
field: spec.healthCheckIntervalSeconds
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckIntervalSeconds
declared: 20
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckIntervalSeconds: 40}
edit:
  spec: {healthCheckIntervalSeconds: 60}
  expect: 60
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
