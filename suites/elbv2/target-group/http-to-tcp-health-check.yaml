# A TCP target group's HTTP health check is switched to TCP.
formatVersion: 1
service: elbv2
name: target-group/http-to-tcp-health-check
resource:
  like: tcp-group
  spec: {healthCheckProtocol: HTTP, healthCheckPath: /ready}
field: spec.healthCheckProtocol
observe:
  call: DescribeTargetGroups
  input: {TargetGroupArns: ["${self.arn}"]}
  query: TargetGroups[0].HealthCheckProtocol
declared: HTTP
drift:
  call: ModifyTargetGroup
  input: {TargetGroupArn: "${self.arn}", HealthCheckProtocol: TCP}
# The default protocol takes no path.
edits: false
