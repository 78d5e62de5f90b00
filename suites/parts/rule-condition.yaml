formatVersion: 1
service: elbv2
name: parts/rule-condition
resource:
  kind: Rule
  spec:
    listenerARN: ${live-listener.arn}
    priority: ${priority}
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: ["/${name}"]}
    actions:
      - type: forward
        targetGroupARN: ${live-blue.arn}
field: spec.conditions
needs: [live-green]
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
