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
# A default retention has either days or years. moto gives 0 for the other, and the controller would write again and again.
- calls: GetObjectLockConfiguration
  find: <(Days|Years)>0</(Days|Years)>
  replace: ""
# The filter of an inventory is optional. moto gives an empty one where none was put, with the same effect.
- calls: ListBucketInventoryConfigurations
  find: <Filter>\s*(<Prefix>\s*</Prefix>|<Prefix\s*/>)\s*</Filter>
  replace: ""
# moto has no route for these calls. It takes each for CreateBucket, and its refusal would look like AWS's.
- calls:
  - PutBucketAbac
  - PutBucketAnalyticsConfiguration
  - PutBucketIntelligentTieringConfiguration
  - PutBucketMetricsConfiguration
  - PutBucketRequestPayment
  error: IllegalLocationConstraintException
  find: (?s)<Code>.*</Message>
  replace: <Code>NotImplemented</Code><Message>moto does not implement this operation</Message>
