# The spec declares no targets, and another system, such as an autoscaler, registers them.
formatVersion: 1
service: elbv2
name: target-group/outside-targets
resource:
  like: blue
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "0"}]
field: spec.targets
observe:
  call: DescribeTargetHealth
  input: {TargetGroupArn: "${self.arn}"}
  query: sort(TargetHealthDescriptions[?TargetHealth.State!='draining'].Target.Id)
declared: []
drift:
  call: RegisterTargets
  input:
    TargetGroupArn: ${self.arn}
    Targets: [{Id: "${network.address2}", Port: 8080}]
edit:
  spec:
    targets: [{id: "${network.address3}", port: 8080}]
  expect: ["${network.address3}"]
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
