formatVersion: 1
service: elbv2
name: load-balancer/subnet-mappings
resource:
  like: balancer
  spec:
    subnets: null
    subnetMappings: [{subnetID: "${network.subnet1}"}, {subnetID: "${network.subnet2}"}]
field: spec.subnetMappings
observe:
  call: DescribeLoadBalancers
  input: {LoadBalancerArns: ["${self.arn}"]}
  query: >-
    LoadBalancers[0].{
      second: contains(AvailabilityZones[].SubnetId, '${network.subnet2}'),
      third: contains(AvailabilityZones[].SubnetId, '${network.subnet3}')}
declared: {second: true, third: false}
drift:
  call: SetSubnets
  input: {LoadBalancerArn: "${self.arn}", Subnets: ["${network.subnet1}", "${network.subnet3}"]}
edit:
  spec:
    subnetMappings: [{subnetID: "${network.subnet1}"}, {subnetID: "${network.subnet2}"}, {subnetID: "${network.subnet3}"}]
  expect: {second: true, third: true}
unrelatedEdit:
  spec: {securityGroups: ["${network.securityGroup2}"]}
  observe:
    call: DescribeLoadBalancers
    input: {LoadBalancerArns: ["${self.arn}"]}
    query: LoadBalancers[0].SecurityGroups
  expect: ["${network.securityGroup2}"]
# A load balancer must have subnets, and the controller has no call that changes them.
edits:
  "*set": false
  emptied: false
  "*-in-aws": false
  subnet-id: false
