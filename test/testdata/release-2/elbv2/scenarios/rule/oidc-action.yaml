# The priority of a rule that signs users in with OIDC before it forwards.
formatVersion: 1
service: elbv2
name: rule/oidc-action
fixtures:
  secure-listener:
    like: an-https-listener
resource:
  like: a-rule
  spec:
    listenerARN: ${secure-listener.arn}
    actions:
      - type: authenticate-oidc
        order: 1
        authenticateOIDCConfig:
          issuer: https://login.example.com
          authorizationEndpoint: https://login.example.com/auth
          tokenEndpoint: https://login.example.com/token
          userInfoEndpoint: https://login.example.com/me
          clientID: wiki
          clientSecret: made-up-value
      - type: forward
        order: 2
        targetGroupARN: ${blue.arn}
field: spec.priority
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Priority
declared: ${priority}
drift:
  call: SetRulePriorities
  input: {RulePriorities: [{RuleArn: "${self.arn}", Priority: "${priority2}"}]}
edit:
  spec: {priority: "${priority3}"}
  expect: ${priority3}
