# One address serves on two ports, and one of the two is deregistered.
formatVersion: 1
service: elbv2
name: target-group/two-ports
resource:
  like: blue
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "0"}]
    targets:
      - {id: "${network.address1}", port: 9001}
      - {id: "${network.address1}", port: 9002}
field: spec.targets
observe:
  call: DescribeTargetHealth
  input: {TargetGroupArn: "${self.arn}"}
  query: sort(TargetHealthDescriptions[?TargetHealth.State!='draining'].Target.Port)
declared: [9001, 9002]
drift:
  call: DeregisterTargets
  input: {TargetGroupArn: "${self.arn}", Targets: [{Id: "${network.address1}", Port: 9002}]}
# It never comes to rest, which is a known defect, so these could not be judged.
edits:
  item-removed: false
  item-*-in-aws: false
  reversed: false
  reordered: false
  unset: false
  emptied: false
  port/unset: false
