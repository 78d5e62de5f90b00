formatVersion: 1
service: elbv2
name: target-group/health-check-port
resource:
  like: blue
  spec: {healthCheckPort: "8081"}
field: spec.healthCheckPort
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckPort
declared: "8081"
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckPort: "8082"}
edit:
  spec: {healthCheckPort: "8083"}
  expect: "8083"
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
