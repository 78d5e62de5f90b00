formatVersion: 1
controller: github.com/aws-controllers-k8s/elbv2-controller@v1.11.0
edition: 2
defects:
  - title: listener/oidc-action fails as edit-not-pushed
    cause: 'Not explained yet. The run said, of unrelated-edit: AWS refused ModifyListener: InvalidLoadBalancerAction: You must either specify a client secret, or set UseExistingClientSecret to true on a rule that has one; for spec.port, the edit did not reach AWS, which has 10728, not 10730; ACK.Terminal=True (InvalidLoadBalancerAction: You must either specify a client secret, or set UseExistingClientSecret to true on a rule that has one), ACK.ResourceSynced=False (Resource not synced: resource is in terminal condition)'
    specs:
      - {id: listener/oidc-action/unrelated-edit, fails: edit-not-pushed}
  - title: listener/tags fails as never-read
    cause: 'Not explained yet. The run said, of reverted: the drift of spec.tags stays, because the controller never reads it: a whole reconcile made no call to DescribeTags'
    specs:
      - {id: listener/tags/reverted, fails: never-read}
      - {id: listener/tags/edit-retained, fails: edit-not-pushed}
      - {id: listener/tags/resumed, fails: never-read}
  - title: load-balancer/attributes fails as not-applied
    cause: 'Not explained yet. The run said, of applied: with the annotation, spec.attributes is declared as 90, and AWS has "60"'
    specs:
      - {id: load-balancer/attributes/applied, fails: not-applied, match: with the annotation}
  - title: load-balancer/empty-attribute fails as not-reverted
    cause: 'Not explained yet. The run said, of reverted: the controller saw the drift of spec.attributes and called ModifyLoadBalancerAttributes, but AWS has "storefront", not ""'
    specs:
      - {id: load-balancer/empty-attribute/reverted, fails: not-reverted}
      - {id: load-balancer/empty-attribute/resumed, fails: not-reverted}
  - title: load-balancer/ipv6-source-nat fails as not-reverted
    cause: 'Not explained yet. The run said, of reverted: the controller saw the drift of spec.enablePrefixForIPv6SourceNAT and made no write: AWS has "on", not "off"'
    specs:
      - {id: load-balancer/ipv6-source-nat/reverted, fails: not-reverted}
      - {id: load-balancer/ipv6-source-nat/resumed, fails: not-reverted}
  - title: load-balancer/network-attributes fails as not-applied
    cause: 'Not explained yet. The run said, of applied: with the annotation, spec.attributes is declared as "availability_zone_affinity", and AWS has "any_availability_zone"'
    specs:
      - {id: load-balancer/network-attributes/applied, fails: not-applied, match: with the annotation}
  - title: load-balancer/subnet-mappings fails as not-reverted
    cause: 'Not explained yet. The run said, of reverted: the controller saw the drift of spec.subnetMappings and made no write: AWS has {"second":false,"third":true}, not {"second":true,"third":false}'
    specs:
      - {id: load-balancer/subnet-mappings/reverted, fails: not-reverted}
      - {id: load-balancer/subnet-mappings/edit-retained, fails: edit-not-pushed}
      - {id: load-balancer/subnet-mappings/resumed, fails: not-reverted}
  - title: load-balancer/subnets fails as not-reverted
    cause: 'Not explained yet. The run said, of reverted: the controller saw the drift of spec.subnets and made no write: AWS has {"second":false,"third":true}, not {"second":true,"third":false}'
    specs:
      - {id: load-balancer/subnets/reverted, fails: not-reverted}
      - {id: load-balancer/subnets/edit-retained, fails: edit-not-pushed}
      - {id: load-balancer/subnets/resumed, fails: not-reverted}
  - title: rule/conditions fails as edit-not-pushed
    cause: 'Not explained yet. The run said, of unrelated-edit: AWS refused ModifyRule: ValidationError: A ''path-pattern'' condition must have either Values or the configuration of that field, not both; for spec.actions, the edit did not reach AWS, which has "200", not 410; ACK.Recoverable=True (api error ValidationError: A ''path-pattern'' condition must have either Values or the configuration of that field, not both), ACK.ResourceSynced=Unknown (Unable to determine if desired resource state matches latest observed state: operation error Elastic Load Balancing v2: ModifyRule, https response error StatusCode: 400, RequestID: ZPZZMA5PZEPT4CKFOKTN5PPCET, api error ValidationError: A ''path-pattern'' condition must have either Values or the configuration of that field, not both)'
    specs:
      - {id: rule/conditions/unrelated-edit, fails: edit-not-pushed}
  - title: rule/oidc-action fails as refused
    cause: 'Not explained yet. The run said, of reverted: AWS refused ModifyRule: InvalidLoadBalancerAction: You must either specify a client secret, or set UseExistingClientSecret to true on a rule that has one'
    specs:
      - {id: rule/oidc-action/reverted, fails: refused}
      - {id: rule/oidc-action/edit-retained, fails: refused}
      - {id: rule/oidc-action/resumed, fails: refused}
  - title: rule/tags fails as never-read
    cause: 'Not explained yet. The run said, of reverted: the drift of spec.tags stays, because the controller never reads it: a whole reconcile made no call to DescribeTags'
    specs:
      - {id: rule/tags/reverted, fails: never-read}
      - {id: rule/tags/edit-retained, fails: edit-not-pushed}
      - {id: rule/tags/resumed, fails: never-read}
  - title: rule/two-headers fails as wrote
    cause: 'Not explained yet. The run said, of applied: the controller had nothing to change, and called ModifyRule'
    specs:
      - {id: rule/two-headers/applied, fails: wrote}
      - {id: rule/two-headers/quiet, fails: wrote}
      - {id: rule/two-headers/reverted, fails: wrote}
      - {id: rule/two-headers/resumed, fails: wrote}
  - title: target-group/attributes fails as not-applied
    cause: 'Not explained yet. The run said, of applied: with the annotation, spec.attributes is declared as 30, and AWS has "300"'
    specs:
      - {id: target-group/attributes/applied, fails: not-applied, match: with the annotation}
  - title: target-group/http-to-tcp-health-check fails as wrote
    cause: 'Not explained yet. The run said, of ignored: AWS refused ModifyTargetGroup: ValidationError: Health check paths and matchers are not supported for TCP health checks; the controller had nothing to change, and called ModifyTargetGroup'
    specs:
      - {id: target-group/http-to-tcp-health-check/ignored, fails: wrote}
      - {id: target-group/http-to-tcp-health-check/resumed, fails: wrote}
  - title: target-group/instance-targets fails as not-applied
    cause: 'Not explained yet. The run said, of applied: with the annotation, spec.targets is declared as ["i-0a1b2c3d4e5f60001"], and AWS has []'
    specs:
      - {id: target-group/instance-targets/applied, fails: not-applied, match: with the annotation}
  - title: target-group/lambda-target fails as not-applied
    cause: 'Not explained yet. The run said, of applied: with the annotation, spec.targets is declared as ["arn:aws:lambda:us-west-2:123456789012:function:emulated-1"], and AWS has []'
    specs:
      - {id: target-group/lambda-target/applied, fails: not-applied, match: with the annotation}
  - title: target-group/tags fails as never-read
    cause: 'Not explained yet. The run said, of reverted: the drift of spec.tags stays, because the controller never reads it: a whole reconcile made no call to DescribeTags'
    specs:
      - {id: target-group/tags/reverted, fails: never-read}
      - {id: target-group/tags/edit-retained, fails: edit-not-pushed}
      - {id: target-group/tags/resumed, fails: never-read}
  - title: target-group/target-port fails as not-applied
    cause: 'Not explained yet. The run said, of applied: with the annotation, spec.targets is declared as [8080], and AWS has []'
    specs:
      - {id: target-group/target-port/applied, fails: not-applied, match: with the annotation}
      - {id: target-group/target-port/reverted, fails: not-reverted}
      - {id: target-group/target-port/edit-retained, fails: edit-not-pushed}
      - {id: target-group/target-port/resumed, fails: not-reverted}
  - title: target-group/targets fails as not-applied
    cause: 'Not explained yet. The run said, of applied: with the annotation, spec.targets is declared as ["10.0.0.10"], and AWS has []'
    specs:
      - {id: target-group/targets/applied, fails: not-applied, match: with the annotation}
  - title: target-group/two-ports fails as wrote
    cause: 'Not explained yet. The run said, of applied: the controller had nothing to change, and called RegisterTargets'
    specs:
      - {id: target-group/two-ports/applied, fails: wrote}
      - {id: target-group/two-ports/quiet, fails: wrote}
      - {id: target-group/two-ports/reverted, fails: wrote}
      - {id: target-group/two-ports/resumed, fails: wrote}
  - title: feature/draining-target fails as wrote
    cause: 'Not explained yet. The run said, of draining-target: the controller had nothing to change, and called DeregisterTargets'
    specs:
      - {id: feature/draining-target, fails: wrote}
  - title: feature/reordered-rule fails as wrote
    cause: 'Not explained yet. The run said, of reordered-rule: the controller had nothing to change, and called ModifyRule'
    specs:
      - {id: feature/reordered-rule, fails: wrote}
  - title: feature/adopt-missing-listener fails as unreported
    cause: 'Not explained yet. The run said, of adopt-missing-listener: the resource to adopt is not in AWS, and no condition says so'
    specs:
      - {id: feature/adopt-missing-listener, fails: unreported}
  - title: feature/adopt-vanished-listener fails as falsely-synced
    cause: 'Not explained yet. The run said, of adopt-vanished-listener: the adopted resource was deleted in AWS, and stays Synced'
    specs:
      - {id: feature/adopt-vanished-listener, fails: falsely-synced}
  - title: feature/adopt-load-balancer fails as not-adopted
    cause: 'Not explained yet. The run said, of adopt-load-balancer: AWS showed the controller "subnet-0a1b2c3d4e5f60001", and spec.subnets of the adopted LoadBalancer/ad-697a66c8-32 is null'
    specs:
      - {id: feature/adopt-load-balancer, fails: not-adopted}
  - title: feature/adopt-missing-load-balancer fails as unreported
    cause: 'Not explained yet. The run said, of adopt-missing-load-balancer: the resource to adopt is not in AWS, and no condition says so'
    specs:
      - {id: feature/adopt-missing-load-balancer, fails: unreported}
  - title: feature/adopt-vanished-load-balancer fails as falsely-synced
    cause: 'Not explained yet. The run said, of adopt-vanished-load-balancer: the adopted resource was deleted in AWS, and stays Synced'
    specs:
      - {id: feature/adopt-vanished-load-balancer, fails: falsely-synced}
  - title: feature/reapplied-rule fails as wrote
    cause: 'Not explained yet. The run said, of reapplied-rule: the controller had nothing to change, and called ModifyRule'
    specs:
      - {id: feature/reapplied-rule, fails: wrote}
  - title: feature/restored-rule fails as leaked
    cause: 'Not explained yet. The run said, of restored-rule: AWS refused CreateRule: PriorityInUse: Priority ''1252'' is currently in use; the custom resource is gone, and its AWS resource is still there'
    specs:
      - {id: feature/restored-rule, fails: leaked}
  - title: feature/adopt-rule fails as not-synced
    cause: 'Not explained yet. The run said, of adopt-rule: when it is adopted, it does not become Synced: resource reference wrapper or ID required: ListenerARN,ListenerRef'
    specs:
      - {id: feature/adopt-rule, fails: not-synced}
  - title: feature/adopt-missing-rule fails as unreported
    cause: 'Not explained yet. The run said, of adopt-missing-rule: the resource to adopt is not in AWS, and no condition says so'
    specs:
      - {id: feature/adopt-missing-rule, fails: unreported}
  - title: feature/adopt-vanished-rule fails as falsely-synced
    cause: 'Not explained yet. The run said, of adopt-vanished-rule: the adopted resource was deleted in AWS, and stays Synced'
    specs:
      - {id: feature/adopt-vanished-rule, fails: falsely-synced}
  - title: feature/lost-create-rule fails as not-synced
    cause: 'Not explained yet. The run said, of lost-create-rule: lost CreateRule: AWS refused CreateRule: PriorityInUse: Priority ''1208'' is currently in use; once the fault is gone, it does not become Synced: PriorityInUse: Priority ''1208'' is currently in use'
    specs:
      - {id: feature/lost-create-rule, fails: not-synced}
  - title: feature/adopt-missing-target-group fails as unreported
    cause: 'Not explained yet. The run said, of adopt-missing-target-group: the resource to adopt is not in AWS, and no condition says so'
    specs:
      - {id: feature/adopt-missing-target-group, fails: unreported}
  - title: feature/adopt-vanished-target-group fails as falsely-synced
    cause: 'Not explained yet. The run said, of adopt-vanished-target-group: the adopted resource was deleted in AWS, and stays Synced'
    specs:
      - {id: feature/adopt-vanished-target-group, fails: falsely-synced}
