version: "3"

tasks:
  default:
    desc: List the tasks
    cmd: task --list

  build:
    desc: Build the static binary ./flopdeck
    cmd: CGO_ENABLED=0 go build -trimpath -o flopdeck .

  release:
    desc: Build the archives and the .debs of all platforms in dist/, with goreleaser 2
    preconditions:
      - { sh: command -v goreleaser, msg: "goreleaser is not on the PATH; see docs/install.md" }
    cmds:
      # What was prebuilt never outlives the task, so no later build can embed it stale.
      - defer: rm -rf .release
      - rm -rf .release dist && mkdir -p .release/share/completions
      - CGO_ENABLED=0 go build -trimpath -ldflags=-s -buildvcs=true -o .release/ . ./backend/release
      - .release/release version
      - .release/release prebuild
      - .release/release notices > .release/share/THIRD-PARTY-NOTICES.txt
      - .release/flopdeck manual > .release/share/flopdeck.1
      - gzip -9n < .release/share/flopdeck.1 > .release/flopdeck.1.gz
      - for: [bash, zsh, fish]
        cmd: .release/flopdeck completion {{.ITEM}} > .release/share/completions/flopdeck.{{.ITEM}}
      - VERSION=$(.release/release version) goreleaser release --snapshot
      - mkdir dist && cd .release/packed && mv *.tar.gz *.zip *.deb SHA256SUMS ../../dist

  notices:
    desc: Print the licences of all that a release links, and fail if one may not go with Apache-2.0
    silent: true
    cmd: go run ./backend/release notices

  test:
    desc: Run all tests
    cmd: go test ./...

  race:
    desc: Run the tests of the concurrent packages under the race detector
    vars:
      # SQLite and the NATS server are most of the time to compile.
      TEST: >-
        CGO_ENABLED=1 go test -race -short -vet=off
        -gcflags='modernc.org/...=-race=false -N -l' -gcflags='github.com/nats-io/nats-server/...=-N -l'
    cmds:
      - >-
        {{.TEST}} ./backend/internal/classroom ./backend/internal/runner ./backend/internal/server ./backend/internal/site ./backend/internal/store ./backend/internal/wasm
        ./ranks/internal/comm/... ./ranks/internal/profile/... ./ranks/internal/tracer ./ranks/internal/transport/...
      - "{{.TEST}} -run 'Thread|Crew' ./ranks/internal/team ./ranks/internal/blas ./ranks/internal/lu ./ranks/internal/suites"

  arm64:
    desc: Run the tests of the kernels, the algorithms and the verifiers on an emulated arm64 CPU
    dir: ranks/internal
    env: { GOOS: linux, GOARCH: arm64, CGO_ENABLED: "0" }
    cmds:
      # A Cortex-A53 refuses all that is newer than ARMv8.0. The tests left out are slow when emulated.
      - >-
        go test -short -vet=off -exec 'qemu-aarch64 -cpu cortex-a53' -skip 'TestWidePanels|Search|Trials|Tuning'
        ./kernel ./blas ./fft ./lu ./suites ./bench/...
      # Some servers have pages of 64 KiB.
      - go test -short -vet=off -exec 'qemu-aarch64 -cpu cortex-a53 -p 65536' -run 'TestEveryLengthArrivesIntact/shm' ./comm

  lint:
    desc: Lint all code, and type-check what differs on other platforms
    cmds:
      - golangci-lint run --build-tags trial ./...
      - cd ranks/gen && golangci-lint run ./...
      - go vet -tags trial ./...
      - GOARCH=arm64 golangci-lint run ./ranks/internal/kernel/...
      - GOARCH=arm64 go vet ./ranks/internal/kernel/...
      - go vet -tags purego ./ranks/internal/kernel/...
      - GOOS=js GOARCH=wasm go vet ./frontend/... ./shared/... ./ranks ./ranks/internal/student/...
      - GOOS=darwin GOARCH=arm64 go build ./ranks/internal/host ./ranks/internal/kernel ./ranks/internal/transport/tcp
      - GOOS=windows go vet ./ranks

  generate:
    desc: Write the x86-64 and arm64 kernels again
    dir: ranks/gen
    cmds:
      - go run . -pkg kernel -out ../internal/kernel/generated_amd64.s -stubs ../internal/kernel/generated_amd64.go
      - go run ./arm64 -out ../internal/kernel/generated_arm64

  bench:
    desc: Run the Go benchmarks of the kernels and the transports
    cmd: go test -p 1 -run '^$' -bench . ./ranks/...

  trial:check:
    desc: As root on a quiet machine, have check find a slow host and a slow link among eight hosts, and nothing in HEALTHY runs (default 10)
    cmd: go test -tags trial -count 1 -timeout 30m -v -run '^TestTrialCheck' ./backend/e2e -healthy {{.HEALTHY | default "10"}}

  trial:room:
    desc: Run rooms of 30, 61 and 64 ranks without browsers, at the real sizes and limits
    cmd: go test -tags trial -count 1 -v -run '^TestTrial' ./backend/internal/classroom

  trial:faults:
    desc: As root on a quiet machine, hold the ends of runs with killed and frozen ranks and cut links to their promised times
    cmd: go test -tags trial -count 1 -v -parallel 1 -run '^TestClusterFaults' ./backend/e2e

  trial:predict:
    desc: On a quiet machine, hold the predictions of broadcast and SUMMA to 25% on 2, 4 and 8 ranks under an emulated link
    cmd: go test -tags trial -count 1 -v -run '^TestTrialPredict$' ./backend/e2e

  trial:lessons:
    desc: On a quiet machine, run every built-in lesson to its answer within 30 s
    cmd: go test -tags trial -count 1 -v -run '^TestTrialLessons' ./backend/e2e

  trial:scale:
    desc: As root on a quiet machine, measure start-up, memory and control traffic from 8 to 128 ranks, and run HPCC on 128
    cmd: go test -tags trial -count 1 -v -run '^TestTrial(Scale|128)' ./backend/e2e

  trial:trace:
    desc: On a quiet machine, measure what a trace costs HPL, and the frames of a timeline of 64 ranks and a million events in Chromium
    cmd: go test -tags trial -count 1 -v -run '^TestTrialTrace' ./backend/e2e

  trial:docs:
    desc: Run the commands that the docs show at their full sizes
    cmd: go test -tags trial -count 1 -timeout 60m -v -run '^TestTrialDocs' ./backend/e2e

  trial:install:
    desc: As root on a quiet machine, release the last commit, and run and serve from the archives, the .deb and go install
    cmd: go test -tags trial -count 1 -timeout 60m -v -run '^TestTrialInstall$' ./backend/e2e {{.CLI_ARGS}}

  soak:
    desc: Send RUNS (default 200) mixed runs through one server amid cancels, killed ranks, viewers and kill -9, and look for losses and leaks
    cmd: go test -tags trial -count 1 -timeout 60m -v -run '^TestSoak' ./backend/e2e -runs {{.RUNS | default "200"}}

  fuzz:
    desc: Run each fuzz target for TIME (default 30s), and name those that failed at the end
    silent: true
    # Unbounded, the shrinking of each new long report takes nearly all of the time.
    cmd: |
      failed=
      for package in $(go list -f '{{`{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}`}}' ./...); do
        for target in $(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*/\1/p' "$package"/*_test.go); do
          echo "$target in $package"
          go test -run '^$' -fuzz "^$target\$" -fuzztime {{.TIME | default "30s"}} -fuzzminimizetime 20x "$package" || failed="$failed $target"
        done
      done
      [ -z "$failed" ] || { echo "Failed:$failed"; exit 1; }
