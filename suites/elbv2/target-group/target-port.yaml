# A target is an address and a port. Here only the port changes.
formatVersion: 1
service: elbv2
name: target-group/target-port
resource:
  like: blue
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "0"}]
    targets: [{id: "${network.address1}", port: 8080}]
field: spec.targets
observe:
  call: DescribeTargetHealth
  input: {TargetGroupArn: "${self.arn}"}
  query: sort(TargetHealthDescriptions[?TargetHealth.State!='draining'].Target.Port)
declared: [8080]
drift:
  - call: RegisterTargets
    input: {TargetGroupArn: "${self.arn}", Targets: [{Id: "${network.address1}", Port: 8081}]}
  - call: DeregisterTargets
    input: {TargetGroupArn: "${self.arn}", Targets: [{Id: "${network.address1}", Port: 8080}]}
edit:
  spec:
    targets: [{id: "${network.address1}", port: 8082}]
  expect: [8082]
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
# target-group/targets has the same ones.
edits: false
