# One process gets all the changed files, so that each module is linted once. pre-commit passes no
# deleted file, so each hook always runs, and `--deleted` finds those.
- id: rlint
  name: rlint
  description: Lints the Terraform modules of the changed files. pre-commit builds rlint.
  entry: rlint --deleted
  language: rust
  # The `rust-version` of Cargo.toml, for which cargo chooses the dependencies.
  language_version: "1.95.0"
  files: \.(tf|tofu|tfvars)(\.json)?$|\.hcl$|\.(tflint|tftest|tofutest)\.json$|(^|/)rlint\.toml$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  always_run: true
  require_serial: true

- id: rlint-system
  name: rlint
  description: Lints the Terraform modules of the changed files with the rlint on PATH.
  entry: rlint --deleted
  language: system
  files: \.(tf|tofu|tfvars)(\.json)?$|\.hcl$|\.(tflint|tftest|tofutest)\.json$|(^|/)rlint\.toml$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  always_run: true
  require_serial: true

- id: rlint-new
  name: rlint (new findings)
  description: Reports the findings in the whole repository that HEAD lacks. pre-commit builds rlint.
  entry: rlint . --new-since HEAD
  language: rust
  language_version: "1.95.0"
  pass_filenames: false
  always_run: true

- id: rlint-new-system
  name: rlint (new findings)
  description: Reports the findings in the whole repository that HEAD lacks, with the rlint on PATH.
  entry: rlint . --new-since HEAD
  language: system
  pass_filenames: false
  always_run: true
