formatVersion: 1
service: elbv2
name: listener/oidc
resource:
  like: an-https-listener
  spec:
    defaultActions:
      - type: authenticate-oidc
        order: 1
        authenticateOIDCConfig:
          issuer: https://idp.example.com
          authorizationEndpoint: https://idp.example.com/authorize
          tokenEndpoint: https://idp.example.com/token
          userInfoEndpoint: https://idp.example.com/userinfo
          clientID: client
          clientSecret: s3cret-of-the-identity-provider
      - type: fixed-response
        order: 2
        fixedResponseConfig: {statusCode: "200", contentType: text/plain}
field: spec.defaultActions
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].DefaultActions[0].Type
declared: authenticate-oidc
drift:
  call: ModifyListener
  input:
    ListenerArn: ${self.arn}
    DefaultActions:
      - Type: fixed-response
        FixedResponseConfig: {StatusCode: "200", ContentType: text/plain}
