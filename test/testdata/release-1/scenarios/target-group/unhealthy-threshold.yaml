formatVersion: 1
service: elbv2
name: target-group/unhealthy-threshold
resource:
  like: blue
  spec: {unhealthyThresholdCount: 3}
field: spec.unhealthyThresholdCount
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].UnhealthyThresholdCount
declared: 3
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", UnhealthyThresholdCount: 4}
edit:
  spec: {unhealthyThresholdCount: 6}
  expect: 6
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
