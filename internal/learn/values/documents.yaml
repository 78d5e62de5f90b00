# The shapes of the documents that fields hold as text. A field takes the first whose `field` its name ends in, in kebab case.
# WORD and NUMBER differ among the three values of a scenario. A field with none of these gets an IAM policy or an event pattern.
- field: redrive-allow-policy
  source: https://docs.aws.amazon.com/AWSSimpleQueueService/latest/APIReference/API_SetQueueAttributes.html
  form: '{"redrivePermission":"byQueue","sourceQueueArns":["${network.queueNUMBER}"]}'
- field: redrive-policy
  service: sqs
  source: https://docs.aws.amazon.com/AWSSimpleQueueService/latest/APIReference/API_SetQueueAttributes.html
  form: '{"deadLetterTargetArn":"${network.queue1}","maxReceiveCount":NUMBER}'
- field: redrive-policy
  source: https://docs.aws.amazon.com/sns/latest/dg/sns-dead-letter-queues.html
  form: '{"deadLetterTargetArn":"${network.queueNUMBER}"}'
- field: filter-policy
  source: https://docs.aws.amazon.com/sns/latest/dg/sns-subscription-filter-policies.html
  form: '{"source":["WORD"]}'
- field: event-pattern
  source: https://docs.aws.amazon.com/eventbridge/latest/userguide/eb-event-patterns.html
  form: '{"source":["WORD"]}'
- field: delivery-policy
  kind: Topic
  source: https://docs.aws.amazon.com/sns/latest/dg/sns-message-delivery-retries.html
  form: '{"http":{"defaultHealthyRetryPolicy":{"minDelayTarget":20,"maxDelayTarget":20,"numRetries":NUMBER}}}'
- field: delivery-policy
  source: https://docs.aws.amazon.com/sns/latest/dg/sns-message-delivery-retries.html
  form: '{"healthyRetryPolicy":{"minDelayTarget":20,"maxDelayTarget":20,"numRetries":NUMBER}}'
- field: archive-policy
  source: https://docs.aws.amazon.com/sns/latest/dg/message-archiving-and-replay-topic-owner.html
  form: '{"MessageRetentionPeriod":"NUMBER"}'
- field: data-protection-policy
  source: https://docs.aws.amazon.com/sns/latest/dg/sns-message-data-protection-policies.html
  form: '{"Name":"WORD","Version":"2021-06-01","Statement":[{"DataDirection":"Inbound","Principal":["*"],"DataIdentifier":["arn:aws:dataprotection::aws:data-identifier/EmailAddress"],"Operation":{"Deny":{}}}]}'
- field: lifecycle-policy
  source: https://docs.aws.amazon.com/AmazonECR/latest/userguide/lifecycle_policy_parameters.html
  form: '{"rules":[{"rulePriority":1,"description":"WORD","selection":{"tagStatus":"any","countType":"imageCountMoreThan","countNumber":10},"action":{"type":"expire"}}]}'
- field: assume-role-policy-document
  source: https://docs.aws.amazon.com/IAM/latest/UserGuide/id_roles_terms-and-concepts.html
  form: '{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole","Condition":{"StringEquals":{"aws:UserAgent":"WORD"}}}]}'
- field: definition
  kind: StateMachine
  source: https://states-language.net/spec.html
  form: '{"StartAt":"Only","States":{"Only":{"Type":"Pass","Result":"WORD","End":true}}}'
- field: configuration
  kind: RuleGroupsNamespace
  source: https://prometheus.io/docs/prometheus/latest/configuration/recording_rules/
  form: "groups:\n- name: WORD\n  rules:\n  - {record: WORD, expr: up}\n"
- field: configuration
  kind: AlertManagerDefinition
  source: https://docs.aws.amazon.com/prometheus/latest/userguide/AMP-alertmanager-config.html
  form: "alertmanager_config: |\n  route: {receiver: WORD}\n  receivers:\n  - name: WORD\n"
- field: dashboard-body
  source: https://docs.aws.amazon.com/AmazonCloudWatch/latest/APIReference/CloudWatch-Dashboard-Body-Structure.html
  form: '{"widgets":[{"type":"text","x":0,"y":0,"width":6,"height":3,"properties":{"markdown":"WORD"}}]}'
