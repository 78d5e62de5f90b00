version: "2"
run:
  build-tags: [kind, moto, browser, long]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - ginkgolinter
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    rules:
      # These are deprecated for other modules, which have the harness. The harness itself is built on them.
      - {linters: [staticcheck], text: "SA1019: .* Only the tester can make"}
formatters:
  enable: [gofmt]
