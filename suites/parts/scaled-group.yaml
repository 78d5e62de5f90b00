formatVersion: 1
service: elbv2
name: parts/scaled-group
resource:
  like: blue
  spec:
    attributes: [{key: deregistration_delay.timeout_seconds, value: "1"}]
    # AWS's defaults, which the controller would spend a write and a patch on copying here.
    ipAddressType: ipv4
    protocolVersion: HTTP1
    healthCheckEnabled: true
    healthCheckProtocol: HTTP
    healthCheckPort: traffic-port
    healthCheckPath: /
    healthCheckIntervalSeconds: 30
    healthCheckTimeoutSeconds: 5
    healthyThresholdCount: 5
    unhealthyThresholdCount: 2
    matcher: {httpCode: "200"}
field: spec.targets
observe:
  call: DescribeTargetHealth
  input: {TargetGroupArn: "${self.arn}"}
  query: sort(TargetHealthDescriptions[?TargetHealth.State!='draining'].Target.Id)
declared: []
drift:
  call: RegisterTargets
  input:
    TargetGroupArn: ${self.arn}
    Targets: [{Id: "${network.address1}", Port: 8080}]
