# shellcheck shell=bash
# NVIDIA's nvcc for Windows, under Wine. Sourced after ci/common.sh.

# Fills a folder with the Windows toolkit, from NVIDIA's own wheels.
make_windows_toolkit() {
  python3 -m venv "$1/venv"
  "$1/venv/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile \
    --platform win_amd64 --only-binary=:all: --target "$1" nvidia-{cuda-nvcc,cuda-crt,nvvm}==13.0.88 \
    nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85
  rm -r "$1/venv"
}

# install_windows_nvcc FOLDER also builds the stand-ins for Visual Studio, in FOLDER.
install_windows_nvcc() {
  install_packages clang-22 g++-mingw-w64-x86-64-posix
  install_newest_boost
  provide cuda-windows make_windows_toolkit
  install_wine
  windows_toolkit=$VTKM_LITE_TOOLS/cuda-windows/nvidia/cu13
  mapfile -t windows_flags < <(cmake -P ci/nvcc_windows/print_flags.cmake)

  local here=$PWD/ci/nvcc_windows made=$PWD/$1 c_library=/usr/x86_64-w64-mingw32/include library
  library=$(x86_64-w64-mingw32-g++-posix -print-file-name=include)/c++
  python3 "$here/make_headers.py" "$windows_toolkit/include" "$(clang-22 -print-resource-dir)/include" \
    "$library" $c_library "$made/include"
  mkdir -p "$made/VC/bin" # nvcc refuses a cl.exe that is anywhere else.
  x86_64-w64-mingw32-gcc-posix "$here/bridge.c" -o "$made/VC/bin/cl.exe"
  export WINEPATH="Z:$made/VC/bin;${WINEPATH:-}" CL_STAND_IN=$here/cl.py
  export CL_STAND_IN_INCLUDE=$here/include:$made/include:$library:$library/x86_64-w64-mingw32:$library/backward:$c_library
}

# windows_nvcc ARGUMENT... compiles with the project's flags, and with warnings as errors. An absolute
# path needs the drive Z: before it.
windows_nvcc() {
  local log status=0
  log=$(mktemp) # Wine's services would hold a pipe open.
  wine "$windows_toolkit/bin/nvcc.exe" --use-local-env "${windows_flags[@]}" -Werror=all-warnings \
    -Xcompiler=/EHsc,/MD,/Od -arch=compute_75 -DNDEBUG -DVTKM_LITE_HAS_CUDA=1 \
    "-IZ:$PWD" "-IZ:$VTKM_LITE_TOOLS/boost/include" "$@" >"$log" 2>&1 </dev/null || status=$?
  tr -d '\r' <"$log"
  rm "$log"
  return $status
}
