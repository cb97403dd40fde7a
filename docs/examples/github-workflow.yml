# Copy to .github/workflows/cudalint.yml, and set the repository variable CUDALINT_WHEEL to the URL of a wheel.
name: cudalint

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  lint:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Install cudalint
        run: pipx install "$WHEEL"
        env:
          WHEEL: ${{ vars.CUDALINT_WHEEL }}
      - name: Lint
        run: cudalint --shard ${{ matrix.shard }}/${{ strategy.job-total }} --format sarif > cudalint.sarif
      - name: Upload the findings
        # Findings fail the step above, and should be shown all the more.
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: cudalint.sarif
          category: cudalint-${{ matrix.shard }}
