# The priority of a rule that signs users in with OIDC before it forwards.
formatVersion: 1
service: elbv2
name: rule/oidc-action
edits:
  spec.actions.authenticateOIDCConfig.authorizationEndpoint: [https://login.example.com/other-auth]
  spec.actions.authenticateOIDCConfig.clientID: [shop]
  spec.actions.authenticateOIDCConfig.clientSecret: [made-up-2]
  spec.actions.authenticateOIDCConfig.issuer: [https://other.example.com]
  spec.actions.authenticateOIDCConfig.tokenEndpoint: [https://login.example.com/other-token]
  spec.actions.authenticateOIDCConfig.userInfoEndpoint: [https://login.example.com/other-me]
  spec.actions.authenticateOIDCConfig.authenticationRequestExtraParams: [{display: page}]
  spec.actions.authenticateOIDCConfig.onUnauthenticatedRequest: [deny, allow]
  spec.actions.authenticateOIDCConfig.scope: [email, profile]
  spec.actions.authenticateOIDCConfig.sessionCookieName: [One, Two]
  spec.actions.authenticateOIDCConfig.sessionTimeout: [1800, 900]
  cognito:
    spec:
      actions:
        - type: authenticate-cognito
          order: 10
          authenticateCognitoConfig:
            userPoolARN: ${network.userPool}
            userPoolClientID: ${network.userPoolClient}
            userPoolDomain: ${network.userPoolDomain}
        - {type: fixed-response, order: 20, fixedResponseConfig: {statusCode: "200", contentType: text/plain}}
  spec.actions.authenticateCognitoConfig.authenticationRequestExtraParams: [{display: page}]
  spec.actions.authenticateCognitoConfig.onUnauthenticatedRequest: [deny, allow]
  spec.actions.authenticateCognitoConfig.scope: [email, profile]
  spec.actions.authenticateCognitoConfig.sessionCookieName: [One, Two]
  spec.actions.authenticateCognitoConfig.sessionTimeout: [1800, 900]
  # AWS refuses these.
  actions.authenticate-oidc-config.client-secret/*set: false
  # The controller cannot revert any drift of this rule, which `reverted` shows.
  actions.authenticate-oidc-config.*/drifted: false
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
