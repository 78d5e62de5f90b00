formatVersion: 1
service: elbv2
name: rule/transforms
resource:
  like: a-rule
  spec:
    actions:
      - type: forward
        targetGroupARN: ${blue.arn}
    transforms:
      - type: url-rewrite
        urlRewriteConfig: {rewrites: [{regex: ^/declared, replace: /declared-path}]}
field: spec.transforms
observe:
  call: DescribeRules
  input: {RuleArns: ["${self.arn}"]}
  query: Rules[0].Transforms[0].UrlRewriteConfig.Rewrites[0].Replace
declared: /declared-path
drift:
  call: ModifyRule
  input:
    RuleArn: ${self.arn}
    Transforms:
      - Type: url-rewrite
        UrlRewriteConfig: {Rewrites: [{Regex: ^/declared, Replace: /drifted-path}]}
edit:
  spec:
    transforms:
      - type: url-rewrite
        urlRewriteConfig: {rewrites: [{regex: ^/declared, replace: /edited-path}]}
  expect: /edited-path
unrelatedEdit:
  spec:
    conditions:
      - field: path-pattern
        pathPatternConfig: {values: [/edited]}
  observe:
    call: DescribeRules
    input: {RuleArns: ["${self.arn}"]}
    query: Rules[0].Conditions[0].PathPatternConfig.Values
  expect: [/edited]
edits:
  spec.transforms.urlRewriteConfig.rewrites.regex: [^/other]
  host-header: {spec: {transforms: [{type: host-header-rewrite, hostHeaderRewriteConfig: {rewrites: [{regex: ^one, replace: two}]}}]}}
  spec.transforms.hostHeaderRewriteConfig.rewrites.replace: [three]
