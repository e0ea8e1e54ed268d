version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocritic, lll, misspell, nilerr, revive, unconvert, unparam]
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
        # Within core, a package may import only those before it: each rule lists the ones that come first.
        jobs:
          files: ["${base-path}/core/*/**", "!${base-path}/core/demo/**"]
          deny: [{pkg: memtend/core$, desc: a job names its dependencies and never sees the Curator}]
        pure:
          files: ["${base-path}/core/{memory,marks,audit,bundle}/**", "!$test"]
          deny: [{pkg: os, desc: these packages do no I/O}, {pkg: memtend/core/home, desc: these packages do no I/O}]
        before-home:
          files: ["${base-path}/core/{memory}/**"]
          deny: [{pkg: memtend/core/home}]
        before-secret:
          files: ["${base-path}/core/{memory,home}/**"]
          deny: [{pkg: memtend/core/secret}]
        before-markdown:
          files: ["${base-path}/core/{memory,home,secret}/**"]
          deny: [{pkg: memtend/core/markdown}]
        before-change:
          files: ["${base-path}/core/{memory,home,secret,markdown}/**"]
          deny: [{pkg: memtend/core/change}]
        before-source:
          files: ["${base-path}/core/{memory,home,secret,markdown,change}/**"]
          deny: [{pkg: memtend/core/source}]
        before-archive:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source}/**"]
          deny: [{pkg: memtend/core/archive}]
        before-snapshot:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive}/**"]
          deny: [{pkg: memtend/core/snapshot}]
        before-marks:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot}/**"]
          deny: [{pkg: memtend/core/marks}]
        before-catalog:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks}/**"]
          deny: [{pkg: memtend/core/catalog}]
        before-recall:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog}/**"]
          deny: [{pkg: memtend/core/recall}]
        before-deep:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog,recall}/**"]
          deny: [{pkg: memtend/core/deep}]
        before-check:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog,recall,deep}/**"]
          deny: [{pkg: memtend/core/check}]
        before-purge:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog,recall,deep,check}/**"]
          deny: [{pkg: memtend/core/purge}]
        before-edit:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog,recall,deep,check,purge}/**"]
          deny: [{pkg: memtend/core/edit}]
        before-review:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog,recall,deep,check,purge,edit}/**"]
          deny: [{pkg: memtend/core/review}]
        before-exchange:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog,recall,deep,check,purge,edit,review}/**"]
          deny: [{pkg: memtend/core/exchange}]
        before-capture:
          files: ["${base-path}/core/{memory,home,secret,markdown,change,source,archive,snapshot,marks,catalog,recall,deep,check,purge,edit,review,exchange}/**"]
          deny: [{pkg: memtend/core/capture}]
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
    lll: {line-length: 120, tab-width: 4}
    staticcheck:
      # Errors may start with a name such as Claude Code.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '^(cmd/[a-z]+/main|config/environment)\.go$', linters: [forbidigo]}
      # A string with a line to itself stays whole, so that a search finds it. A struct tag cannot be broken.
      - {source: '^\s*("([^"\\]|\\.)*"|`[^`]*`)[ +,:.)}]*$| jsonschema:"', linters: [lll]}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [memtend]
