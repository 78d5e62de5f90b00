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
  live-listener:
    like: listener
    spec:
      defaultActions:
        - type: forward
          targetGroupRef: {from: {name: "${live-green.name}"}}
