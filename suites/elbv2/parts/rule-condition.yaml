formatVersion: 1
service: elbv2
name: parts/rule-condition
resource:
  kind: Rule
  spec:
    listenerRef: {from: {name: "${live-listener.name}"}}
    priority: ${priority}
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: ["/${name}"]}
    actions:
      - type: forward
        targetGroupRef: {from: {name: "${live-blue.name}"}}
needs: [live-green]
field: spec.conditions
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Conditions[0].PathPatternConfig.Values
declared: ["/${name}"]
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Conditions:
      - Field: path-pattern
        PathPatternConfig: {Values: [/elsewhere]}
