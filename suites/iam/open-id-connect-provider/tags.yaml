formatVersion: 1
service: iam
name: open-id-connect-provider/tags
resource:
  kind: OpenIDConnectProvider
  spec:
    clientIDs: [declared]
    tags: [{key: team, value: declared}]
    url: https://${name}.declared.example.com
field: spec.tags
observe:
  call: GetOpenIDConnectProvider
  input: {OpenIDConnectProviderArn: '${self.arn}'}
  query: Tags[?Key=='team'].Value
declared: [declared]
drift:
  call: TagOpenIDConnectProvider
  input:
    OpenIDConnectProviderArn: ${self.arn}
    Tags: [{Key: team, Value: drifted}]
edit:
  spec: {tags: [{key: team, value: edited}]}
  expect: [edited]
unrelatedEdit:
  spec: {thumbprints: ["3333333333333333333333333333333333333333"]}
  observe:
    call: GetOpenIDConnectProvider
    input: {OpenIDConnectProviderArn: '${self.arn}'}
    query: ThumbprintList[]
  expect: ["3333333333333333333333333333333333333333"]
