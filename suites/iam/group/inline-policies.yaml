formatVersion: 1
service: iam
name: group/inline-policies
resource:
  kind: Group
  spec:
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"declared"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
    name: ${name}
field: spec.inlinePolicies
observe:
  call: GetGroupPolicy
  input: {GroupName: '${name}', PolicyName: team}
  query: PolicyDocument.Statement[].Condition.StringEquals."aws:UserAgent"
  absent: NoSuchEntity
declared: [declared]
drift:
  call: PutGroupPolicy
  input:
    GroupName: ${name}
    PolicyDocument: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"drifted"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
    PolicyName: team
edit:
  spec:
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
  expect: [edited]
unrelatedEdit:
  spec: {policies: ['${policy3.arn}']}
  observe:
    call: ListAttachedGroupPolicies
    input: {GroupName: '${name}'}
    query: AttachedPolicies[].PolicyArn
  expect: ['${policy3.arn}']
fixtures:
  policy3:
    kind: Policy
    spec:
      name: ${name}
      policyDocument: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:ListAllMyBuckets","Resource":"arn:aws:s3:::*"},{"Effect":"Allow","Action":["s3:List*"],"Resource":["*"]}]}'
