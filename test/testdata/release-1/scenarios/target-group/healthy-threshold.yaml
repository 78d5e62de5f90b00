formatVersion: 1
service: elbv2
name: target-group/healthy-threshold
resource:
  like: blue
  spec: {healthyThresholdCount: 3}
field: spec.healthyThresholdCount
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthyThresholdCount
declared: 3
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthyThresholdCount: 4}
edit:
  spec: {healthyThresholdCount: 6}
  expect: 6
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
