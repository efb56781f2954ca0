# shellcheck shell=bash
# Sourced by the scripts here and in ci/, which then run in the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

JOBS=${JOBS:-$(nproc)}

# Runs apt-get as root, one call at a time.
apt_get() {
  local as_root=()
  if ((EUID != 0)); then as_root=(sudo); fi
  flock scripts/common.sh "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0 "$@"
}

has_package() { [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do has_package "$package" || missing+=("$package"); done
  if ((${#missing[@]} == 0)); then return; fi
  echo "Installing ${missing[*]}"
  apt_get update
  apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs all that a build without CUDA needs.
install_dependencies() {
  local packages=(g++ make cmake libgtest-dev libgmock-dev
    libexpat1-dev zlib1g-dev liblz4-dev liblzma-dev libpng-dev libcli11-dev libfmt-dev libxsimd-dev
    libhdf5-dev)
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. The build needs Boost 1.81 or later, and: ${packages[*]}"
    return
  fi
  # Debian 12's default Boost is too old.
  if grep -qs 'VERSION_CODENAME=bookworm' /etc/os-release; then
    packages+=(libboost1.81-dev)
  elif [[ ! -e /usr/include/boost/version.hpp ]]; then
    packages+=(libboost-dev)
  fi
  install_packages "${packages[@]}"
}
