formatVersion: 1
controller: github.com/aws-controllers-k8s/elbv2-controller@v1.11.0
defects: []
