formatVersion: 1
service: iam
name: policy/description
resource:
  kind: Policy
  spec:
    description: declared
    name: ${name}
    policyDocument: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:ListAllMyBuckets","Resource":"arn:aws:s3:::*"},{"Effect":"Allow","Action":["s3:List*"],"Resource":["*"]}]}'
    tags: [{key: tag1, value: val1}]
field: spec.description
editOnly:
  spec: {description: drifted}
