# Shared by all scenarios, users' too. Each is created when first needed, and never changed.
formatVersion: 1
service: iam

# What the CRDs do not say.
kinds:
  Group:
    example: group/policies
  InstanceProfile:
    example: instance-profile/role
  OpenIDConnectProvider:
    example: open-id-connect-provider/thumbprints
    unique: url
  Policy:
    example: policy/policy-document
  ServiceLinkedRole:
    unique: customSuffix
  User:
    example: user/tags

fixtures:
  # These policies only deny, and only EC2 can assume these roles, so a run grants nobody anything.
  policy1:
    kind: Policy
    spec:
      name: ${name}
      policyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "s3:GetObject", "Resource": "*"}]}'
  policy2: {like: policy1}
  policy3: {like: policy1}

  role1:
    kind: Role
    spec:
      name: ${name}
      assumeRolePolicyDocument: >-
        {"Version": "2012-10-17",
         "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}
  role2: {like: role1}
  role3: {like: role1}
