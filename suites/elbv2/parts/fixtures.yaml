# This folder holds resources for the specs written in Go. They are not in the matrix.
formatVersion: 1
service: elbv2
fixtures:
  live-blue:
    like: blue
    spec:
      targets: [{id: "${network.address1}", port: 8080}]
  live-green:
    like: blue
    spec:
      targets: [{id: "${network.address2}", port: 8080}]
  # Not `listener` itself, where a scenario's rule could catch the requests.
  live-listener:
    like: listener
