# Shared by all scenarios, users' too. Each is created when first needed, and never changed.
# Those named a-… or an-… are only models, for `like`.
formatVersion: 1
service: elbv2

# What the CRDs do not say.
kinds:
  Listener:
    example: listener/weights
    unique: port
    immutable: [loadBalancerARN, loadBalancerRef]
  LoadBalancer:
    example: load-balancer/security-groups
    immutable: [customerOwnedIPv4Pool, name, scheme, type]
  Rule:
    example: rule/actions
    unique: priority
    immutable: [listenerARN, listenerRef]
  TargetGroup:
    example: target-group/health-check-path
    immutable: [ipAddressType, name, port, protocol, protocolVersion, targetType, vpcID, vpcRef]

fixtures:
  balancer:
    kind: LoadBalancer
    spec:
      name: ${name}
      type: application
      scheme: internal
      subnets: ["${network.subnet1}", "${network.subnet2}"]
      securityGroups: ["${network.securityGroup1}"]
  network-balancer:
    like: balancer
    spec: {type: network}

  blue:
    kind: TargetGroup
    spec:
      name: ${name}
      protocol: HTTP
      port: 8080
      targetType: ip
      vpcID: ${network.vpc}
  green:
    like: blue
  tcp-group:
    like: blue
    spec: {protocol: TCP}

  listener:
    kind: Listener
    spec:
      loadBalancerARN: ${balancer.arn}
      protocol: HTTP
      port: ${port}
      defaultActions:
        - type: fixed-response
          fixedResponseConfig: {statusCode: "404", contentType: text/plain}

  an-https-listener:
    like: listener
    spec:
      protocol: HTTPS
      certificates: [{certificateARN: "${network.certificate1}"}]
      sslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
  a-tcp-listener:
    kind: Listener
    spec:
      loadBalancerRef: {from: {name: "${network-balancer.name}"}}
      protocol: TCP
      port: ${port}
      defaultActions:
        - type: forward
          targetGroupRef: {from: {name: "${tcp-group.name}"}}
  a-rule:
    kind: Rule
    spec:
      listenerARN: ${listener.arn}
      priority: ${priority}
      conditions:
        - field: path-pattern
          pathPatternConfig: {values: [/declared]}
      actions:
        - type: fixed-response
          fixedResponseConfig: {statusCode: "200", contentType: text/plain}
