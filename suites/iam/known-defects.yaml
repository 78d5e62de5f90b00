formatVersion: 1
controller: github.com/aws-controllers-k8s/iam-controller@v1.12.0
defects:
  - title: policies, inline policies and an instance profile's role are never applied if they are ignored from the start
    cause: >-
      No create call takes them, so sdkCreate in pkg/resource/{group,role,user,instance_profile}/sdk.go only marks the
      resource as not synced, and leaves them to the update of the next reconcile. The runtime's applyIgnoredFields
      has by then replaced the declared value with AWS's empty one, so there is no delta, and none of
      syncManagedPolicies, syncInlinePolicies and syncRole is called.
    specs:
      - {id: group/policies/applied, fails: not-applied, match: with the annotation}
      - {id: group/inline-policies/applied, fails: not-applied, match: with the annotation}
      - {id: instance-profile/role/applied, fails: not-applied, match: with the annotation}
      - {id: role/inline-policies/applied, fails: not-applied, match: with the annotation}
      - {id: role/policies/applied, fails: not-applied, match: with the annotation}
      - {id: user/inline-policies/applied, fails: not-applied, match: with the annotation}
      - {id: user/policies/applied, fails: not-applied, match: with the annotation}

  - title: a new name for a group, a user or an instance profile makes a second one, and leaves the first in AWS
    cause: >-
      generator.yaml marks the name as immutable only for Policy and Role. sdkFind looks the other three up by spec.name,
      finds nothing under the new one, and the runtime creates it. The first keeps its policies, and nothing ever deletes it.
    specs:
      - {id: group/name/edited, fails: not-deleted, match: CreateGroup}
      - {id: instance-profile/name/edited, fails: not-deleted, match: CreateInstanceProfile}
      - {id: user/name/edited, fails: not-deleted, match: CreateUser}

  - title: an edit of a policy's description or path is dropped, and the policy stays Synced
    cause: >-
      IAM cannot change either, and the CRD does not mark them as immutable. customUpdatePolicy in
      pkg/resource/policy/hooks.go acts only on Spec.Tags and Spec.PolicyDocument, and then sets Synced whatever the delta.
    specs:
      - {id: policy/description/edited, fails: edit-not-pushed, match: made no write}
      - {id: policy/path/edited, fails: edit-not-pushed, match: made no write}

  - title: after an edit of a role's path, every reconcile calls UpdateRole in vain
    cause: >-
      IAM cannot change the path, and the CRD does not mark it as immutable. sdkUpdate in pkg/resource/role/sdk.go answers
      any delta that it has no hook for with UpdateRole, which takes only the description and the session's duration.
    specs:
      - {id: role/path/edited, fails: edit-not-pushed, match: UpdateRole}
