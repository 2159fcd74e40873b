version: "2"

run:
  # make lint gives each checkout its own cache, so none need wait for the machine-wide lock.
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - rowserrcheck
    - testifylint
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        public-api:
          # pkg/ imports the top-level internal/, so the rule covers that too.
          files: ["${base-path}/pkg/**", "${base-path}/internal/**"]
          deny:
            - pkg: github.com/hookferry/hookferry/services
              desc: pkg/ is the public API and must not depend on the services
        services:
          # Only the binary and the end-to-end tests put services together.
          files: ["${base-path}/services/**", "!${base-path}/services/cmd/**", "!${base-path}/services/e2e/**"]
          # Any service is denied, so a new one needs no entry here.
          list-mode: lax
          allow:
            - github.com/hookferry/hookferry/services/internal
          deny:
            - pkg: github.com/hookferry/hookferry/services
              desc: services never import each other; move what they share to services/internal
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Generated code is checked by regenerating it.
    generated: strict
    presets:
      # Nothing can be done about a failed Close of a reader or a failed print to a terminal.
      - std-error-handling
    rules:
      # A service's external test package has to import the service itself.
      - path: ^services/[^/]+/[^/]+_test\.go$
        linters: [depguard]
        text: services never import each other

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/hookferry/hookferry]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
