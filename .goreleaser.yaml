# The parsers are C, so each target needs a C compiler. Linux builds Linux and
# Windows, and macOS builds macOS. CONTRIBUTING.md has the steps.
version: 2
project_name: vetgate

before:
  hooks:
    - .ci/archive-files build

builds:
  - id: linux
    skip: '{{ ne .Runtime.Goos "linux" }}'
    main: ./cmd/vetgate
    targets: [linux_amd64, linux_arm64]
    # With these tags nothing asks glibc for a name, which a static binary cannot do.
    tags: [netgo, osusergo]
    env:
      - CGO_ENABLED=1
      - CC={{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-gnu-gcc
    flags: [-trimpath]
    ldflags:
      - &stamp -s -w -X github.com/vetgate/vetgate/internal/cli.Version={{ .Version }}
      - -linkmode external -extldflags -static
    mod_timestamp: &commit-time "{{ .CommitTimestamp }}"

  - id: windows
    skip: '{{ ne .Runtime.Goos "linux" }}'
    main: ./cmd/vetgate
    targets: [windows_amd64]
    env: [CGO_ENABLED=1, CC=x86_64-w64-mingw32-gcc]
    flags: [-trimpath]
    ldflags: [*stamp]
    mod_timestamp: *commit-time

  - id: macos
    skip: '{{ ne .Runtime.Goos "darwin" }}'
    main: ./cmd/vetgate
    targets: [darwin_amd64, darwin_arm64]
    # Without a target, the C code would need the macOS that built it.
    env: [CGO_ENABLED=1, MACOSX_DEPLOYMENT_TARGET=12.0]
    flags: [-trimpath]
    ldflags: [*stamp]
    mod_timestamp: *commit-time

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - CHANGELOG*
      - CONTRIBUTING.md
      - docs
      - {src: build/THIRD-PARTY-LICENSES, strip_parent: true}
      - {src: build/completions/*, dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt
  # The release workflow puts the macOS runner's archives here.
  extra_files: &macos-archives
    - glob: build/macos/*.tar.gz

dockers:
  - goarch: amd64
    use: buildx
    image_templates: ["{{ .Env.IMAGE }}:{{ .Version }}-amd64"]
    build_flag_templates: [--platform=linux/amd64, --provenance=false]
    extra_files: &licenses [LICENSE, build/THIRD-PARTY-LICENSES]
  - goarch: arm64
    use: buildx
    image_templates: ["{{ .Env.IMAGE }}:{{ .Version }}-arm64"]
    build_flag_templates: [--platform=linux/arm64, --provenance=false]
    extra_files: *licenses

docker_manifests:
  - name_template: "{{ .Env.IMAGE }}:{{ .Version }}"
    image_templates: &images ["{{ .Env.IMAGE }}:{{ .Version }}-amd64", "{{ .Env.IMAGE }}:{{ .Version }}-arm64"]
  - name_template: "{{ .Env.IMAGE }}:latest"
    image_templates: *images
    # Not for a prerelease.
    skip_push: auto

env:
  - IMAGE=ghcr.io/{{ envOrDefault "GITHUB_REPOSITORY" "vetgate/vetgate" | tolower }}

release:
  draft: true
  prerelease: auto
  extra_files: *macos-archives

changelog:
  disable: true
