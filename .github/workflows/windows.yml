name: Windows

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  visual-studio:
    # CUDA 13.0 takes no Visual Studio later than 2022. This runner has no GPU, so tests that need
    # one are compiled and skipped.
    runs-on: windows-2022
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        preset: [vs2022, vs2022-cpu]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: Jimver/cuda-toolkit@v0.2.27
        if: matrix.preset == 'vs2022'
        with:
          cuda: 13.0.0
          method: network
          sub-packages: '["nvcc", "crt", "cudart", "nvvm", "thrust", "visual_studio_integration"]'
      # The runner's vcpkg may be older than the baseline in vcpkg.json.
      - run: git -C "$VCPKG_INSTALLATION_ROOT" pull --ff-only origin master && "$VCPKG_INSTALLATION_ROOT/bootstrap-vcpkg.bat"
      - run: echo "VCPKG_ROOT=$VCPKG_INSTALLATION_ROOT" >>"$GITHUB_ENV"
      - run: cmake --preset ${{ matrix.preset }}
      - run: cmake --build --preset ${{ matrix.preset }} --parallel
      - run: ctest --preset ${{ matrix.preset }} --parallel 4
      - run: build-${{ matrix.preset }}/bin/Release/vtkm-lite doctor
      - name: Install Debug beside Release, and build a user's project on each
        if: matrix.preset == 'vs2022-cpu'
        run: |
          cmake --build --preset vs2022-cpu --parallel --config Debug --target vtkm_lite_vtkm_lite
          for config in Release Debug; do cmake --install build-vs2022-cpu --config $config --prefix install; done
          here=$(pwd -W)
          cmake -S tests/consumers -B build-user --toolchain "$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" \
            -DVCPKG_TARGET_TRIPLET=x64-windows-static-md -DVCPKG_MANIFEST_DIR="$here" -DCMAKE_PREFIX_PATH="$here/install"
          for config in Release Debug; do
            cmake --build build-user --config $config
            build-user/$config/probe tests/consumers/wedge.vtk tests/consumers/wedge.probe.csv found.csv
            python tests/consumers/compare.py tests/consumers/wedge.probe.csv found.csv
          done
      - name: pip install
        if: matrix.preset == 'vs2022-cpu'
        run: |
          python -m pip install .
          cd "$RUNNER_TEMP"
          python -c "import vtkm_lite"
