name: Wheels

# Each wheel has CUDA and every library inside, and serves Python 3.12 and later. It is tried where
# none of those libraries is installed.
on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Install nvcc and Python
        run: |
          micromamba create -y -p /opt/cuda -c conda-forge \
            cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl
          micromamba create -y -p /opt/python -c conda-forge python=3.12
          echo /opt/cuda/bin >>"$GITHUB_PATH"
      - run: PYTHON=/opt/python/bin/python scripts/wheel -C cmake.define.VTKM_LITE_CUDA=ON
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-linux
          path: dist/*.whl

  try-linux:
    needs: linux
    runs-on: ubuntu-24.04
    container: python:3.13-slim
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: wheel-linux
      - run: pip install ./*.whl
      - run: python tests/consumers/try_wheel.py

  windows:
    runs-on: windows-2022
    timeout-minutes: 180
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: Jimver/cuda-toolkit@v0.2.27
        with:
          cuda: 13.0.0
          method: network
          sub-packages: '["nvcc", "crt", "cudart", "nvvm", "thrust", "visual_studio_integration"]'
      - run: git -C "$VCPKG_INSTALLATION_ROOT" pull --ff-only origin master && "$VCPKG_INSTALLATION_ROOT/bootstrap-vcpkg.bat"
      - run: echo "VCPKG_ROOT=$VCPKG_INSTALLATION_ROOT" >>"$GITHUB_ENV"
      - run: python -m pip wheel . --no-deps --wheel-dir plain -C cmake.define.VTKM_LITE_CUDA=ON
      # vcpkg's libraries are static, which leaves the runtimes of C++ and OpenMP.
      - run: python -m pip install delvewheel && delvewheel repair --analyze-existing-exes plain/*.whl --wheel-dir dist
      - run: python -m pip install dist/*.whl && python tests/consumers/try_wheel.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-windows
          path: dist/*.whl
