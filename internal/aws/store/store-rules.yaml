# What no model says. docs/stand-ins.md gives the format.
formatVersion: 1
service: eks
operations:
  UpdateClusterConfig:
    source: https://docs.aws.amazon.com/eks/latest/userguide/config-cluster-endpoint.html
    merges: true
  UpdateNodegroupConfig:
    source: https://docs.aws.amazon.com/eks/latest/APIReference/API_NodegroupScalingConfig.html
    merges: true
---
formatVersion: 1
service: iam
operations:
  CreateGroup:
    source: &identifiers https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_identifiers.html
    values: {Path: /, Arn: "arn:aws:iam::${account}:group${Path}${GroupName}"}
  CreateInstanceProfile:
    source: *identifiers
    values: {Path: /, Arn: "arn:aws:iam::${account}:instance-profile${Path}${InstanceProfileName}"}
  CreateUser:
    source: *identifiers
    values: {Path: /, Arn: "arn:aws:iam::${account}:user${Path}${UserName}"}
  CreatePolicy:
    source: *identifiers
    values: {Path: /, Arn: "arn:aws:iam::${account}:policy${Path}${PolicyName}"}
  CreatePolicyVersion:
    source: https://docs.aws.amazon.com/IAM/latest/APIReference/API_PolicyVersion.html
    members: {PolicyDocument: Document}
  CreateRole:
    source: https://docs.aws.amazon.com/IAM/latest/APIReference/API_CreateRole.html
    values: {Path: /, MaxSessionDuration: 3600, Arn: "arn:aws:iam::${account}:role${Path}${RoleName}"}
  CreateServiceLinkedRole:
    source: https://docs.aws.amazon.com/IAM/latest/UserGuide/id_roles_create-service-linked-role.html
    like: CreateRole
    values:
      RoleName: AWSServiceRoleFor${AWSServiceName}_${CustomSuffix}
      Path: /aws-service-role/${AWSServiceName}/
      MaxSessionDuration: 3600
      Arn: arn:aws:iam::${account}:role${Path}${RoleName}
  DeleteServiceLinkedRole:
    source: https://docs.aws.amazon.com/IAM/latest/APIReference/API_DeleteServiceLinkedRole.html
    like: DeleteRole
  CreateOpenIDConnectProvider:
    source: https://docs.aws.amazon.com/IAM/latest/APIReference/API_CreateOpenIDConnectProvider.html
    unique: Url
    # IAM looks the thumbprint up if none is given.
    values: {ThumbprintList: "0000000000000000000000000000000000000000"}
---
formatVersion: 1
service: sns
operations:
  CreateTopic:
    source: https://docs.aws.amazon.com/sns/latest/api/API_GetTopicAttributes.html
    values:
      Arn: arn:aws:sns:${region}:${account}:${Name}
      Attributes: {TopicArn: "${Arn}", Owner: "${account}"}
  Subscribe:
    source: https://docs.aws.amazon.com/sns/latest/api/API_Subscribe.html
    like: CreateSubscription
    unique: [TopicArn, Protocol, Endpoint]
    repeatable: true
    values:
      Attributes:
        TopicArn: ${TopicArn}
        Protocol: ${Protocol}
        Endpoint: ${Endpoint}
        Owner: ${account}
        PendingConfirmation: false
  Unsubscribe:
    source: https://docs.aws.amazon.com/sns/latest/api/API_Unsubscribe.html
    like: DeleteSubscription
---
formatVersion: 1
service: sqs
operations:
  CreateQueue:
    source: https://docs.aws.amazon.com/AWSSimpleQueueService/latest/APIReference/API_CreateQueue.html
    repeatable: true
    values:
      Arn: arn:aws:sqs:${region}:${account}:${QueueName}
      Attributes:
        QueueArn: ${Arn}
        DelaySeconds: 0
        MaximumMessageSize: 1048576
        MessageRetentionPeriod: 345600
        ReceiveMessageWaitTimeSeconds: 0
        VisibilityTimeout: 30
