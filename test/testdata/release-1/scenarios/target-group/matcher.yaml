formatVersion: 1
service: elbv2
name: target-group/matcher
resource:
  like: blue
  spec: {matcher: {httpCode: "200-204"}}
field: spec.matcher
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].Matcher.HttpCode
declared: 200-204
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", Matcher: {HttpCode: "404"}}
edit:
  spec: {matcher: {httpCode: "302"}}
  expect: 302
unrelatedEdit:
  spec: {healthCheckPath: /edited}
  observe:
    call: DescribeTargetGroups
    input: {TargetGroupArns: ["${self.arn}"]}
    query: TargetGroups[0].HealthCheckPath
  expect: /edited
