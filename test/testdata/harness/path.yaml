formatVersion: 1
service: elbv2
name: path
resource:
  kind: TargetGroup
  spec: {name: "${name}", vpcID: "${network.vpc}", protocol: HTTP, port: 80, healthCheckPath: /declared, matcher: {httpCode: "200"}}
field: spec.healthCheckPath
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckPath
declared: /declared
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckPath: /drifted}
