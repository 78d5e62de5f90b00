# The services that ACK has a controller for, and STS, by the first word of their CRDs' group.
# `botocore` is botocore's name, where that differs. `patch` is a JSON merge patch to its model.
# `cloudformation` is the middle word of its resource types, and `kinds` gives ACK's name for a type, where those differ.
acm: {cloudformation: CertificateManager}
acmpca: {botocore: acm-pca}
apigateway: {}
apigatewayv2: {}
appconfig: {}
applicationautoscaling: {botocore: application-autoscaling}
athena: {}
autoscaling: {}
backup: {}
bedrock: {}
bedrockagent: {botocore: bedrock-agent, cloudformation: Bedrock}
bedrockagentcorecontrol: {botocore: bedrock-agentcore-control, cloudformation: BedrockAgentCore}
cloudfront:
  patch:
    metadata: {host: cloudfront.amazonaws.com, globalRegion: us-east-1}
cloudtrail: {}
cloudwatch: {}
cloudwatchlogs: {botocore: logs, cloudformation: Logs}
codeartifact: {}
cognitoidentityprovider: {botocore: cognito-idp, cloudformation: Cognito}
dms: {}
documentdb: {botocore: docdb, cloudformation: DocDB}
dsql:
  patch:
    metadata: {host: "dsql.{region}.api.aws"}
dynamodb: {}
ec2:
  kinds: {EIP: ElasticIPAddress, PrefixList: ManagedPrefixList, VPCEndpointService: VPCEndpointServiceConfiguration}
ecr: {}
ecrpublic:
  botocore: ecr-public
  cloudformation: ECR
  kinds: {PublicRepository: Repository}
ecs: {}
efs: {}
eks: {}
elasticache: {}
elasticsearchservice: {botocore: es, cloudformation: Elasticsearch}
elbv2:
  cloudformation: ElasticLoadBalancingV2
  kinds: {ListenerRule: Rule}
  patch:
    shapes:
      # The SDK in go.mod is newer than botocore, and scenario files may use what it added.
      MutualAuthenticationAttributes:
        members:
          ClientCertificateIdentityFilters: {shape: ClientCertificateIdentityFilters}
      ClientCertificateIdentityFilters: {type: list, member: {shape: ClientCertificateIdentityFilter}}
      ClientCertificateIdentityFilter:
        type: structure
        required: [Action, Field, MatchType, Value]
        members:
          Action: {shape: ClientCertificateIdentityFilterAction}
          Field: {shape: ClientCertificateIdentityFilterField}
          MatchType: {shape: ClientCertificateIdentityFilterMatchType}
          Value: {shape: ClientCertificateIdentityFilterValue}
      ClientCertificateIdentityFilterAction: {type: string, enum: [accept]}
      ClientCertificateIdentityFilterField: {type: string, enum: [subject-cn, subject-ou, san-dns, san-uri]}
      ClientCertificateIdentityFilterMatchType: {type: string, enum: [exact, prefix]}
      ClientCertificateIdentityFilterValue: {type: string}
emr: {}
emrcontainers: {botocore: emr-containers}
emrserverless: {botocore: emr-serverless}
eventbridge: {botocore: events, cloudformation: Events}
firehose: {cloudformation: KinesisFirehose}
fsx: {}
glue: {}
iam:
  kinds: {ManagedPolicy: Policy, OIDCProvider: OpenIDConnectProvider}
  patch:
    metadata: {host: iam.amazonaws.com, globalRegion: us-east-1}
    shapes:
      policyDocumentType: {encodedJSON: true}
kafka: {cloudformation: MSK}
keyspaces: {cloudformation: Cassandra}
kinesis: {}
kms: {}
lakeformation: {}
lambda: {}
lambdamicrovms: {botocore: lambda-microvms}
memorydb: {}
mq: {cloudformation: AmazonMQ}
mwaa: {}
networkfirewall: {botocore: network-firewall}
networkmanager:
  patch:
    metadata: {host: networkmanager.us-west-2.amazonaws.com, globalRegion: us-west-2}
opensearchserverless: {}
opensearchservice: {botocore: opensearch}
organizations:
  patch:
    metadata: {host: organizations.us-east-1.amazonaws.com, globalRegion: us-east-1}
pipes: {}
prometheusservice: {botocore: amp, cloudformation: APS}
quicksight: {}
ram: {}
rds: {}
recyclebin: {botocore: rbin, cloudformation: Rbin}
redshift: {}
route53:
  patch:
    metadata: {host: route53.amazonaws.com, globalRegion: us-east-1}
    shapes:
      ResourceId: {lastSegment: true}
      ChangeId: {lastSegment: true}
route53resolver: {}
s3:
  patch:
    metadata: {bareErrors: true, command: s3api}
    operations:
      GetBucketLocation: {unwrappedOutput: true}
s3control: {cloudformation: S3}
s3files:
  patch:
    metadata: {host: "s3files.{region}.api.aws"}
s3tables: {}
s3vectors:
  patch:
    metadata: {host: "s3vectors.{region}.api.aws"}
sagemaker: {}
secretsmanager: {}
ses: {}
sfn: {botocore: stepfunctions, cloudformation: StepFunctions}
sns: {}
sqs:
  # botocore leaves out the codes that SQS kept from the Query protocol. The Go SDK reports them in place of the shapes' names.
  patch:
    shapes:
      QueueDoesNotExist: {error: {code: AWS.SimpleQueueService.NonExistentQueue}}
      QueueNameExists: {error: {code: QueueAlreadyExists}}
ssm: {}
sts: {}
wafv2: {}
