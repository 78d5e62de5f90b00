# The drift makes the read fail, for the controller and the tester alike.
formatVersion: 1
service: elbv2
name: deleted/port
resource:
  like: blue
  metadata: {labels: {team: orders}}
field: spec.port
observe:
  call: DescribeTargetGroups
  input: {Names: ["${name}"]}
  query: TargetGroups[0].Port
  absent: TargetGroupNotFound
declared: 8080
drift:
  call: DeleteTargetGroup
  input: {TargetGroupArn: "${self.arn}"}
