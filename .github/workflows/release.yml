# Builds and tries the packages of a version tag, and attaches them to a draft release.
# Started by hand on a branch, it does all but draft the release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # The `rust-version` of Cargo.toml, with which the tests run.
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag against Cargo.toml
        if: github.ref_type == 'tag'
        run: |
          version=$(.ci/version)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has the version $version."
            exit 1
          fi

  test:
    needs: version
    uses: ./.github/workflows/test.yml

  program:
    needs: version
    strategy:
      matrix:
        # .github/action/install has these file names too.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, file: rlint-linux-x86_64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, file: rlint-linux-aarch64 }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, file: rlint-linux-musl-x86_64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, file: rlint-linux-musl-aarch64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, file: rlint-macos-x86_64 }
          - { runner: macos-15, target: aarch64-apple-darwin, file: rlint-macos-aarch64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, file: rlint-windows-x86_64.exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: dist/${{ matrix.file }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - name: Install musl's C compiler
        if: endsWith(matrix.target, '-musl')
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo TARGET_CC=musl-gcc >> "$GITHUB_ENV"
      - name: Build
        env:
          # macOS has no static C library.
          RUSTFLAGS: -C strip=symbols ${{ runner.os != 'macOS' && '-C target-feature=+crt-static' || '' }}
          SUFFIX: ${{ runner.os == 'Windows' && '.exe' || '' }}
        run: |
          cargo build --locked --release --bin rlint --target "$TARGET"
          mkdir dist
          cp "target/$TARGET/release/rlint$SUFFIX" "$PROGRAM"
      - run: .ci/check-program "$PWD/$PROGRAM"
      - name: Try it on Alpine, which has no glibc
        if: runner.os == 'Linux'
        run: .ci/check-program "$PWD/.ci/in-container" --volume "$PWD/$PROGRAM:/rlint:ro" alpine:3.22 /rlint
      - name: Pack the man page and completions
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: |
          mkdir rlint-shell
          "$PROGRAM" --man > rlint-shell/rlint.1
          "$PROGRAM" --completions bash > rlint-shell/rlint.bash
          "$PROGRAM" --completions fish > rlint-shell/rlint.fish
          "$PROGRAM" --completions zsh > rlint-shell/_rlint
          tar czf dist/rlint-shell.tar.gz rlint-shell
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.target }}
          path: dist

  wheel:
    needs: version
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - run: python -m pip install --no-index dist/*.whl
      - run: .ci/check-program rlint
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist

  # Users build the image themselves, so it is tried but not published.
  image:
    needs: version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --tag rlint .
      - run: .ci/check-program "$PWD/.ci/in-container" rlint

  release:
    if: github.ref_type == 'tag'
    needs: [test, program, wheel, image]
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
          gh release create "$GITHUB_REF_NAME" --verify-tag --draft --generate-notes ./*
