# shellcheck shell=bash
# Sourced by the scripts in ci/.
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

# Tools that Debian lacks are kept here between runs.
export VTKM_LITE_TOOLS=${VTKM_LITE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/vtkm_lite}
mkdir -p "$VTKM_LITE_TOOLS"

# Legs share objects with one another, and with a clone elsewhere.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# provide NAME COMMAND... runs `COMMAND... FOLDER` to fill $VTKM_LITE_TOOLS/NAME, unless that same
# command has already done so.
provide() (
  folder=$VTKM_LITE_TOOLS/$1
  recipe="${*:2} $(declare -f "$2")"
  exec 9>"$folder.lock"
  flock 9
  if [[ $(cat "$folder/.made-by" 2>/dev/null) == "$recipe" ]]; then return; fi
  echo "Installing $1"
  rm -rf "$folder"
  "${@:2}" "$folder"
  echo "$recipe" >"$folder/.made-by"
)

# from_conda ARGUMENT... FOLDER
from_conda() { micromamba create --quiet --yes --channel conda-forge "${@:1:$#-1}" --prefix "${!#}"; }

# from_pip REQUIREMENT... FOLDER
from_pip() {
  python3 -m venv "${!#}"
  "${!#}/bin/pip" install --quiet --disable-pip-version-check "${@:1:$#-1}"
}

install_build_tools() {
  install_dependencies
  install_packages ninja-build ccache python3 python3-venv libopenmpi-dev openmpi-bin
}

install_python_linters() {
  provide python-linters from_pip ruff==0.14.0 mypy==1.18.2 numpy
  PATH=$VTKM_LITE_TOOLS/python-linters/bin:$PATH
}

# matching PATTERN FILE... prints the names that match.
matching() { printf '%s\n' "${@:2}" | grep -E "$1" || true; }

# The newest Boost that is supported. The system's is the oldest.
install_newest_boost() { provide boost from_conda --no-deps libboost-headers=1.91 libboost-devel=1.91; }

# Fills a folder with the C++ libraries for MinGW, which cannot link those built by Visual Studio.
make_mingw_libraries() {
  cmake -S /usr/src/googletest -B "$1/build" -G Ninja --toolchain "$PWD/ci/mingw.cmake" \
    --install-prefix "$1" --log-level=ERROR -Wno-dev --no-warn-unused-cli
  cmake --build "$1/build" --parallel "$JOBS" --target install >/dev/null
  mkdir -p "$1/share/cmake"
  cp -r /usr/include/fmt /usr/include/CLI /usr/include/xsimd "$1/include"
  # Debian has no source of fmt's library, but its headers hold every function.
  x86_64-w64-mingw32-g++-posix -std=c++20 -DFMT_HEADER_ONLY -fkeep-inline-functions -Wa,-mbig-obj \
    -x c++ -c "$1/include/fmt/format.h" -o "$1/lib/fmt.obj"
  x86_64-w64-mingw32-ar rcs "$1/lib/libfmt.a" "$1/lib/fmt.obj"
  cp -r /usr/share/cmake/CLI11 "$1/share/cmake"
  cp -r ci/mingw_packages/* "$1/share/cmake"
}

install_windows_libraries() {
  install_packages g++-mingw-w64-x86-64-posix googletest
  install_newest_boost
  provide win-64 from_conda --platform win-64 --no-deps \
    expat libexpat liblzma liblzma-devel libpng libzlib lz4-c zlib
  provide mingw make_mingw_libraries
  local runtime
  runtime=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-file-name=libstdc++-6.dll)")
  export WINEPATH="$VTKM_LITE_TOOLS/win-64/Library/bin;$runtime;/usr/x86_64-w64-mingw32/lib"
}

install_wine() {
  install_packages wine wine64
  export WINEPREFIX=$VTKM_LITE_TOOLS/wine WINEDEBUG=-all,err+module
  export WINEDLLOVERRIDES='mscoree=;mshtml=' LC_ALL=C.UTF-8
  provide wine make_wine_prefix
  # A server that stays up saves each program some seconds. It leaves after a minute without one.
  wineserver -p60 </dev/null >/dev/null 2>&1 || true
  wineboot </dev/null >/dev/null 2>&1
}

make_wine_prefix() {
  wineboot --init </dev/null >/dev/null 2>&1 9>&-
  wineserver --wait
}

# compile_ptx SOURCE OUTPUT [NVCC_OPTION...]
compile_ptx() {
  nvcc -std=c++20 --extended-lambda --expt-relaxed-constexpr -arch=compute_75 -I. --ptx "$1" -o "${@:2}"
}
