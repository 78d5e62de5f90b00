# The session of a listener that signs users in with OIDC is made longer.
formatVersion: 1
service: elbv2
name: listener/oidc-action
resource:
  like: an-https-listener
  spec:
    defaultActions:
      - type: authenticate-oidc
        order: 1
        authenticateOIDCConfig:
          issuer: https://login.example.com
          authorizationEndpoint: https://login.example.com/auth
          tokenEndpoint: https://login.example.com/token
          userInfoEndpoint: https://login.example.com/me
          clientID: wiki
          clientSecret: made-up-value
          sessionTimeout: 3600
      - type: fixed-response
        order: 2
        fixedResponseConfig: {statusCode: "200", contentType: text/plain}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].DefaultActions[?Type=='authenticate-oidc'].AuthenticateOidcConfig.SessionTimeout | [0]
declared: 3600
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions:
      - Type: authenticate-oidc
        Order: 1
        AuthenticateOidcConfig:
          Issuer: https://login.example.com
          AuthorizationEndpoint: https://login.example.com/auth
          TokenEndpoint: https://login.example.com/token
          UserInfoEndpoint: https://login.example.com/me
          ClientId: wiki
          UseExistingClientSecret: true
          SessionTimeout: 7200
      - Type: fixed-response
        Order: 2
        FixedResponseConfig: {StatusCode: "200", ContentType: text/plain}
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
edits:
  spec.defaultActions.authenticateOIDCConfig.authorizationEndpoint: [https://login.example.com/other-auth]
  spec.defaultActions.authenticateOIDCConfig.clientID: [shop]
  spec.defaultActions.authenticateOIDCConfig.clientSecret: [made-up-2]
  spec.defaultActions.authenticateOIDCConfig.issuer: [https://other.example.com]
  spec.defaultActions.authenticateOIDCConfig.tokenEndpoint: [https://login.example.com/other-token]
  spec.defaultActions.authenticateOIDCConfig.userInfoEndpoint: [https://login.example.com/other-me]
  spec.defaultActions.authenticateOIDCConfig.authenticationRequestExtraParams: [{display: page}]
  spec.defaultActions.authenticateOIDCConfig.onUnauthenticatedRequest: [deny, allow]
  spec.defaultActions.authenticateOIDCConfig.scope: [email, profile]
  spec.defaultActions.authenticateOIDCConfig.sessionCookieName: [One, Two]
  spec.defaultActions.authenticateOIDCConfig.sessionTimeout: [1800, 900]
  # AWS refuses these.
  item-*: false
  reordered: false
  order: false
  authenticate-oidc-config.client-secret/*set: false
  # No read shows it.
  authenticate-oidc-config.client-secret/drifted: false
