formatVersion: 1
controller: github.com/aws-controllers-k8s/iam-controller@v1.12.0
edition: 2
defects:
  - title: a new name for a group, a user or an instance profile makes a second one, and leaves the first in AWS
    cause: >-
      generator.yaml marks the name as immutable only for Policy and Role. sdkFind looks the other three up by spec.name,
      finds nothing under the new one, and the runtime creates it. The first keeps its policies, and nothing ever deletes it.
    specs:
      - {id: group/name/edited, fails: not-deleted, cause: {calls: [CreateGroup], leaves: [spec.name]}}
      - {id: instance-profile/name/edited, fails: not-deleted, cause: {calls: [CreateInstanceProfile], leaves: [spec.name]}}
      - {id: user/name/edited, fails: not-deleted, cause: {calls: [CreateUser], leaves: [spec.name]}}

  - title: an edit of a policy's description or path is dropped, and the policy stays Synced
    cause: >-
      IAM cannot change either, and the CRD does not mark them as immutable. customUpdatePolicy in
      pkg/resource/policy/hooks.go acts only on Spec.Tags and Spec.PolicyDocument, and then sets Synced whatever the delta.
    specs:
      - {id: policy/description/edited, fails: edit-not-pushed, cause: {leaves: [spec.description]}}
      - {id: policy/path/edited, fails: edit-not-pushed, cause: {leaves: [spec.path]}}

  - title: after an edit of a role's path, every reconcile calls UpdateRole in vain
    cause: >-
      IAM cannot change the path, and the CRD does not mark it as immutable. sdkUpdate in pkg/resource/role/sdk.go answers
      any delta that it has no hook for with UpdateRole, which takes only the description and the session's duration.
    specs:
      - {id: role/path/edited, fails: edit-not-pushed, cause: {calls: [UpdateRole], leaves: [spec.path]}}

  - title: an OIDC provider never becomes Synced once its thumbprints are taken out of the spec
    cause: >-
      One can be created with none. After an edit, customUpdateOpenIDConnectProvider in pkg/resource/open_id_connect_provider/hooks.go
      calls UpdateOpenIDConnectProviderThumbprint without the list, which the SDK refuses to send. Every reconcile then fails before it gets to the other fields.
    specs:
      - {id: open-id-connect-provider/thumbprints/unset, fails: not-synced, cause: {}, since: 2}
      # AWS fills a thumbprint in, and moto does not.
      - {id: feature/adopt-barest-open-id-connect-provider, fails: not-synced, cause: {}, standIn: store, since: 2}

  - title: an OIDC provider, a policy or a service-linked role whose status is lost is never found again, and leaks
    cause: >-
      Each is looked up only by an ARN or a name in its status. Without it, after a restore or a lost reply, the controller
      calls the creation again. When AWS answers EntityAlreadyExists, the runtime's createResource drops the finalizer.
    specs:
      - {id: feature/restored-open-id-connect-provider, fails: leaked, cause: {refusals: [{action: CreateOpenIDConnectProvider, code: EntityAlreadyExists}]}}
      - {id: feature/restored-policy, fails: leaked, cause: {refusals: [{action: CreatePolicy, code: EntityAlreadyExists}]}}
      - {id: feature/restored-service-linked-role, fails: leaked, cause: {refusals: [{action: CreateServiceLinkedRole, code: EntityAlreadyExists}]}}
      - {id: feature/restored-service-linked-role, fails: leaked, cause: {refusals: [{action: CreateServiceLinkedRole, code: InvalidInput}]}}
      - {id: feature/lost-create-open-id-connect-provider, fails: not-synced, cause: {fault: {kind: reply lost, action: CreateOpenIDConnectProvider}, refusals: [{action: CreateOpenIDConnectProvider, code: EntityAlreadyExists}]}}
      - {id: feature/lost-create-policy, fails: not-synced, cause: {fault: {kind: reply lost, action: CreatePolicy}, refusals: [{action: CreatePolicy, code: EntityAlreadyExists}]}}
      - {id: feature/lost-create-service-linked-role, fails: not-synced, cause: {fault: {kind: reply lost, action: CreateServiceLinkedRole}, refusals: [{action: CreateServiceLinkedRole, code: EntityAlreadyExists}]}}
      - {id: feature/lost-create-service-linked-role, fails: not-synced, cause: {fault: {kind: reply lost, action: CreateServiceLinkedRole}, refusals: [{action: CreateServiceLinkedRole, code: InvalidInput}]}}

  - title: an OIDC provider that is adopted with its URL in the spec is overwritten
    cause: >-
      sdkFind in pkg/resource/open_id_connect_provider/sdk.go copies AWS's URL, which lacks https://, into the immutable
      spec.url. The API server rejects that patch after the resource was marked as adopted, so the next reconcile pushes the old spec.
    specs:
      - {id: feature/adopt-over-spec-open-id-connect-provider, fails: wrote, cause: {calls: [UpdateOpenIDConnectProviderThumbprint]}}

  - title: a service-linked role cannot be adopted without a spec
    cause: >-
      newDescribeRequestPayload in pkg/resource/service_linked_role/hooks.go does not take the role's name from
      status.roleName, where adoption puts it, unless the spec names a service. GetRole then has no name, and is never sent.
    specs:
      - {id: feature/adopt-service-linked-role, fails: not-synced, cause: {}}

  - title: a user's tags are read in an endless loop if AWS lists them in pages
    cause: >-
      getTags in pkg/resource/user/hooks.go goes on while the reply is truncated, and never passes its Marker on.
    specs:
      - {id: user/tags/paged, fails: retried, cause: {calls: [ListUserTags], leaves: [spec.tags]}, since: 2}

  - title: a group, an instance profile or a service-linked role with a value that AWS refuses as invalid is tried for ever
    cause: >-
      generator.yaml does not have ValidationError among the terminal codes of these kinds, and their operations have no error of
      their own for an invalid value.
    specs:
      - {id: feature/bad-value-group, fails: retried, cause: {calls: [CreateGroup]}, since: 2}
      - {id: feature/bad-value-instance-profile, fails: retried, cause: {calls: [AddRoleToInstanceProfile]}, since: 2}
      - {id: feature/bad-value-service-linked-role, fails: retried, cause: {calls: [UpdateRole]}, since: 2}
