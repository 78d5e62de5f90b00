formatVersion: 1
service: iam
name: policy/path
resource:
  kind: Policy
  spec:
    name: ${name}
    path: /declared/
    policyDocument: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:ListAllMyBuckets","Resource":"arn:aws:s3:::*"},{"Effect":"Allow","Action":["s3:List*"],"Resource":["*"]}]}'
field: spec.path
editOnly:
  spec: {path: /drifted/}
