# The tests that need no host, on the systems that .ci/run cannot reach.
name: systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --no-deps -r requirements/test.txt -r requirements/windows.txt
      # Without CI, a test that misses a tool of Linux's is skipped.
      - run: python -m pytest -n auto -m "not slow" --ignore tests/e2e
        env:
          CI: ""
