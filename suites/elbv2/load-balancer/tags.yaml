formatVersion: 1
service: elbv2
name: load-balancer/tags
resource:
  like: balancer
  spec: {tags: [{key: team, value: declared}]}
field: spec.tags
observe:
  call: DescribeTags
  input: {ResourceArns: ["${self.arn}"]}
  query: TagDescriptions[0].Tags[?Key=='team'].Value | [0]
declared: declared
drift:
  call: AddTags
  input: {ResourceArns: ["${self.arn}"], Tags: [{Key: team, Value: drifted}]}
edit:
  spec: {tags: [{key: team, value: edited}]}
  expect: edited
unrelatedEdit:
  spec: {securityGroups: ["${network.securityGroup2}"]}
  observe:
    call: DescribeLoadBalancers
    input: {LoadBalancerArns: ["${self.arn}"]}
    query: LoadBalancers[0].SecurityGroups
  expect: ["${network.securityGroup2}"]
# AWS takes either subnets or their mappings.
edits:
  with-subnet-mappings: false
