formatVersion: 1
service: elbv2
variables:                      # for $VARIABLES in manifests
  VPC_ID: ${network.vpc}
values:                         # to declare, to drift to and, optionally, to edit to
  Listener.sslPolicy: [ELBSecurityPolicy-TLS13-1-2-2021-06, ELBSecurityPolicy-TLS13-1-3-2021-06]
skip:                           # with the reason, for the report
  Listener.protocol: needs a certificate in the same edit
