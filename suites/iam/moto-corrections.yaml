formatVersion: 1
service: iam
environment:
  # AWS's own policies, such as AmazonS3ReadOnlyAccess, exist in every account. They take seconds to load.
  MOTO_IAM_LOAD_MANAGED_POLICIES: true
