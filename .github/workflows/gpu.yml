name: GPU

# These need runners of the repository's own, labelled gpu, and so never run for a pull request.
# Set the variable LINUX_GPU_RUNNER or WINDOWS_GPU_RUNNER to true to turn one on. SHARED_DIR names the
# folder of reference meshes on the Linux runner.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    if: vars.LINUX_GPU_RUNNER == 'true'
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: ci/gpu
        env:
          VTKM_LITE_SHARED_DIR: ${{ vars.SHARED_DIR }}

  windows:
    if: vars.WINDOWS_GPU_RUNNER == 'true'
    runs-on: [self-hosted, windows, gpu]
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: cmake --preset vs2022
      - run: cmake --build --preset vs2022 --parallel
      - run: build-vs2022/bin/Release/vtkm-lite doctor --device cuda
      - run: ctest --preset vs2022
