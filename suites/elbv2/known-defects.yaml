# The controller's known defects.
formatVersion: 1
controller: github.com/aws-controllers-k8s/elbv2-controller@v1.11.0
edition: 3
defects:
  - title: tags of listeners, rules and target groups are never read
    cause: >-
      In pkg/resource/{listener,rule,target_group}/sdk.go, only sdkCreate uses spec.tags. sdkFind never
      calls DescribeTags, so neither drift nor an edit makes a delta.
    specs:
      - {id: listener/tags/reverted, fails: never-read, cause: {leaves: [spec.tags]}}
      - {id: listener/tags/edit-retained, fails: edit-not-pushed, cause: {leaves: [spec.tags]}}
      - {id: listener/tags/resumed, fails: never-read, cause: {leaves: [spec.tags]}}
      - {id: rule/tags/reverted, fails: never-read, cause: {leaves: [spec.tags]}}
      - {id: rule/tags/edit-retained, fails: edit-not-pushed, cause: {leaves: [spec.tags]}}
      - {id: rule/tags/resumed, fails: never-read, cause: {leaves: [spec.tags]}}
      - {id: target-group/tags/reverted, fails: never-read, cause: {leaves: [spec.tags]}}
      - {id: target-group/tags/edit-retained, fails: edit-not-pushed, cause: {leaves: [spec.tags]}}
      - {id: target-group/tags/resumed, fails: never-read, cause: {leaves: [spec.tags]}}
      - {id: listener/tags/set, fails: edit-not-pushed, cause: {leaves: [spec.tags]}, since: 3}
      - {id: listener/tags/item-added, fails: edit-not-pushed, cause: {leaves: [spec.tags]}, since: 3}
      - {id: rule/tags/set, fails: edit-not-pushed, cause: {leaves: [spec.tags]}, since: 3}
      - {id: rule/tags/item-added, fails: edit-not-pushed, cause: {leaves: [spec.tags]}, since: 3}
      - {id: target-group/tags/set, fails: edit-not-pushed, cause: {leaves: [spec.tags]}, since: 3}
      - {id: target-group/tags/item-added, fails: edit-not-pushed, cause: {leaves: [spec.tags]}, since: 3}

  - title: a load balancer's subnets are never set after its creation
    cause: >-
      customUpdateLoadBalancer in pkg/resource/load_balancer/hooks.go handles attributes, tags, security
      groups and the address type. It never calls SetSubnets, which also sets the IPv6 source NAT prefix.
      sdkFind copies the observed subnets only to the status, so their drift makes no delta either.
    specs:
      - {id: load-balancer/subnets/reverted, fails: not-reverted, cause: {leaves: [spec.subnets]}}
      - {id: load-balancer/subnets/edit-retained, fails: edit-not-pushed, cause: {leaves: [spec.subnets]}}
      - {id: load-balancer/subnets/resumed, fails: not-reverted, cause: {leaves: [spec.subnets]}}
      - {id: load-balancer/subnets/item-added, fails: edit-not-pushed, cause: {leaves: [spec.subnets]}, since: 3}
      - {id: load-balancer/subnets/item-removed, fails: edit-not-pushed, cause: {leaves: [spec.subnets]}, since: 3}
      - {id: load-balancer/subnet-mappings/reverted, fails: not-reverted, cause: {leaves: [spec.subnetMappings]}}
      - {id: load-balancer/subnet-mappings/edit-retained, fails: edit-not-pushed, cause: {leaves: [spec.subnetMappings]}}
      - {id: load-balancer/subnet-mappings/resumed, fails: not-reverted, cause: {leaves: [spec.subnetMappings]}}
      - {id: load-balancer/ipv6-source-nat/reverted, fails: not-reverted, cause: {leaves: [spec.enablePrefixForIPv6SourceNAT]}}
      - {id: load-balancer/ipv6-source-nat/resumed, fails: not-reverted, cause: {leaves: [spec.enablePrefixForIPv6SourceNAT]}}
      - {id: load-balancer/subnet-mappings/item-added, fails: edit-not-pushed, cause: {leaves: [spec.subnetMappings]}, since: 3}
      - {id: load-balancer/subnet-mappings/item-removed, fails: edit-not-pushed, cause: {leaves: [spec.subnetMappings]}, since: 3}

  - title: an attribute that is taken out of the spec keeps its value in AWS
    cause: >-
      attributesHaveChanged in pkg/resource/load_balancer/hooks.go and targetGroupAttributesHaveDrifted in
      pkg/resource/target_group/hooks.go compare only the attributes that the spec has. So the same spec
      gives AWS's default on a new resource, and the last value on an edited one, which stays Synced.
    specs:
      - {id: load-balancer/attributes/emptied, fails: edit-not-pushed, cause: {leaves: [spec.attributes]}, since: 3}
      - {id: load-balancer/network-attributes/emptied, fails: edit-not-pushed, cause: {leaves: [spec.attributes]}, since: 3}
      - {id: target-group/attributes/emptied, fails: edit-not-pushed, cause: {leaves: [spec.attributes]}, since: 3}
      - {id: load-balancer/network-attributes/item-removed, fails: edit-not-pushed, cause: {leaves: [spec.attributes]}, since: 3}
      - {id: target-group/attributes/item-removed, fails: edit-not-pushed, cause: {leaves: [spec.attributes]}, since: 3}

  - title: a load balancer goes Terminal when its security groups are taken out of the spec
    cause: >-
      One that is created with none gets the VPC's default group. After an edit, updateLoadBalancerSecurityGroups
      in pkg/resource/load_balancer/hooks.go sends the empty list, which AWS refuses.
    specs:
      - {id: load-balancer/security-groups/emptied, fails: refused, cause: {refusals: [{action: SetSecurityGroups, code: ValidationError}]}, since: 3}
      - {id: load-balancer/security-groups/unset, fails: refused, cause: {refusals: [{action: SetSecurityGroups, code: ValidationError}]}, since: 3}
      - {id: feature/adopt-barest-load-balancer, fails: not-synced, cause: {refusals: [{action: SetSecurityGroups, code: ValidationError}]}, since: 3}

  - title: a target at another port of a declared address is never deregistered
    cause: >-
      getTargetsDifference in pkg/resource/target_group/hooks.go keys targets by id alone. It registers
      the declared port, and keeps any other port of the same address, which goes on getting requests.
    specs:
      - {id: target-group/target-port/reverted, fails: not-reverted, cause: {calls: [RegisterTargets], leaves: [spec.targets]}}
      - {id: target-group/target-port/edit-retained, fails: edit-not-pushed, cause: {calls: [RegisterTargets], leaves: [spec.targets]}}
      - {id: target-group/target-port/resumed, fails: not-reverted, cause: {calls: [RegisterTargets], leaves: [spec.targets]}}

  - title: a rule whose conditions are ignored cannot be updated
    cause: >-
      applyIgnoredFields copies the observed conditions into the update. AWS returns a path or host
      condition as both Values and its typed config, pkg/resource/rule/sdk.go sends both back, and
      ModifyRule refuses that.
    specs:
      - {id: rule/conditions/unrelated-edit, fails: edit-not-pushed, cause: {calls: [ModifyRule], refusals: [{action: ModifyRule, code: ValidationError}], leaves: [spec.actions]}}

  - title: a rule's target group references are rewritten
    cause: >-
      pkg/resource/rule/delta.go compares actions as they are, references included, so a declared
      reference always differs from AWS. sdkUpdate then copies AWS's reply, which has only ARNs, into the
      spec. Listeners avoid this through normalizeActions.
    specs:
      - {id: feature/reapplied-rule, fails: wrote, cause: {calls: [ModifyRule]}}

  - title: the order of a rule's target groups counts as drift
    cause: >-
      pkg/resource/rule/delta.go compares the groups of a forward action as a list, and AWS returns them in
      an order of its own. A manifest with another order brings a ModifyRule each time that it is applied.
      Listeners sort theirs in normalizeForward.
    specs:
      - {id: feature/reordered-rule, fails: wrote, cause: {calls: [ModifyRule]}, since: 2}

  - title: a draining target is deregistered again on every reconcile
    cause: >-
      describeTargets in pkg/resource/target_group/hooks.go counts every target that DescribeTargetHealth
      lists, whatever its state.
    specs:
      - {id: feature/draining-target, fails: wrote, cause: {calls: [DeregisterTargets]}}

  - title: a rule with an OIDC action cannot be updated
    cause: >-
      sdkCreate in pkg/resource/rule/sdk.go copies AWS's reply, which never has the client secret, over
      spec.actions. Every ModifyRule then sends the action with neither a secret nor UseExistingClientSecret.
    specs:
      - {id: rule/oidc-action/reverted, fails: refused, cause: {refusals: [{action: ModifyRule, code: InvalidLoadBalancerAction}]}, since: 2}
      - {id: rule/oidc-action/edit-retained, fails: refused, cause: {refusals: [{action: ModifyRule, code: InvalidLoadBalancerAction}]}, since: 2}
      - {id: rule/oidc-action/resumed, fails: refused, cause: {refusals: [{action: ModifyRule, code: InvalidLoadBalancerAction}]}, since: 2}

  - title: a listener whose OIDC action is ignored cannot be updated
    cause: >-
      applyIgnoredFields copies the observed actions, which never have the client secret, into the update.
      pkg/resource/listener/sdk.go sends them without UseExistingClientSecret, and the listener goes Terminal.
    specs:
      - {id: listener/oidc-action/unrelated-edit, fails: edit-not-pushed, cause: {calls: [ModifyListener], refusals: [{action: ModifyListener, code: InvalidLoadBalancerAction}], leaves: [spec.port]}, since: 2}

  - title: a rule with two conditions of one field is written on every reconcile
    cause: >-
      customCompareConditions in pkg/resource/rule/hooks.go compares each declared condition with the first
      observed one of the same field, so a second http-header condition always differs.
    specs:
      - {id: rule/two-headers/applied, fails: wrote, cause: {calls: [ModifyRule]}, since: 2}
      - {id: rule/two-headers/quiet, fails: wrote, cause: {calls: [ModifyRule]}, since: 2}
      - {id: rule/two-headers/reverted, fails: wrote, cause: {calls: [ModifyRule]}, since: 2}
      - {id: rule/two-headers/resumed, fails: wrote, cause: {calls: [ModifyRule]}, since: 2}
      - {id: rule/two-headers/item-added, fails: wrote, cause: {calls: [ModifyRule], leaves: [spec.conditions]}, since: 3}

  - title: an address with two ports is registered again on every reconcile
    cause: >-
      getTargetsDifference in pkg/resource/target_group/hooks.go keeps one observed target for each id, so
      the other port always seems to be missing.
    specs:
      - {id: target-group/two-ports/applied, fails: wrote, cause: {calls: [RegisterTargets]}, since: 2}
      - {id: target-group/two-ports/quiet, fails: wrote, cause: {calls: [RegisterTargets]}, since: 2}
      - {id: target-group/two-ports/reverted, fails: wrote, cause: {calls: [RegisterTargets]}, since: 2}
      - {id: target-group/two-ports/resumed, fails: wrote, cause: {calls: [RegisterTargets]}, since: 2}
      - {id: target-group/two-ports/set, fails: wrote, cause: {calls: [RegisterTargets], leaves: [spec.targets]}, since: 3}
      - {id: target-group/two-ports/item-added, fails: wrote, cause: {calls: [RegisterTargets], leaves: [spec.targets]}, since: 3}
      - {id: target-group/two-ports/port/set, fails: wrote, cause: {calls: [RegisterTargets], leaves: [spec.targets.port]}, since: 3}

  - title: an attribute that is declared empty is never restored
    cause: >-
      updateLoadBalancerAttributes in pkg/resource/load_balancer/hooks.go leaves out every attribute whose
      value is empty, and so does its twin for target groups.
    specs:
      - {id: load-balancer/empty-attribute/reverted, fails: not-reverted, cause: {calls: [ModifyLoadBalancerAttributes], leaves: [spec.attributes]}, since: 2}
      - {id: load-balancer/empty-attribute/resumed, fails: not-reverted, cause: {calls: [ModifyLoadBalancerAttributes], leaves: [spec.attributes]}, since: 2}

  - title: a health check cannot go from HTTP to TCP
    cause: >-
      newUpdateRequestPayload in pkg/resource/target_group/sdk.go sends the spec's path and matcher whatever
      the protocol, and the creation has copied AWS's default matcher there. AWS takes neither for TCP.
    specs:
      - {id: target-group/http-to-tcp-health-check/ignored, fails: wrote, cause: {calls: [ModifyTargetGroup], refusals: [{action: ModifyTargetGroup, code: ValidationError}]}, since: 2}
      - {id: target-group/http-to-tcp-health-check/resumed, fails: wrote, cause: {calls: [ModifyTargetGroup], refusals: [{action: ModifyTargetGroup, code: ValidationError}]}, since: 2}

  - title: an adopted load balancer's spec lacks its subnets
    cause: >-
      sdkFind in pkg/resource/load_balancer/sdk.go copies the observed subnets only to status.availabilityZones. So
      spec.subnets stays as it was applied: empty, or with two of a network load balancer's three subnets.
    specs:
      - {id: feature/adopt-load-balancer, fails: not-adopted, cause: {leaves: [spec.subnets]}, since: 2}

  - title: a rule that is adopted with no spec is never reconciled again
    cause: >-
      DescribeRules does not return the listener, so adoption leaves spec.listenerARN empty. validateReferenceFields in
      pkg/resource/rule/references.go then stops every later reconcile, since it wants that or listenerRef.
    specs:
      - {id: feature/adopt-rule, fails: not-synced, cause: {}, since: 2}

  - title: a rule whose ARN is lost sticks on PriorityInUse, and leaks
    cause: >-
      sdkFind in pkg/resource/rule/sdk.go looks a rule up only by the ARN in its status. Without it, after a restore
      or a lost reply, the controller calls CreateRule again. When AWS refuses, the runtime's createResource drops the finalizer.
    specs:
      - {id: feature/restored-rule, fails: leaked, cause: {refusals: [{action: CreateRule, code: PriorityInUse}]}, since: 2}
      - {id: feature/lost-create-rule, fails: not-synced, cause: {fault: {kind: reply lost, action: CreateRule}, refusals: [{action: CreateRule, code: PriorityInUse}]}, since: 2}

  - title: a new client secret of a listener's OIDC action never reaches AWS
    cause: >-
      normalizeActions in pkg/resource/listener leaves the secret out of the comparison, since AWS never shows it. Nothing else
      remembers the last one, so the listener stays Synced with the old secret.
    specs:
      - {id: listener/oidc-action/authenticate-oidc-config.client-secret/changed, fails: edit-not-pushed, cause: {leaves: [spec.defaultActions.authenticateOIDCConfig.clientSecret]}, since: 3}

  - title: the order of a condition's values counts as drift
    cause: >-
      pkg/resource/rule/hooks.go compares the values of a condition as lists. CloudFormation's schema says that they have no
      order, so the rule is written again whenever AWS shows them in another.
    specs:
      - {id: rule/conditions/host-header-config.values/reversed, fails: wrote, cause: {calls: [ModifyRule], leaves: [spec.conditions.hostHeaderConfig.values]}, since: 3}
      - {id: rule/conditions/http-header-config.values/reversed, fails: wrote, cause: {calls: [ModifyRule], leaves: [spec.conditions.httpHeaderConfig.values]}, since: 3}
      - {id: rule/conditions/http-request-method-config.values/reversed, fails: wrote, cause: {calls: [ModifyRule], leaves: [spec.conditions.httpRequestMethodConfig.values]}, since: 3}
      - {id: rule/conditions/source-ip-config.values/reversed, fails: wrote, cause: {calls: [ModifyRule], leaves: [spec.conditions.sourceIPConfig.values]}, since: 3}

  - title: a load balancer is Synced while it is still provisioning
    cause: >-
      generator.yaml has no `synced` for the kind, so IsSynced in pkg/resource/load_balancer/manager.go is always true. The
      controller then does not look again until its resync, and status.state stays as provisioning.
    specs:
      - {id: feature/slow-load-balancer, fails: falsely-synced, cause: {calls: [DescribeLoadBalancers]}, since: 3}

  - title: an attribute with no key, or a target with no id, makes the controller panic
    cause: >-
      pkg/resource/load_balancer/hooks.go and pkg/resource/target_group/hooks.go read those members through their pointers, and
      the CRDs do not require them.
    specs:
      - {id: feature/sparse-load-balancer, fails: panicked, cause: {leaves: [spec.attributes]}, since: 3}
      - {id: feature/sparse-target-group, fails: panicked, cause: {leaves: [spec.targets]}, since: 3}

  - title: a rule with a value that AWS refuses as invalid is tried for ever
    cause: >-
      generator.yaml does not have ValidationError among the terminal codes of a rule, as it does for a listener and a load
      balancer.
    specs:
      - {id: feature/bad-value-rule, fails: retried, cause: {calls: [ModifyRule]}, since: 3}
