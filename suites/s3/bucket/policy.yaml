# The bucket's policy is deleted.
formatVersion: 1
service: s3
name: bucket/policy
resource:
  kind: Bucket
  spec:
    name: ${name}
    # This is AWS's default. If it is left out, v1.16.0 calls DeleteBucketEncryption on every reconcile.
    encryption:
      rules: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}, bucketKeyEnabled: false}]
    policy: &declared >-
      {"Version": "2012-10-17",
       "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::${name}/*"}]}
field: spec.policy
observe:
  call: GetBucketPolicy
  input: {Bucket: "${name}"}
  query: Policy
  compare: json
  absent: NoSuchBucketPolicy
declared: *declared
drift:
  call: DeleteBucketPolicy
  input: {Bucket: "${name}"}
edit:
  spec:
    policy: &edited >-
      {"Version": "2012-10-17",
       "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "s3:PutObject", "Resource": "arn:aws:s3:::${name}/*"}]}
  expect: *edited
unrelatedEdit:
  spec:
    versioning: {status: Enabled}
  observe:
    call: GetBucketVersioning
    input: {Bucket: "${name}"}
    query: Status
  expect: Enabled
