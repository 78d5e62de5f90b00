formatVersion: 1
service: iam
name: policy/tags
resource:
  kind: Policy
  spec:
    description: declared
    name: ${name}
    policyDocument: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:ListAllMyBuckets","Resource":"arn:aws:s3:::*"},{"Effect":"Allow","Action":["s3:List*"],"Resource":["*"]}]}'
    tags: [{key: tag1, value: val1}]
field: spec.tags
observe:
  call: GetPolicy
  input: {PolicyArn: '${self.arn}'}
  query: Policy.Tags[?Key=='tag1'].Value
declared: [val1]
drift:
  call: TagPolicy
  input: {PolicyArn: '${self.arn}', Tags: [{Key: tag1, Value: drifted}]}
edit:
  spec: {tags: [{key: tag1, value: edited}]}
  expect: [edited]
unrelatedEdit:
  spec:
    policyDocument: '{"Statement":[{"Action":"s3:ListAllMyBuckets","Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Allow","Resource":"arn:aws:s3:::*"},{"Action":["s3:List*"],"Effect":"Allow","Resource":["*"]}],"Version":"2012-10-17"}'
  observe:
    lookup:
      version-id:
        call: GetPolicy
        input: {PolicyArn: '${self.arn}'}
        query: Policy.DefaultVersionId
    call: GetPolicyVersion
    input: {PolicyArn: '${self.arn}', VersionId: '${version-id}'}
    query: PolicyVersion.Document.Statement[].Condition.StringEquals."aws:UserAgent"
  expect: [edited]
