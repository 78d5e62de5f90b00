# Another service is allowed to assume the role.
formatVersion: 1
service: iam
name: role/trust-policy
resource:
  like: role1
  spec: {description: declared}
field: spec.assumeRolePolicyDocument
observe:
  call: GetRole
  input: {RoleName: "${name}"}
  query: Role.AssumeRolePolicyDocument.Statement[].Principal.Service
  compare: json
declared: [ec2.amazonaws.com]
drift:
  call: UpdateAssumeRolePolicy
  input:
    RoleName: ${name}
    PolicyDocument: >-
      {"Version": "2012-10-17",
       "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "lambda.amazonaws.com"}}]}
edit:
  spec:
    assumeRolePolicyDocument: >-
      {"Version": "2012-10-17",
       "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "eks.amazonaws.com"}}]}
  expect: [eks.amazonaws.com]
unrelatedEdit:
  spec: {description: edited}
  observe:
    call: GetRole
    input: {RoleName: "${name}"}
    query: Role.Description
  expect: edited
