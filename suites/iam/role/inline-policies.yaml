formatVersion: 1
service: iam
name: role/inline-policies
resource:
  kind: Role
  spec:
    assumeRolePolicyDocument: |
      {
        "Version":"2012-10-17",
        "Statement": [{
          "Effect":"Allow",
          "Principal": {
            "Service": [
              "ec2.amazonaws.com"
            ]
          },
          "Action": ["sts:AssumeRole"]
        }]
      }
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"declared"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
    name: ${name}
field: spec.inlinePolicies
observe:
  call: GetRolePolicy
  input: {PolicyName: team, RoleName: '${name}'}
  query: PolicyDocument.Statement[].Condition.StringEquals."aws:UserAgent"
  absent: NoSuchEntity
declared: [declared]
drift:
  call: PutRolePolicy
  input:
    PolicyDocument: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"drifted"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
    PolicyName: team
    RoleName: ${name}
edit:
  spec:
    inlinePolicies:
      team: '{"Statement":[{"Action":"iam:*","Condition":{"StringEquals":{"aws:UserAgent":"edited"}},"Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}'
  expect: [edited]
unrelatedEdit:
  spec: {tags: [{key: tag1, value: edited}]}
  observe:
    call: ListRoleTags
    input: {RoleName: '${name}'}
    query: Tags[?Key=='tag1'].Value
  expect: [edited]
