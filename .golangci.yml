version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, revive, rowserrcheck, sqlclosecheck, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo's instructions read like assembly only when imported with a dot.
      - path: gen/
        text: dot.imports
  settings:
    misspell:
      ignore-rules: [cancelled]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/flopdeck/flopdeck]
