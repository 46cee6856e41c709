version: "2"
run:
  build-tags: [nodynamic]
linters:
  enable:
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        only-the-window-uses-fyne:
          files: ["$all", "!**/ui/**"]
          deny: [{pkg: fyne.io, desc: only ui imports Fyne}]
        the-editor-needs-no-window:
          files: ["**/ui/editor/**"]
          deny: [{pkg: fyne.io, desc: the editor is tested without a window}]
        only-storage-has-sql:
          files: ["$all", "!**/storage/**"]
          deny: [{pkg: database/sql, desc: only storage has SQL}]
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    staticcheck:
      checks: [all, -QF1005, -QF1008] # naming an embedded field can be the clearer way
    gocognit:
      min-complexity: 30
  exclusions:
    rules:
      - linters: [errcheck]
        source: "^\\s*defer .*\\.(Close|Destroy|Remove|RemoveAll)\\("
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
