version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, rowserrcheck, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: error-return
        - name: indent-error-flow
        - name: var-naming
    depguard:
      rules:
        json:
          files: ["**/internal/**", "!$test"]
          deny:
            - {pkg: encoding/json$, desc: "it accepts duplicate keys and rewrites content; use approval.Decode, approval.Encode or payload"}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/countersign/countersign]
run:
  allow-parallel-runners: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
