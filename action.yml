name: wavegraph
description: Check that an Argo CD, Flux or Terraform repository would come up from nothing
branding:
  icon: git-merge
  color: blue

inputs:
  path:
    description: The directory to check.
    default: .
  since:
    description: >-
      Report only what is new since this revision. The default is a pull request's base;
      an empty value reports everything.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: The mildest outcome that fails the job.
    default: blocked
  deny:
    description: Rules that fail the job whatever their outcome, separated by spaces.
    default: ""
  roots:
    description: Entry points, one on each line. By default they are discovered.
    default: ""
  sarif-file:
    description: Where to write a SARIF report. By default none is written.
    default: ""
  binary:
    description: >-
      A wavegraph that is installed already. By default this action downloads that of its own release,
      or builds one if it is at no release.
    default: ""

runs:
  using: composite
  steps:
    - id: release
      if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-download"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}

    - id: source
      if: steps.release.outputs.installed == 'false'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* wavegraph-core wavegraph-cli -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      if: steps.release.outputs.installed == 'false'
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/wavegraph
        key: wavegraph-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    # Cargo and rustup obey files in the current directory, so it must not be the checked repository.
    - if: steps.release.outputs.installed == 'false' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        toolchain=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install --profile minimal --no-self-update "$toolchain"
        cargo "+$toolchain" install --locked --path wavegraph-cli --root "$RUNNER_TEMP/wavegraph"

    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        WAVEGRAPH: ${{ inputs.binary || format('{0}/wavegraph/bin/wavegraph', runner.temp) }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_DENY: ${{ inputs.deny }}
        INPUT_ROOTS: ${{ inputs.roots }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
