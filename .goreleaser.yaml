# Run this through "task release", which makes .release/ and sets VERSION.
version: 2
project_name: flopdeck
dist: .release/packed

# Every release is a snapshot to goreleaser, which otherwise wants a host to publish on.
snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - targets: [linux_amd64, linux_arm64, linux_riscv64, darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    tags: [release]
    ldflags: [-s -w]

archives:
  - wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: &root { owner: root, group: root }
    files:
      - { src: "{LICENSE,NOTICE,README.md}", info: *root }
      - { src: docs, info: *root }
      - { src: .release/share, dst: ., info: *root }

nfpms:
  - formats: [deb]
    file_name_template: "flopdeck_{{ .Version }}_{{ .Arch }}"
    maintainer: The flopdeck authors
    section: science
    description: |-
      benchmark of a machine or a cluster, with a live dashboard
      flopdeck runs the HPC Challenge tests, a distributed matrix product and the
      message tests of the Intel MPI Benchmarks, checks every result, and shows
      the run live in a browser. It needs no MPI, BLAS or compiler.
    contents:
      - { src: NOTICE, dst: /usr/share/doc/flopdeck/copyright }
      - { src: README.md, dst: /usr/share/doc/flopdeck/ }
      - { src: docs, dst: /usr/share/doc/flopdeck/docs, type: tree }
      - { src: .release/share/THIRD-PARTY-NOTICES.txt, dst: /usr/share/doc/flopdeck/ }
      - { src: .release/flopdeck.1.gz, dst: /usr/share/man/man1/ }
      - { src: .release/share/completions/flopdeck.bash, dst: /usr/share/bash-completion/completions/flopdeck }
      - { src: .release/share/completions/flopdeck.zsh, dst: /usr/share/zsh/vendor-completions/_flopdeck }
      - { src: .release/share/completions/flopdeck.fish, dst: /usr/share/fish/vendor_completions.d/ }
      - { src: docs/deploy/*.service, dst: /lib/systemd/system/ }
      - { src: docs/deploy/sysusers.conf, dst: /usr/lib/sysusers.d/flopdeck.conf }
      - { src: backend/release/deb/lintian-overrides, dst: /usr/share/lintian/overrides/flopdeck }
    scripts:
      postinstall: backend/release/deb/postinst
      preremove: backend/release/deb/prerm
      postremove: backend/release/deb/postrm

checksum:
  name_template: SHA256SUMS
