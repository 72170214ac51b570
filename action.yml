name: rlint
description: Installs a release of rlint, lints Terraform code, and shows each finding on its line.
branding:
  icon: check-circle
  color: purple

inputs:
  args:
    description: rlint's arguments, separated by spaces or line breaks. Quotes and globs are passed on as they are.
    default: .
  install-only:
    description: With `true`, rlint is only put on PATH for the later steps.
    default: "false"
  version:
    description: The release to install, such as 0.1.0. The default is the version of this action.
    default: ""
  sha256:
    description: The program's SHA-256 checksum. The default is the one in the release's checksums.txt.
    default: ""
  download-url:
    description: A folder with copies of a release's files, to use in place of the release on GitHub.
    default: ""

runs:
  using: composite
  # Inputs reach the scripts as variables, so the shell never reads them as code.
  steps:
    - name: Install rlint
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install"
    - name: Run rlint
      if: inputs.install-only != 'true'
      shell: bash
      env:
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/lint"
