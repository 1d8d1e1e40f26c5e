name: downloads

on:
  push:
    tags: ["*"]

jobs:
  download:
    strategy:
      fail-fast: false
      matrix:
        # The Linux archive needs the glibc of the system that builds it, so that is an old one.
        os: [ubuntu-22.04, macos-15, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python bin/launch.py dev bundle
      - run: python bin/launch.py dev bundle.check dist/plywood-*
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: dist/plywood-*
