version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    depguard:
      # Imports run one way: cmd → tui → core → search. config and assets are leaves.
      rules:
        tui:
          files: ["${base-path}/tui/**"]
          deny:
            - {pkg: memtend/cmd, desc: only cmd wires things together}
        core:
          files: ["${base-path}/core/**"]
          deny:
            - {pkg: memtend/cmd, desc: core knows no front end}
            - {pkg: memtend/tui, desc: core knows no front end}
            - {pkg: charm.land, desc: core has no terminal code}
        search:
          files: ["${base-path}/search/**"]
          deny:
            - {pkg: memtend/cmd, desc: search knows no front end}
            - {pkg: memtend/tui, desc: search knows no front end}
            - {pkg: memtend/core, desc: search knows documents and not entries}
            - {pkg: charm.land, desc: search has no terminal code}
        leaves:
          files: ["${base-path}/config/**", "${base-path}/assets/**"]
          deny:
            - {pkg: memtend/, desc: config and assets are leaves}
    forbidigo:
      forbid:
        - pattern: ^(os\.(UserHomeDir|UserConfigDir|UserCacheDir|Exit)|xdg\..*|config\.FromProcess)$
          msg: the home and environment are passed in, and only main exits
    gocritic:
      # strings.Contains("abc", c) asks whether c is one of a set, and is meant.
      disabled-checks: [argOrder]
    staticcheck:
      # Errors may start with a name such as Claude Code.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '^(cmd/[a-z]+/main|config/environment)\.go$', linters: [forbidigo]}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [memtend]
