formatVersion: 1
service: elbv2
name: parts/rule-priority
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
field: spec.priority
needs: [live-green]
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Priority
declared: ${priority}
drift:
  call: SetRulePriorities
  input: {RulePriorities: [{RuleArn: "${self.arn}", Priority: "${priority2}"}]}
