name: figures

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Check that figures and text match the data
        run: make check
      - name: Put the comparison with the base branch in the job summary
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: .venv/bin/kernelplots report . --base HEAD^1 >> "$GITHUB_STEP_SUMMARY"
