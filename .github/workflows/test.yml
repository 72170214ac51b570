name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  # The `rust-version` of Cargo.toml. A later clippy would fail the checks with new lints.
  RUSTUP_TOOLCHAIN: "1.95.0"
  CARGO_INCREMENTAL: "0"

defaults:
  run:
    shell: bash

jobs:
  all-checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # The maintenance tasks need Linux programs, and the job above tests them.
      - run: cargo test --workspace --exclude xtask --locked --no-fail-fast
      - name: Test the GitHub Action
        env:
          PROGRAM: target/debug/rlint${{ runner.os == 'Windows' && '.exe' || '' }}
        run: python .ci/test-action "$PROGRAM"
