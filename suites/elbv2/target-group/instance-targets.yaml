# A declared EC2 instance is swapped for another, as an Auto Scaling group would do.
formatVersion: 1
service: elbv2
name: target-group/instance-targets
resource:
  like: blue
  spec:
    targetType: instance
    attributes: [{key: deregistration_delay.timeout_seconds, value: "0"}]
    targets: [{id: "${network.instance1}", port: 8080}]
field: spec.targets
observe:
  call: DescribeTargetHealth
  input: {TargetGroupArn: "${self.arn}"}
  query: sort(TargetHealthDescriptions[?TargetHealth.State!='draining'].Target.Id)
declared: ["${network.instance1}"]
drift:
  - call: RegisterTargets
    input:
      TargetGroupArn: ${self.arn}
      # The first too, in case the controller never registered it.
      Targets: [{Id: "${network.instance1}", Port: 8080}, {Id: "${network.instance2}", Port: 8080}]
  - call: DeregisterTargets
    input: {TargetGroupArn: "${self.arn}", Targets: [{Id: "${network.instance1}", Port: 8080}]}
edit:
  spec:
    targets: [{id: "${network.instance3}", port: 8080}]
  expect: ["${network.instance3}"]
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
# target-group/targets has the same ones.
edits: false
