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
        # The layers of services/internal, from the bottom. docs/architecture.md describes them. Tests may import upwards.
        domain:
          files: ["${base-path}/services/internal/domain/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hookferry/hookferry/services/internal/domain
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal, desc: "the rules import no other layer"}
            - {pkg: github.com/twmb/franz-go, desc: &noclient "the rules import no Kafka, Redis or SQL client"}
            - {pkg: github.com/redis, desc: *noclient}
            - {pkg: github.com/jackc, desc: *noclient}
            - {pkg: modernc.org/sqlite, desc: *noclient}
            - {pkg: database/sql, desc: *noclient}
        platform:
          files: ["${base-path}/services/internal/platform/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hookferry/hookferry/services/internal/domain
            - github.com/hookferry/hookferry/services/internal/platform
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal, desc: "platform imports only domain"}
        kafka:
          files: ["${base-path}/services/internal/kafka/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hookferry/hookferry/services/internal/domain
            - github.com/hookferry/hookferry/services/internal/platform
            - github.com/hookferry/hookferry/services/internal/kafka
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal, desc: "kafka imports only platform and domain"}
        ingest:
          files: ["${base-path}/services/internal/ingest/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hookferry/hookferry/services/internal/domain
            - github.com/hookferry/hookferry/services/internal/platform
            - github.com/hookferry/hookferry/services/internal/kafka
            - github.com/hookferry/hookferry/services/internal/ingest
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal, desc: "an adapter imports only kafka, platform and domain"}
        outbound:
          files: ["${base-path}/services/internal/outbound/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hookferry/hookferry/services/internal/domain
            - github.com/hookferry/hookferry/services/internal/platform
            - github.com/hookferry/hookferry/services/internal/kafka
            - github.com/hookferry/hookferry/services/internal/outbound
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal, desc: "an adapter imports only kafka, platform and domain"}
        storage:
          files: ["${base-path}/services/internal/storage/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hookferry/hookferry/services/internal/domain
            - github.com/hookferry/hookferry/services/internal/platform
            - github.com/hookferry/hookferry/services/internal/kafka
            - github.com/hookferry/hookferry/services/internal/storage
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal, desc: "an adapter imports only kafka, platform and domain"}
        control:
          files: ["${base-path}/services/internal/control/**", "${base-path}/services/internal/config/**", "!$test"]
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal/jobs, desc: &down "imports point down"}
            - {pkg: github.com/hookferry/hookferry/services/internal/cli, desc: *down}
            - {pkg: github.com/hookferry/hookferry/services/internal/web, desc: *down}
        jobs:
          files: ["${base-path}/services/internal/jobs/**", "${base-path}/services/internal/web/**", "!$test"]
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal/cli, desc: *down}
        delivery-log:
          files: ["${base-path}/services/**", "!${base-path}/services/internal/storage/store/**"]
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal/storage/deliverylog/sqllog, desc: &engine "use deliverylog.Log, so that the engine can be replaced"}
            - {pkg: github.com/hookferry/hookferry/services/internal/storage/deliverylog/chlog, desc: *engine}
        destinations:
          files: ["${base-path}/services/sender/**", "${base-path}/services/internal/control/**", "${base-path}/services/internal/jobs/**", "!$test"]
          deny:
            - {pkg: github.com/hookferry/hookferry/services/internal/outbound/webhook, desc: "use outbound.Destination, so that other kinds can be added"}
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
