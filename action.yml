name: vetgate
description: Vet MCP servers, skills, plugins and client configs, and write SARIF for code scanning.
branding:
  icon: shield
  color: green

inputs:
  paths:
    description: What to scan, one path a line, from the root of the workspace.
    default: .
  each:
    description: true gives one verdict for each bundle found under the paths.
    default: "false"
  resolve:
    description: true, with each, also fetches and vets the entries that a marketplace file lists elsewhere.
    default: "false"
  changed-only:
    description: true, with each, limits the verdict, the summary and the comment to the bundles that a pull request changes.
    default: "false"
  comment:
    description: true posts the summary on the pull request, and updates it on each push. It needs the permission pull-requests write.
    default: "false"
  exclude:
    description: Files to leave out, one glob a line.
    default: ""
  fail-on:
    description: The mildest verdict that fails the step, review or do-not-install.
    default: review
  policy:
    description: The policy file. On a pull request it is read from the base commit.
    default: ""
  baseline:
    description: An earlier JSON report, whose findings are hidden. On a pull request it is read from the base commit.
    default: ""
  sarif-file:
    description: Where to write the SARIF. By default it is outside the workspace.
    default: ""
  token:
    description: Fetches the base commit of a pull request, if the checkout lacks it, and posts the comment.
    default: ${{ github.token }}

outputs:
  verdict:
    description: The worst verdict, VETTED, REVIEW or DO-NOT-INSTALL. Empty if the scan did not finish.
    value: ${{ steps.scan.outputs.verdict }}
  sarif-file:
    description: The path of the SARIF, also when the verdict fails the step. Empty if the scan did not finish.
    value: ${{ steps.scan.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        # The cache key could only come from files in the workspace, which is the target.
        cache: false

    - name: Build vetgate
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "1"
        GOWORK: "off"
      run: go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/vetgate-bin/" ./cmd/vetgate

    - name: Scan
      id: scan
      shell: bash
      env:
        VETGATE: ${{ runner.temp }}/vetgate-bin/vetgate
        BASE_COMMIT: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_EACH: ${{ inputs.each }}
        INPUT_RESOLVE: ${{ inputs.resolve }}
        INPUT_CHANGED_ONLY: ${{ inputs.changed-only }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/scan.sh"
