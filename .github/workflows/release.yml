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
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-gnu, file: judge }
          - { runner: macos-latest, target: aarch64-apple-darwin, file: judge }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, file: judge.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      # Linux builds in a container with glibc 2.17, so that the judge and the C that it embeds start on old systems.
      # A musl build would not do: part of that C is linked into the user's own programs, which use glibc.
      - name: Build the program and its wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --out dist
      - name: Install the wheel, and judge the project's own problems
        run: |
          pipx install dist/*.whl
          judge
      - name: Pack
        run: >
          tar -czf judge-${{ matrix.target }}.tar.gz README.md LICENSE-MIT LICENSE-APACHE
          -C target/${{ matrix.target }}/release ${{ matrix.file }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            judge-${{ matrix.target }}.tar.gz
            dist/*.whl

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
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes judge-*.tar.gz dist/*.whl
