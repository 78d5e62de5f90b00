formatVersion: 1
service: elbv2
name: parts/rule-priority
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
field: spec.priority
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Priority
declared: ${priority}
drift:
  call: SetRulePriorities
  input: {RulePriorities: [{RuleArn: "${self.arn}", Priority: "${priority2}"}]}
