# Untried: this workflow has been linted, but never run. Nobody has yet opened Ethogram on Windows or macOS.
name: Build (untried)

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, so that the executable runs with an older glibc.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy
          rustup default 1.95
      - name: Make the archive
        run: python packaging/archive.py
      - name: Make the engines' packages
        run: |
          python packaging/c_library.py
          python packaging/godot.py
          python packaging/csharp.py --ethogram target/release/ethogram
      - name: Run and export a sample outside the checkout
        run: bash .ci/try-installed target/release/ethogram
      - uses: actions/upload-artifact@v4
        with:
          name: ethogram-${{ matrix.system }}
          path: target/archive/*
          if-no-files-found: error
      - name: Test
        run: cargo test --locked --workspace
