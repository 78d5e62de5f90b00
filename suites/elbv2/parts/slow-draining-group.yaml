formatVersion: 1
service: elbv2
name: parts/slow-draining-group
resource:
  like: blue
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "300"}]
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
    Targets: [{Id: "${network.address1}", Port: 8080}]
