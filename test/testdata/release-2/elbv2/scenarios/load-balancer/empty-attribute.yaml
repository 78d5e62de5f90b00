# An access log prefix that is declared empty is given a value.
formatVersion: 1
service: elbv2
name: load-balancer/empty-attribute
resource:
  like: balancer
  spec:
    attributes:
      - {key: access_logs.s3.enabled, value: "false"}
      - {key: access_logs.s3.prefix, value: ""}
field: spec.attributes
observe:
  call: DescribeLoadBalancerAttributes
  input: {LoadBalancerArn: "${self.arn}"}
  query: Attributes[?Key=='access_logs.s3.prefix'].Value | [0]
declared: ""
drift:
  call: ModifyLoadBalancerAttributes
  input:
    LoadBalancerArn: ${self.arn}
    Attributes: [{Key: access_logs.s3.prefix, Value: storefront}]
