# These hooks run the rlint on PATH. rlint's docs/ci.md shows how pre-commit can build it instead.
repos:
  - repo: local
    hooks:
      - id: rlint-aws
        name: rlint (AWS)
        language: system
        entry: rlint
        args: [--config, .aws_tflint.hcl, --deleted=terraform/aws]
        always_run: true
        files: ^terraform/aws/.*\.(tf|tofu|tfvars)(\.json)?$
        require_serial: true
      - id: rlint-google
        name: rlint (Google)
        language: system
        entry: rlint
        args: [--config, .google_tflint.hcl, --deleted=terraform/google]
        always_run: true
        files: ^terraform/google/.*\.(tf|tofu|tfvars)(\.json)?$
        require_serial: true
