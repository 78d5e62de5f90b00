formatVersion: 1
service: iam
environment:
  # AWS's own policies, such as AmazonS3ReadOnlyAccess, exist in every account. They take seconds to load.
  MOTO_IAM_LOAD_MANAGED_POLICIES: true
replies:
  # The controller copies the reply's tags into the spec, and so would remove them.
  - calls: CreateOpenIDConnectProvider
    echo: Tags
