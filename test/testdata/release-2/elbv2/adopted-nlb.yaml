# A network load balancer that was made elsewhere is adopted, and then loses one of its three subnets.
formatVersion: 1
service: elbv2
name: adopted/subnets
adoption: adopt
resource:
  like: network-balancer
  spec:
    subnets: &three ["${network.subnet1}", "${network.subnet2}", "${network.subnet3}"]
field: spec.subnets
observe:
  call: DescribeLoadBalancers
  input: {Names: ["${name}"]}
  query: LoadBalancers[0].AvailabilityZones[].SubnetId
  compare: unordered
declared: *three
drift:
  call: SetSubnets
  input: {LoadBalancerArn: "${self.arn}", Subnets: ["${network.subnet1}", "${network.subnet2}"]}
