version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        # What reads and judges a target can neither run it nor call out.
        inert:
          files: ["**/scan/**", "**/rules/**", "**/fingerprints/**", "**/reporters/**"]
          deny:
            - {pkg: os/exec, desc: a scan never starts a program}
            - {pkg: net/http, desc: a scan never uses the network}
        # They are a library, which knows nothing of the command around it.
        standalone:
          files: ["**/scan/**", "**/rules/**", "**/fingerprints/**", "**/reporters/**", "!$test"]
          deny:
            - {pkg: github.com/vetgate/vetgate/internal, desc: tell the scan what it needs to know}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/vetgate]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
