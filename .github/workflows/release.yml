name: Release

on:
  push:
    tags: ["v*"]
  # A run by hand builds and tries everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Build the command
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable build --locked --profile dist --package wavegraph-cli --target "$TARGET"
      - name: Pack the command
        run: |
          mkdir dist
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/wavegraph-$TARGET.zip" "./target/$TARGET/dist/wavegraph.exe"
          else
            tar -czf "dist/wavegraph-$TARGET.tar.gz" -C "target/$TARGET/dist" wavegraph
          fi
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --locked --profile dist --out wheels
          manylinux: auto
          rust-toolchain: stable
      - name: Try both on the examples
        run: |
          python -m pip install wheels/*.whl
          cp wheels/*.whl dist
          for example in examples/*/; do
            diff <("target/$TARGET/dist/wavegraph" check "$example" --format json) \
              <(wavegraph check "$example" --format json)
            python -c 'import sys, wavegraph; print(wavegraph.load(sys.argv[1]))' "$example"
          done
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist

  publish:
    if: github.event_name == 'push'
    needs: [build, source]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum wavegraph* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes wavegraph* SHA256SUMS
