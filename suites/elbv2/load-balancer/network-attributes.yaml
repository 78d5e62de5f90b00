formatVersion: 1
service: elbv2
name: load-balancer/network-attributes
resource:
  like: network-balancer
  spec:
    attributes: [{key: dns_record.client_routing_policy, value: "availability_zone_affinity"}]
field: spec.attributes
observe:
  call: DescribeLoadBalancerAttributes
  input: {LoadBalancerArn: "${self.arn}"}
  query: Attributes[?Key=='dns_record.client_routing_policy'].Value | [0]
declared: availability_zone_affinity
drift:
  call: ModifyLoadBalancerAttributes
  input:
    LoadBalancerArn: ${self.arn}
    Attributes: [{Key: dns_record.client_routing_policy, Value: "partial_availability_zone_affinity"}]
edit:
  spec:
    attributes: [{key: dns_record.client_routing_policy, value: "any_availability_zone"}]
  expect: any_availability_zone
unrelatedEdit:
  spec: {securityGroups: ["${network.securityGroup2}"]}
  observe:
    call: DescribeLoadBalancers
    input: {LoadBalancerArns: ["${self.arn}"]}
    query: LoadBalancers[0].SecurityGroups
  expect: ["${network.securityGroup2}"]
edits:
  spec.attributes: [[{key: load_balancing.cross_zone.enabled, value: "true"}]]
  # Each of these would only repeat that the controller never takes an attribute away.
  changed: false
  drifted: false
  item-removed-in-aws: false
