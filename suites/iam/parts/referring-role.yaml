# This folder holds resources for the specs written in Go. They are not in the matrix.
formatVersion: 1
service: iam
name: parts/referring-role
resource:
  like: role1
  spec:
    policyRefs: [{from: {name: "${policy1.name}"}}]
field: spec.policyRefs
observe:
  call: ListAttachedRolePolicies
  input: {RoleName: "${name}"}
  query: AttachedPolicies[].PolicyArn
declared: ["${policy1.arn}"]
drift:
  call: DetachRolePolicy
  input: {RoleName: "${name}", PolicyArn: "${policy1.arn}"}
