formatVersion: 1
service: iam
standIn: store
name: open-id-connect-provider/client-ids
resource:
  kind: OpenIDConnectProvider
  spec:
    clientIDs: [declared]
    tags: [{key: team, value: declared}]
    url: https://${name}.declared.example.com
field: spec.clientIDs
observe:
  call: GetOpenIDConnectProvider
  input: {OpenIDConnectProviderArn: '${self.arn}'}
  query: ClientIDList[]
declared: [declared]
drift:
  - call: AddClientIDToOpenIDConnectProvider
    input: {ClientID: drifted, OpenIDConnectProviderArn: '${self.arn}'}
  - call: RemoveClientIDFromOpenIDConnectProvider
    input: {ClientID: declared, OpenIDConnectProviderArn: '${self.arn}'}
edit:
  spec: {clientIDs: [edited]}
  expect: [edited]
unrelatedEdit:
  spec: {tags: [{key: team, value: edited}]}
  observe:
    call: GetOpenIDConnectProvider
    input: {OpenIDConnectProviderArn: '${self.arn}'}
    query: Tags[?Key=='team'].Value
  expect: [edited]
