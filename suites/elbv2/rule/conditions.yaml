formatVersion: 1
service: elbv2
name: rule/conditions
resource:
  like: a-rule
field: spec.conditions
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Conditions[0].PathPatternConfig.Values
declared: [/declared]
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Conditions:
      - Field: path-pattern
        PathPatternConfig: {Values: [/drifted]}
edit:
  spec:
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: [/edited]}
  expect: [/edited]
unrelatedEdit:
  spec:
    actions:
      - type: fixed-response
        fixedResponseConfig: {statusCode: "410", contentType: text/plain}
  observe:
    call: DescribeRules
    input: {RuleArns: ["${self.arn}"]}
    query: Rules[0].Actions[0].FixedResponseConfig.StatusCode
  expect: 410
edits:
  host-header: {spec: {conditions: [{field: host-header, hostHeaderConfig: {values: [one.example.com]}}]}}
  spec.conditions.hostHeaderConfig.values: [[two.example.com]]
  host-regex: {spec: {conditions: [{field: host-header, hostHeaderConfig: {regexValues: [^one]}}]}}
  http-header: {spec: {conditions: [{field: http-header, httpHeaderConfig: {httpHeaderName: X-Shop, values: [north]}}]}}
  spec.conditions.httpHeaderConfig.httpHeaderName: [X-Channel]
  spec.conditions.httpHeaderConfig.values: [[south]]
  header-regex: {spec: {conditions: [{field: http-header, httpHeaderConfig: {httpHeaderName: X-Shop, regexValues: [^north]}}]}}
  method: {spec: {conditions: [{field: http-request-method, httpRequestMethodConfig: {values: [PUT]}}]}}
  spec.conditions.httpRequestMethodConfig.values: [[POST]]
  path-regex: {spec: {conditions: [{field: path-pattern, pathPatternConfig: {regexValues: [^/one]}}]}}
  query-string: {spec: {conditions: [{field: query-string, queryStringConfig: {values: [{key: shop, value: north}]}}]}}
  spec.conditions.queryStringConfig.values.value: [south]
  source-ip: {spec: {conditions: [{field: source-ip, sourceIPConfig: {values: [192.0.2.0/24]}}]}}
  spec.conditions.sourceIPConfig.values: [[198.51.100.0/24]]
  plain-values: {spec: {conditions: [{field: path-pattern, values: [/one]}]}}
  plain-regex: {spec: {conditions: [{field: path-pattern, regexValues: [^/one]}]}}
  # AWS refuses these.
  "*/*set": false
  "*/emptied": false
