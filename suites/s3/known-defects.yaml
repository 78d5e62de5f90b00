formatVersion: 1
controller: github.com/aws-controllers-k8s/s3-controller@v1.16.0
defects:
  - title: a bucket's policy is never put if it is ignored from the start
    cause: >-
      CreateBucket takes no policy, so sdkCreate in pkg/resource/bucket/sdk.go asks for another reconcile, and leaves
      it to customUpdateBucket. The runtime's applyIgnoredFields has by then replaced the declared policy with AWS's
      absent one, so there is no delta, and syncPolicy is not called.
    specs:
      - {id: bucket/policy/applied, fails: not-applied, match: with the annotation}

  - title: an adopted resource that is not in AWS gets no status
    cause: >-
      Sync in the runtime's pkg/runtime/reconciler.go returns no resource with AdoptedResourceNotFound, and
      HandleReconcileError writes a status only if it has one. So the error reaches the log alone.
    specs:
      - {id: feature/adopt-missing-bucket, fails: unreported}
      - {id: feature/adopt-vanished-bucket, fails: falsely-synced}
