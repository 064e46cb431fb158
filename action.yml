name: mlmistakes-lint
description: Fail the job on data leakage and other silent ML mistakes in scripts and notebooks.

inputs:
  paths:
    description: The files and folders to check, one a line.
    default: .
  args:
    description: More options for `check`, separated by white space. Quotes and wildcards are not expanded.
    default: ""
  sarif-file:
    description: Also write SARIF to this file, whether the check passes or not.
    default: ""
  extras:
    description: Optional parts to install, such as `data` for `--read-data`.
    default: ""
  python-version:
    description: The Python that runs the linter. It need not be the project's.
    default: "3.13"

runs:
  using: composite
  # Inputs reach the shell only as environment variables, so none is ever read as a command.
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install mlmistakes-lint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
      run: |
        # The job's environment is left alone, so nothing tells this Python where its libpython is. It looks
        # in the tool cache of a hosted runner, which is elsewhere in containers and on self-hosted ones.
        libraries="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export LD_LIBRARY_PATH="$libraries"
        environment="$RUNNER_TEMP/mlmistakes-lint"
        "$PYTHON" -m venv "$environment"
        if [[ $RUNNER_OS == Windows ]]; then bin="$environment/Scripts"; else bin="$environment/bin"; fi
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"
        echo "linter=$bin/mlmistakes-lint" >> "$GITHUB_OUTPUT"
        echo "libraries=$libraries" >> "$GITHUB_OUTPUT"

    - id: check
      name: Run mlmistakes-lint
      shell: bash
      env:
        LINTER: ${{ steps.install.outputs.linter }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -ra arguments <<< "${ARGS//$'\n'/ }"
        arguments+=(--)
        while IFS= read -r path; do
          if [[ -n $path ]]; then arguments+=("$path"); fi
        done <<< "$PATHS"

        status=0
        if [[ -n $SARIF_FILE ]]; then
          "$LINTER" check --format sarif --output "$SARIF_FILE" "${arguments[@]}" || status=$?
        fi
        "$LINTER" check --format github "${arguments[@]}" || status=$?
        exit "$status"
