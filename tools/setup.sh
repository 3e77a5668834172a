# Sourced by the scripts that build: installs what is missing, and builds. Messages go to standard error.

build_dir=${GLASSFORGE_BUILD:-$root/build}

build_packages=(
  g++ cmake make ninja-build pkg-config ca-certificates libcli11-dev libcurl4-openssl-dev
  libeigen3-dev libfmt-dev libhwy-dev libpugixml-dev libssl-dev libtomlplusplus-dev libzip-dev
  nlohmann-json3-dev python3-plotly voro++-dev zlib1g-dev
)

say() { echo "glassforge: $*" >&2; }

can_install() {
  command -v apt-get >/dev/null && { ((EUID == 0)) || command -v sudo >/dev/null; }
}

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "installing missing Debian packages${as_root[0]:+ with sudo}: ${missing[*]}"
  "${as_root[@]}" apt-get -qq update >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -y --no-install-recommends install "${missing[@]}" >&2 </dev/null
}

configure() {
  local options=("$@")
  if [[ ! -f $build_dir/build.ninja && ! -f $build_dir/Makefile ]]; then
    # What a failed attempt remembered may since have been installed.
    options+=(--fresh)
    command -v ninja >/dev/null && options+=(-G Ninja)
    command -v ccache >/dev/null && options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  fi
  cmake -S "$root" -B "$build_dir" "${options[@]}" >"$build_dir/configure.log" 2>&1
}

# A machine that has the libraries, from wherever, is left alone: packages are installed only after
# CMake has failed to find something.
configure_or_install() {
  configure "$@" && return
  if can_install; then
    install_missing "${build_packages[@]}"
    configure "$@" && return
  fi
  cat "$build_dir/configure.log" >&2
  say "a library or tool is missing. Without root, or outside Debian, use environment.yml (docs/install.md)."
  exit 1
}

# Two scripts at once take turns.
lock_build() {
  mkdir -p "$build_dir"
  exec 9>"$build_dir/.lock"
  flock 9
}

unlock_build() { exec 9>&-; }

# Each compiler process may take 2 GB.
build_jobs() {
  local cores by_memory
  cores=$(env -u OMP_NUM_THREADS nproc)
  by_memory=$(awk '/MemAvailable/ { print int($2 / 2e6) + 1 }' /proc/meminfo)
  echo $((cores < by_memory ? cores : by_memory))
}

# build_sanitized address|thread TARGET: into build-address or build-thread.
build_sanitized() {
  build_dir=$root/build-$1
  if can_install; then
    install_missing clang llvm libclang-rt-dev libomp-dev libgmock-dev libgtest-dev librapidcheck-dev
  fi
  lock_build
  configure_or_install -DCMAKE_CXX_COMPILER=clang++ -DGLASSFORGE_SANITIZER="$1" \
    -DGLASSFORGE_TESTS=ON -DGLASSFORGE_CUDA=OFF
  cmake --build "$build_dir" -j "$(build_jobs)" --target "$2"
  unlock_build
}
