name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  binaries:
    strategy:
      matrix:
        include:
          # The oldest glibc on offer, so that the binary runs on the most systems.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, file: judge }
          - { runner: macos-latest, target: aarch64-apple-darwin, file: judge }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, file: judge.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Build, and judge the project's own problems
        run: cargo run --release --locked --bin judge
      - name: Pack
        run: tar -czf judge-${{ matrix.target }}.tar.gz README.md LICENSE-MIT LICENSE-APACHE -C target/release ${{ matrix.file }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: judge-${{ matrix.target }}.tar.gz

  publish:
    needs: binaries
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes judge-*.tar.gz
