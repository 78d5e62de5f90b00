formatVersion: 1
service: elbv2
replies:
# Without this element, the controller never reports a LoadBalancer as synced.
- calls: [CreateLoadBalancer, DescribeLoadBalancers]
  find: </LoadBalancerName>
  replace: $0<EnablePrefixForIpv6SourceNat>off</EnablePrefixForIpv6SourceNat>
---
formatVersion: 1
service: ec2
replies:
# moto gives the state of a subnet's IPv6 block as a Python dictionary.
- calls: [CreateSubnet, DescribeSubnets]
  find: "<state>\\{'State': '(\\w+)'\\}</state>"
  replace: <state>$1</state>
