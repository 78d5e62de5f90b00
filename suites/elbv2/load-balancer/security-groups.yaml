formatVersion: 1
service: elbv2
name: load-balancer/security-groups
resource:
  like: balancer
field: spec.securityGroups
observe:
  call: DescribeLoadBalancers
  input: {LoadBalancerArns: ["${self.arn}"]}
  query: >-
    LoadBalancers[0].{
      first: contains(SecurityGroups, '${network.securityGroup1}'),
      second: contains(SecurityGroups, '${network.securityGroup2}')}
declared: {first: true, second: false}
drift:
  call: SetSecurityGroups
  input: {LoadBalancerArn: "${self.arn}", SecurityGroups: ["${network.securityGroup2}"]}
edit:
  spec: {securityGroups: ["${network.securityGroup1}", "${network.securityGroup2}"]}
  expect: {first: true, second: true}
unrelatedEdit:
  spec: {tags: [{key: team, value: edited}]}
  observe:
    call: DescribeTags
    input: {ResourceArns: ["${self.arn}"]}
    query: TagDescriptions[0].Tags[?Key=='team'].Value | [0]
  expect: edited
# AWS takes either subnets or their mappings.
edits:
  with-subnet-mappings: false
