# On a tag such as v0.2.0: tests the source, builds and checks the packages, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-24.04
    container: debian:12
    env:
      CUDALINT_DOCS_URL: ${{ github.server_url }}/${{ github.repository }}/blob/${{ github.ref_name }}/docs
    steps:
      - name: Install what the next two steps need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Test, package and lint
        run: git config --global --add safe.directory "$PWD" && .ci/run
      - name: Hold the tag against the version
        run: test "cudalint ${GITHUB_REF_NAME#v}" = "$(build/bin/cudalint --version | head -n 1)"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/*
          if-no-files-found: error

  draft:
    needs: packages
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Attach the packages
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
