# The declared function is swapped for another. A group has only one, so the first must go first.
formatVersion: 1
service: elbv2
name: target-group/lambda-target
resource:
  kind: TargetGroup
  spec:
    name: ${name}
    targetType: lambda
    targets: [{id: "${network.function1}"}]
field: spec.targets
observe:
  call: DescribeTargetHealth
  input: {TargetGroupArn: "${self.arn}"}
  query: TargetHealthDescriptions[?TargetHealth.State!='draining'].Target.Id
declared: ["${network.function1}"]
drift:
  - call: DeregisterTargets
    input: {TargetGroupArn: "${self.arn}", Targets: [{Id: "${network.function1}"}]}
  - call: RegisterTargets
    input: {TargetGroupArn: "${self.arn}", Targets: [{Id: "${network.function2}"}]}
edit:
  spec:
    targets: [{id: "${network.function3}"}]
  expect: ["${network.function3}"]
unrelatedEdit:
  spec: {healthyThresholdCount: 3}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthyThresholdCount
  expect: 3
# target-group/targets has the same ones.
edits: false
