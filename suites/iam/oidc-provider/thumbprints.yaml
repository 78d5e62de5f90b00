# The provider's thumbprints are replaced.
formatVersion: 1
service: iam
name: oidc-provider/thumbprints
resource:
  kind: OpenIDConnectProvider
  spec:
    url: https://${name}.example.com
    clientIDs: [sts.amazonaws.com]
    thumbprints: &declared [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb]
field: spec.thumbprints
observe:
  call: GetOpenIDConnectProvider
  input: {OpenIDConnectProviderArn: "${self.arn}"}
  query: ThumbprintList
  compare: unordered
declared: *declared
drift:
  call: UpdateOpenIDConnectProviderThumbprint
  input:
    OpenIDConnectProviderArn: ${self.arn}
    ThumbprintList: [cccccccccccccccccccccccccccccccccccccccc]
edit:
  spec:
    thumbprints: &edited [dddddddddddddddddddddddddddddddddddddddd]
  expect: *edited
unrelatedEdit:
  spec:
    tags: [{key: team, value: edited}]
  observe:
    call: ListOpenIDConnectProviderTags
    input: {OpenIDConnectProviderArn: "${self.arn}"}
    query: Tags[?Key=='team'].Value | [0]
  expect: edited
