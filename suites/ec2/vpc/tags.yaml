# A tag of the VPC gets another value.
formatVersion: 1
service: ec2
name: vpc/tags
resource:
  kind: VPC
  spec:
    cidrBlocks: [10.0.0.0/16]
    tags: [{key: team, value: declared}]
field: spec.tags
observe:
  call: DescribeVpcs
  input: {VpcIds: ["${self.status.vpcID}"]}
  query: Vpcs[?VpcId=='${self.status.vpcID}'].Tags[] | [?Key=='team'].Value
declared: [declared]
drift:
  call: CreateTags
  input:
    Resources: ["${self.status.vpcID}"]
    Tags: [{Key: team, Value: drifted}]
edit:
  spec:
    tags: [{key: team, value: edited}]
  expect: [edited]
unrelatedEdit:
  spec: {enableDNSHostnames: true}
  observe:
    call: DescribeVpcAttribute
    input: {VpcId: "${self.status.vpcID}", Attribute: enableDnsHostnames}
    query: EnableDnsHostnames.Value
  expect: true
