# Only a Lambda group can go without health checks. A boolean has no third value to edit to.
formatVersion: 1
service: elbv2
name: target-group/health-check-enabled
resource:
  like: blue
  spec: {targetType: lambda, protocol: null, port: null, vpcID: null, healthCheckEnabled: true}
field: spec.healthCheckEnabled
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckEnabled
declared: true
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckEnabled: false}
unrelatedEdit:
  spec: {healthCheckIntervalSeconds: 45}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckIntervalSeconds
  expect: 45
