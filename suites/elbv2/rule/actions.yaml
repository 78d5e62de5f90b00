formatVersion: 1
service: elbv2
name: rule/actions
resource:
  like: a-rule
  spec:
    actions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 90}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 10}
field: spec.actions
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: >-
    Rules[0].Actions[0].ForwardConfig.{
      blue: TargetGroups[?TargetGroupArn=='${blue.arn}'].Weight | [0],
      green: TargetGroups[?TargetGroupArn=='${green.arn}'].Weight | [0]}
declared: {blue: 90, green: 10}
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Actions:
      - Type: forward
        ForwardConfig:
          TargetGroups:
            - {TargetGroupArn: "${blue.arn}", Weight: 50}
            - {TargetGroupArn: "${green.arn}", Weight: 50}
edit:
  spec:
    actions:
      - type: forward
        forwardConfig:
          targetGroups:
            - {targetGroupRef: {from: {name: "${blue.name}"}}, weight: 70}
            - {targetGroupRef: {from: {name: "${green.name}"}}, weight: 30}
  expect: {blue: 70, green: 30}
unrelatedEdit:
  spec:
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: [/edited]}
  observe:
    call: DescribeRules
    input: {RuleArns: ["${self.arn}"]}
    query: Rules[0].Conditions[0].PathPatternConfig.Values
  expect: [/edited]
edits:
  sticky:
    spec:
      actions:
        - type: forward
          forwardConfig:
            targetGroups: [{targetGroupARN: "${blue.arn}", weight: 1}]
            targetGroupStickinessConfig: {enabled: true, durationSeconds: 60}
  spec.actions.forwardConfig.targetGroupStickinessConfig.durationSeconds: [120]
  spec.actions.forwardConfig.targetGroupStickinessConfig.enabled: [false]
  redirect: {spec: {actions: [{type: redirect, redirectConfig: {host: one.example.com, statusCode: HTTP_302}}]}}
  spec.actions.redirectConfig.host: [two.example.com]
  spec.actions.redirectConfig.path: [/one, /two]
  spec.actions.redirectConfig.port: ["8443", "9443"]
  spec.actions.redirectConfig.protocol: [HTTPS, HTTP]
  spec.actions.redirectConfig.query: [one=1, two=2]
  spec.actions.redirectConfig.statusCode: [HTTP_301]
  fixed-response: {spec: {actions: [{type: fixed-response, fixedResponseConfig: {statusCode: "200", contentType: text/plain}}]}}
  spec.actions.fixedResponseConfig.statusCode: ["410"]
  spec.actions.fixedResponseConfig.contentType: [text/html]
  spec.actions.fixedResponseConfig.messageBody: [one, two]
  one-group: {spec: {actions: [{type: forward, targetGroupARN: "${green.arn}"}]}}
  # AWS refuses these.
  forward-config.target-groups.weight: false
  redirect-config.host/*set: false
  forward-config.target-group-stickiness-config.duration-seconds/*set: false
