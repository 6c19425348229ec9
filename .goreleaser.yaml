# CONTRIBUTING.md says how to release.
version: 2
project_name: countersign
builds:
  - main: ./cmd/countersign
    env: [CGO_ENABLED=0]
    # Go stamps the tag into the binary, and `countersign version` prints it.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - files: [README.md, CONTRIBUTING.md, LICENSE, docs, deploy, skills/*/SKILL.md]
    wrap_in_directory: true
    format_overrides:
      - {goos: windows, formats: [zip]}
checksum:
  name_template: checksums.txt
