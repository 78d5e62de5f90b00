# A target group is deleted in AWS: first one that the controller made, then one that it adopted.
formatVersion: 1
service: elbv2
name: vanishing/own
resource: {like: blue}
field: spec.port
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].Port
declared: 8080
drift: delete
---
formatVersion: 1
service: elbv2
name: vanishing/adopted
adoption: adopt-or-create
resource: {like: blue}
field: spec.port
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].Port
declared: 8080
drift: delete
