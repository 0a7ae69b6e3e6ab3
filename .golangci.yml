version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, forbidigo, gocritic, intrange, misspell, nilerr, revive, rowserrcheck, sqlclosecheck, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo's instructions read like assembly only when imported with a dot.
      - path: gen/
        text: dot.imports
      - path-except: internal/(bench|fft|profile|tracer)/
        linters: [forbidigo]
      - path: _test\.go
        linters: [forbidigo]
  settings:
    forbidigo:
      forbid:
        - { pattern: '^time\.(Now|Since|Until)$', msg: "measure with the package clock, as this one is coarse on Windows" }
    misspell:
      ignore-rules: [cancelled]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/flopdeck/flopdeck]
