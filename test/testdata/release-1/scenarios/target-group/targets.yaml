# A declared target is swapped for another.
formatVersion: 1
service: elbv2
name: target-group/targets
resource:
  like: blue
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "0"}]
    targets: [{id: "${network.address1}", port: 8080}]
field: spec.targets
observe:
  call: DescribeTargetHealth
  input: {TargetGroupArn: "${self.arn}"}
  query: sort(TargetHealthDescriptions[?TargetHealth.State!='draining'].Target.Id)
declared: ["${network.address1}"]
drift:
  - call: RegisterTargets
    input:
      TargetGroupArn: ${self.arn}
      # The first too, in case the controller never registered it.
      Targets: [{Id: "${network.address1}", Port: 8080}, {Id: "${network.address2}", Port: 8080}]
  - call: DeregisterTargets
    input: {TargetGroupArn: "${self.arn}", Targets: [{Id: "${network.address1}", Port: 8080}]}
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
