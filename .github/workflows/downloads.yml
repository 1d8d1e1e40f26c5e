name: downloads

on:
  push:
    tags: ["*"]

jobs:
  download:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The Linux archive needs the glibc of the system that builds it. Debian 12's is older than the runner's.
          - {system: linux, runner: ubuntu-latest, container: "python:3.11-bookworm"}
          - {system: macos, runner: macos-15}
          - {system: windows, runner: windows-latest}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python bin/launch.py dev bundle
      - run: python bin/launch.py dev bundle.check dist/plywood-*
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: dist/plywood-*
