---
name: kind

"on":
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  molecule:
    name: Molecule on kind, with Percona's images
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - run: make setup
      - run: PATH="$PWD/.venv/bin:$PATH" molecule test --scenario-name kind

  operator-image:
    name: The operator's image, on the SDK's base
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file images/operator/Containerfile --tag operator .
      - run: >-
          docker run --rm --entrypoint python3 operator
          -m ansible_collections.pxc.k8s.plugins.module_utils._operator.watcher --help
