name: CI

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
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build 0.1.0 from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:packaging

  real-hosts:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/cache@v4
        with:
          path: ~/.cache/plankeep-hosts
          key: hosts-${{ runner.arch }}-${{ hashFiles('test/rig/*hosts/*.json') }}
      - run: sudo apt-get update && sudo apt-get install --yes iproute2 ripgrep tmux
      - name: Allow the user namespaces that keep the hosts offline
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run test:hosts
