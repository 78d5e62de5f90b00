formatVersion: 1
controller: github.com/aws-controllers-k8s/iam-controller@v1.12.0
defects:
  - title: a group's policies and an instance profile's role are never attached if they are ignored from the start
    cause: >-
      CreateGroup and CreateInstanceProfile take neither, so sdkCreate in pkg/resource/{group,instance_profile}/sdk.go
      only marks the resource as not synced, and leaves them to the update of the next reconcile. The runtime's
      applyIgnoredFields has by then replaced the declared value with AWS's empty one, so there is no delta, and
      neither syncManagedPolicies nor syncRole is called.
    specs:
      - {id: group/policies/applied, fails: not-applied, match: with the annotation}
      - {id: instance-profile/role/applied, fails: not-applied, match: with the annotation}
