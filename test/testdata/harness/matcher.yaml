formatVersion: 1
service: elbv2
name: matcher
resource:
  kind: TargetGroup
  spec: {name: "${name}", vpcID: "${network.vpc}", protocol: HTTP, port: 80, matcher: {httpCode: "200"}}
field: spec.matcher
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].Matcher.HttpCode
declared: "200"
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", Matcher: {HttpCode: "204"}}
