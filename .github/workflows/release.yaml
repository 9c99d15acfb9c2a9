name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yaml
  publish:
    needs: ci
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev package
      - name: See that the tag names this version
        run: test "$(build/clustermark --version)" = "clustermark ${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." build/release/*
        env:
          GH_TOKEN: ${{ github.token }}
