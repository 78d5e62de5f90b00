# An internal load balancer has two address types, so there is no third to edit to.
formatVersion: 1
service: elbv2
name: load-balancer/ip-address-type
resource:
  like: balancer
  spec:
    subnets: ["${network.dualStackSubnet1}", "${network.dualStackSubnet2}"]
    ipAddressType: ipv4
field: spec.ipAddressType
observe:
  call: DescribeLoadBalancers
  input: {LoadBalancerArns: ["${self.arn}"]}
  query: LoadBalancers[0].IpAddressType
declared: ipv4
drift:
  call: SetIpAddressType
  input: {LoadBalancerArn: "${self.arn}", IpAddressType: dualstack}
unrelatedEdit:
  spec: {securityGroups: ["${network.securityGroup2}"]}
  observe:
    call: DescribeLoadBalancers
    input: {LoadBalancerArns: ["${self.arn}"]}
    query: LoadBalancers[0].SecurityGroups
  expect: ["${network.securityGroup2}"]
