formatVersion: 1
controller: github.com/aws-controllers-k8s/ec2-controller@v1.25.1
defects:
  - title: a VPC whose id is lost is created again, and the first one leaks
    cause: >-
      sdkFind in pkg/resource/vpc/sdk.go looks a VPC up only by the id in its status. Without it, after a restore or a
      lost reply, the controller calls CreateVpc again, which has no idempotency token.
    specs:
      - {id: feature/restored-vpc, fails: duplicated}
      - {id: feature/lost-create-vpc, fails: duplicated}
