# It is on or off, so there is no third value to edit to.
formatVersion: 1
service: elbv2
name: load-balancer/ipv6-source-nat
resource:
  like: network-balancer
  spec:
    subnets: ["${network.dualStackSubnet1}", "${network.dualStackSubnet2}"]
    ipAddressType: dualstack
    enablePrefixForIPv6SourceNAT: "off"
field: spec.enablePrefixForIPv6SourceNAT
observe:
  call: DescribeLoadBalancers
  input: {LoadBalancerArns: ["${self.arn}"]}
  query: LoadBalancers[0].EnablePrefixForIpv6SourceNat
declared: "off"
drift:
  call: SetSubnets
  input:
    LoadBalancerArn: ${self.arn}
    Subnets: ["${network.dualStackSubnet1}", "${network.dualStackSubnet2}"]
    EnablePrefixForIpv6SourceNat: "on"
unrelatedEdit:
  spec: {securityGroups: ["${network.securityGroup2}"]}
  observe:
    call: DescribeLoadBalancers
    input: {LoadBalancerArns: ["${self.arn}"]}
    query: LoadBalancers[0].SecurityGroups
  expect: ["${network.securityGroup2}"]
