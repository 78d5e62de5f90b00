formatVersion: 1
service: elbv2
name: listener/stickiness
resource:
  like: listener
  spec:
    defaultActions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 1}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 1}
          targetGroupStickinessConfig: {enabled: true, durationSeconds: 60}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].DefaultActions[0].ForwardConfig.TargetGroupStickinessConfig.DurationSeconds
declared: 60
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions:
      - Type: forward
        ForwardConfig:
          TargetGroups:
            - {TargetGroupArn: "${blue.arn}", Weight: 1}
            - {TargetGroupArn: "${green.arn}", Weight: 1}
          TargetGroupStickinessConfig: {Enabled: true, DurationSeconds: 120}
edit:
  spec:
    defaultActions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 1}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 1}
          targetGroupStickinessConfig: {enabled: true, durationSeconds: 180}
  expect: 180
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
edits:
  spec.defaultActions.forwardConfig.targetGroupStickinessConfig.enabled: [false]
  # AWS refuses these.
  forward-config.target-group-stickiness-config.duration-seconds: false
  forward-config.target-groups/*set: false
  forward-config.target-groups/emptied: false
  forward-config.target-groups.weight: false
