formatVersion: 1
service: iam
name: open-id-connect-provider/thumbprints
resource:
  kind: OpenIDConnectProvider
  spec:
    clientIDs: [declared]
    tags: [{key: team, value: declared}]
    thumbprints: ["1111111111111111111111111111111111111111"]
    url: https://${name}.declared.example.com
field: spec.thumbprints
observe:
  call: GetOpenIDConnectProvider
  input: {OpenIDConnectProviderArn: '${self.arn}'}
  query: ThumbprintList[]
declared: ["1111111111111111111111111111111111111111"]
drift:
  call: UpdateOpenIDConnectProviderThumbprint
  input:
    OpenIDConnectProviderArn: ${self.arn}
    ThumbprintList: ["2222222222222222222222222222222222222222"]
edit:
  spec: {thumbprints: ["3333333333333333333333333333333333333333"]}
  expect: ["3333333333333333333333333333333333333333"]
unrelatedEdit:
  spec: {tags: [{key: team, value: edited}]}
  observe:
    call: GetOpenIDConnectProvider
    input: {OpenIDConnectProviderArn: '${self.arn}'}
    query: Tags[?Key=='team'].Value
  expect: [edited]
