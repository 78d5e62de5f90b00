# A UDP listener is pointed at another target group.
formatVersion: 1
service: elbv2
name: listener/udp
# This listener must have one action, with a target group.
edits: false
fixtures:
  declared-group: &udp-group
    like: blue
    spec: {protocol: UDP, port: 5140}
  drifted-group: *udp-group
  edited-group: *udp-group
resource:
  like: a-tcp-listener
  spec:
    protocol: UDP
    defaultActions: [{type: forward, targetGroupARN: "${declared-group.arn}"}]
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].DefaultActions[0].TargetGroupArn
declared: ${declared-group.arn}
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions: [{Type: forward, TargetGroupArn: "${drifted-group.arn}"}]
edit:
  spec:
    defaultActions: [{type: forward, targetGroupARN: "${edited-group.arn}"}]
  expect: ${edited-group.arn}
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
