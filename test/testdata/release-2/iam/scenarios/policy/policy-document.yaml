formatVersion: 1
service: iam
name: policy/policy-document
resource:
  kind: Policy
  spec:
    name: ${name}
    policyDocument: '{"Statement":[{"Action":"s3:ListAllMyBuckets","Condition":{"StringEquals":{"aws:UserAgent":"declared"}},"Effect":"Allow","Resource":"arn:aws:s3:::*"},{"Action":["s3:List*"],"Effect":"Allow","Resource":["*"]}],"Version":"2012-10-17"}'
field: spec.policyDocument
observe:
  lookup:
    version-id:
      call: GetPolicy
      input: {PolicyArn: '${self.arn}'}
      query: Policy.DefaultVersionId
  call: GetPolicyVersion
  input: {PolicyArn: '${self.arn}', VersionId: '${version-id}'}
  query: PolicyVersion.Document.Statement[].Condition.StringEquals."aws:UserAgent"
declared: [declared]
drift:
  call: CreatePolicyVersion
  input:
    PolicyArn: ${self.arn}
    PolicyDocument: '{"Statement":[{"Action":"s3:ListAllMyBuckets","Condition":{"StringEquals":{"aws:UserAgent":"drifted"}},"Effect":"Allow","Resource":"arn:aws:s3:::*"},{"Action":["s3:List*"],"Effect":"Allow","Resource":["*"]}],"Version":"2012-10-17"}'
    SetAsDefault: true
edit:
  spec:
    policyDocument: '{"Statement":[{"Action":"s3:ListAllMyBuckets","Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Allow","Resource":"arn:aws:s3:::*"},{"Action":["s3:List*"],"Effect":"Allow","Resource":["*"]}],"Version":"2012-10-17"}'
  expect: [edited]
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: GetPolicy
    input: {PolicyArn: '${self.arn}'}
    query: Policy.Tags[?Key=='tag1'].Value
  expect: [edited]
