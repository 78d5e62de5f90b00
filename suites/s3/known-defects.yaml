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
