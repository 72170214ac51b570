# Builds the packages of a version tag, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  static-binary:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: x86_64 }
          - { runner: ubuntu-24.04-arm, arch: aarch64 }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: dist/rlint-linux-${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Build
        run: |
          cargo rustc --locked --release --bin rlint -- \
            -C target-feature=+crt-static -C strip=symbols
          install -D target/release/rlint "$BINARY"
      - name: Lint the example on Alpine
        run: |
          docker run --rm --volume "$PWD:/src:ro" --workdir /src/examples/monorepo alpine:3.22 \
            "/src/$BINARY" --force --format compact . > findings.txt
          grep aws_instance_invalid_type findings.txt
      - name: Pack the man page and completions
        if: matrix.arch == 'x86_64'
        run: |
          mkdir rlint-shell
          "$BINARY" --man > rlint-shell/rlint.1
          "$BINARY" --completions bash > rlint-shell/rlint.bash
          "$BINARY" --completions fish > rlint-shell/rlint.fish
          "$BINARY" --completions zsh > rlint-shell/_rlint
          tar czf dist/rlint-shell.tar.gz rlint-shell
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.arch }}
          path: dist

  wheel:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
      - name: Lint the example with the wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install dist/*.whl
          "$RUNNER_TEMP/venv/bin/rlint" --force --format compact examples/monorepo > findings.txt
          grep aws_instance_invalid_type findings.txt
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [static-binary, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum rlint* > checksums.txt
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
