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
