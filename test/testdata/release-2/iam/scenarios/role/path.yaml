formatVersion: 1
service: iam
name: role/path
resource:
  kind: Role
  spec:
    assumeRolePolicyDocument: |
      {
        "Version":"2012-10-17",
        "Statement": [{
          "Effect":"Allow",
          "Principal": {
            "Service": [
              "ec2.amazonaws.com"
            ]
          },
          "Action": ["sts:AssumeRole"]
        }]
      }
    name: ${name}
    path: /declared/
field: spec.path
editOnly:
  spec: {path: /drifted/}
