# One more managed policy is attached to the group.
formatVersion: 1
service: iam
name: group/policies
resource:
  kind: Group
  spec:
    name: ${name}
    policies: &declared ["${policy1.arn}", "${policy2.arn}"]
field: spec.policies
observe:
  call: ListAttachedGroupPolicies
  input: {GroupName: "${name}"}
  query: AttachedPolicies[].PolicyArn
  compare: unordered
declared: *declared
drift:
  call: AttachGroupPolicy
  input: {GroupName: "${name}", PolicyArn: "${policy3.arn}"}
edit:
  spec:
    policies: &edited ["${policy2.arn}"]
  expect: *edited
# This is not an edit of the path, which moto changes only along with the name.
unrelatedEdit:
  spec:
    inlinePolicies:
      edited: '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "s3:GetObject", "Resource": "*"}]}'
  observe:
    call: ListGroupPolicies
    input: {GroupName: "${name}"}
    query: PolicyNames
  expect: [edited]
