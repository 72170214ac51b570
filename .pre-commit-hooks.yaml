# One process gets all the changed files, so that each module is linted once.
- id: rlint
  name: rlint
  description: Lints the Terraform modules of the changed files. pre-commit builds rlint.
  entry: rlint
  language: rust
  # The `rust-version` of Cargo.toml, for which cargo chooses the dependencies.
  language_version: "1.95.0"
  files: \.(tf|tofu|tfvars)(\.json)?$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  require_serial: true

- id: rlint-system
  name: rlint
  description: Lints the Terraform modules of the changed files with the rlint on PATH.
  entry: rlint
  language: system
  files: \.(tf|tofu|tfvars)(\.json)?$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  require_serial: true
