# A new version of the policy becomes its default.
formatVersion: 1
service: iam
name: policy/document
resource:
  like: policy1
  spec:
    policyDocument: &declared '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "s3:GetObject", "Resource": "*"}]}'
field: spec.policyDocument
observe:
  lookup:
    version: {call: GetPolicy, input: {PolicyArn: "${self.arn}"}, query: Policy.DefaultVersionId}
  call: GetPolicyVersion
  input: {PolicyArn: "${self.arn}", VersionId: "${version}"}
  query: PolicyVersion.Document
  compare: json
declared: *declared
drift:
  call: CreatePolicyVersion
  input:
    PolicyArn: ${self.arn}
    PolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "s3:PutObject", "Resource": "*"}]}'
    SetAsDefault: true
edit:
  spec:
    policyDocument: &edited '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "s3:DeleteObject", "Resource": "*"}]}'
  expect: *edited
unrelatedEdit:
  spec:
    tags: [{key: team, value: edited}]
  observe:
    call: ListPolicyTags
    input: {PolicyArn: "${self.arn}"}
    query: Tags[?Key=='team'].Value | [0]
  expect: edited
