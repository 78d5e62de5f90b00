formatVersion: 1
service: iam
name: group/policies
resource:
  kind: Group
  spec: {name: '${name}', policies: ['${policy1.arn}']}
field: spec.policies
observe:
  call: ListAttachedGroupPolicies
  input: {GroupName: '${name}'}
  query: AttachedPolicies[].PolicyArn
declared: ['${policy1.arn}']
drift:
  - call: AttachGroupPolicy
    input: {GroupName: '${name}', PolicyArn: '${policy2.arn}'}
  - call: DetachGroupPolicy
    input: {GroupName: '${name}', PolicyArn: '${policy1.arn}'}
edit:
  spec: {policies: ['${policy3.arn}']}
  expect: ['${policy3.arn}']
unrelatedEdit:
  spec:
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
  observe:
    call: GetGroupPolicy
    input: {GroupName: '${name}', PolicyName: team}
    query: PolicyDocument.Statement[].Condition.StringEquals."aws:UserAgent"
    absent: NoSuchEntity
  expect: [edited]
fixtures:
  policy1:
    kind: Policy
    spec:
      name: ${name}
      policyDocument: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:ListAllMyBuckets","Resource":"arn:aws:s3:::*"},{"Effect":"Allow","Action":["s3:List*"],"Resource":["*"]}]}'
  policy2: {like: policy1}
  policy3: {like: policy1}
