formatVersion: 1
service: elbv2
name: listener/ssl-policy
resource:
  like: an-https-listener
field: spec.sslPolicy
observe:
  call: DescribeListeners
  input: {ListenerArns: ["${self.arn}"]}
  query: Listeners[0].SslPolicy
declared: ELBSecurityPolicy-TLS13-1-2-2021-06
drift:
  call: ModifyListener
  input: {ListenerArn: "${self.arn}", SslPolicy: ELBSecurityPolicy-2016-08}
edit:
  spec: {sslPolicy: ELBSecurityPolicy-TLS13-1-3-2021-06}
  expect: ELBSecurityPolicy-TLS13-1-3-2021-06
unrelatedEdit:
  spec: {port: "${port2}"}
  observe:
    call: DescribeListeners
    input: {ListenerArns: ["${self.arn}"]}
    query: Listeners[0].Port
  expect: ${port2}
edits:
  cognito:
    spec:
      defaultActions:
        - type: authenticate-cognito
          order: 10
          authenticateCognitoConfig:
            userPoolARN: ${network.userPool}
            userPoolClientID: ${network.userPoolClient}
            userPoolDomain: ${network.userPoolDomain}
        - {type: fixed-response, order: 20, fixedResponseConfig: {statusCode: "200", contentType: text/plain}}
  spec.defaultActions.authenticateCognitoConfig.authenticationRequestExtraParams: [{display: page}]
  spec.defaultActions.authenticateCognitoConfig.onUnauthenticatedRequest: [deny, allow]
  spec.defaultActions.authenticateCognitoConfig.scope: [email, profile]
  spec.defaultActions.authenticateCognitoConfig.sessionCookieName: [One, Two]
  spec.defaultActions.authenticateCognitoConfig.sessionTimeout: [1800, 900]
