name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # .ci/run expects Debian and root. Its tests make mounts, cgroups and namespaces.
    container:
      image: python:3.11-bookworm
      options: --privileged --init --cgroupns=host
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The tests of an upgrade start the last release.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # zsh, sh, dash, make, the small tools and the oldest bash are Apple's own.
      - run: brew install bash fish htop starship tmux
      - run: make test PYTHON=python

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: python -m pip install . pytest pytest-asyncio pytest-timeout ipykernel
      - run: python -P -m pytest tests/windows
