name: Linux

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  leg:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        leg: [architectures, clang, cuda, gcc, lint, ms-layout, newest, nvcc-windows, package, python, tsan, vtk, wine]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Install nvcc
        if: contains(fromJSON('["architectures", "cuda", "package", "python", "vtk"]'), matrix.leg)
        run: |
          micromamba create -y -p /opt/cuda -c conda-forge \
            cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl
          echo /opt/cuda/bin >>"$GITHUB_PATH"
      - run: ci/matrix ${{ matrix.leg }}
