formatVersion: 1
service: s3
replies:
# AWS encrypts every bucket, and so never gives this error. The controller panics on it.
- calls: GetBucketEncryption
  error: ServerSideEncryptionConfigurationNotFoundError
  reply: >-
    <ServerSideEncryptionConfiguration><Rule>
    <ApplyServerSideEncryptionByDefault><SSEAlgorithm>AES256</SSEAlgorithm></ApplyServerSideEncryptionByDefault>
    <BucketKeyEnabled>false</BucketKeyEnabled>
    </Rule></ServerSideEncryptionConfiguration>
