# shellcheck shell=bash disable=SC2154,SC1091
# The set-up behind ./avkws. Each stage runs once, and again when the files that define it change.

say() { echo "avkws: $*" >&2; }
fail() { say "$@"; exit 1; }

# A sourced ROS 2 is used as it is. AVKWS_ROS tells a nested call that the ROS it sees is ours.
if [[ -z ${AVKWS_ROS:-} ]]; then
  AVKWS_ROS=wheels
  if [[ ${ROS_VERSION:-} == 2 && -n ${AMENT_PREFIX_PATH:-} ]]; then AVKWS_ROS=${ROS_DISTRO:-sourced}; fi
fi
export AVKWS_ROS
state=$root/.avkws/$AVKWS_ROS
venv=$state/venv

install_system_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian or Ubuntu, so install your system's equivalent of: $*"
    return
  fi
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing system packages: ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq || true  # one unreachable source does not matter if the packages are elsewhere
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    >/dev/null || fail "could not install them: run 'sudo apt-get install ${missing[*]}'"
}

install_compiler() {
  local headers
  headers=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
  [[ -e $headers/Python.h ]] || set -- "$@" "$(basename "$headers")-dev"
  install_system_packages build-essential "$@"
}

pip_install() {
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --constraint "$state/constraints.txt" "$@"
}

# A sourced ROS needs the system's Python. Otherwise .python-version names the newest that all libraries are built for.
find_python() (
  local newest name
  newest=$(cat "$root/.python-version")
  if [[ $AVKWS_ROS == wheels ]]; then set -- "python$newest" python3; else set -- python3; fi
  for name; do
    if [[ $name == python3 ]]; then cd /; else cd "$root"; fi  # pyenv obeys that file inside the checkout
    "$name" -c "import sys; assert (3, 12) <= sys.version_info[:2] <= (${newest/./, }); print(sys.executable)" \
      2>/dev/null && return
  done
  fail "Python 3.12 to $newest is needed: install python$newest"
)

stage_core() {
  command -v python3 >/dev/null || install_system_packages python3
  local python packages=(libdlib-data libportaudio2) options=()
  python=$(find_python)
  "$python" -c 'import ensurepip' 2>/dev/null || packages+=("$(basename "$python")-venv")
  install_system_packages "${packages[@]}"
  : >"$state/constraints.txt"
  if [[ $AVKWS_ROS != wheels ]]; then
    # ROS's own modules need the system's packages, and were compiled against its NumPy.
    options=(--system-site-packages)
    "$python" -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$state/constraints.txt"
  fi
  say "installing packages for $("$python" --version) in $venv"
  if [[ $(cat "$state/root" 2>/dev/null) != "$root $python" ]]; then
    rm -rf "$venv" "$state/build" "$state/install"  # none survives a move, or another Python
    "$python" -m venv "${options[@]}" "$venv"
    echo "$root $python" >"$state/root"
  fi
  pip_install --editable "$root"
  pip_install --upgrade --no-deps --only-binary :all: --python-version 3.12 mediapipe==0.10.18 \
    --target "$venv/share/avkws"  # for its face models
  "$venv/bin/python" -m compileall -q "$root/ros2_ws/src"  # for where Python may not write its bytecode
  # Now, rather than in every node at once.
  "$venv/bin/python" -c 'import avkws.api, avkws.kernels, avkws.vision.mesh; avkws.kernels.compile_kernels()'
}

stage_extras() {
  install_compiler  # hmmlearn has no wheel for Python 3.14
  say "installing the tools for training and evaluation"
  pip_install --editable "${root}[train,evaluate]"
}

stage_test() {
  install_system_packages pulseaudio pulseaudio-utils libasound2-plugins git flite
  say "installing test tools"
  pip_install --editable "${root}[test]"
}

stage_ros() {
  local requirements=(-r "$root/tools/colcon.txt")
  install_compiler cmake
  if [[ $AVKWS_ROS == wheels ]]; then
    [[ $(uname -m) == x86_64 ]] || fail "ROS 2's wheels are for x86_64 only: install ROS 2 Jazzy and source it"
    say "no ROS 2 is sourced, so installing Jazzy's wheels"
    pip_install "${requirements[@]}" -r "$root/tools/ros-wheels.txt"
    # These name folders on the machine that built the wheels, and CMake stops at a missing folder.
    sed -i 's|\(INTERFACE_INCLUDE_DIRECTORIES\) ".*/opt/python/.*"|\1 ""|' \
      "$venv"/share/*/cmake/*__rosidl_generator_pyExport.cmake
  else
    pip_install "${requirements[@]}"
  fi
  say "building the ROS packages"
  rm -rf "$state/build" "$state/install"
  # The core is already installed, in editable form.
  python -m colcon --log-base "$state/log" build --symlink-install --base-paths "$root/ros2_ws/src" \
    --packages-ignore avkws --build-base "$state/build" --install-base "$state/install" \
    --cmake-args "-DPython3_EXECUTABLE=$venv/bin/python" -DBUILD_TESTING=OFF >"$state/build.log" 2>&1 \
    || fail "the build failed: see $state/build.log"
}

fingerprint() (
  cd "$root" || exit
  echo "$root"
  cat tools/setup.sh pyproject.toml .python-version
  if [[ $1 == ros ]]; then
    cat tools/*.txt ros2_ws/src/avkws_*/{package.xml,CMakeLists.txt} ros2_ws/src/avkws_msgs/msg/*
    ls launch/*.py config
  fi
)

set_up() {
  local stage wanted
  mkdir -p "$state"
  [[ -e $root/.avkws/COLCON_IGNORE ]] || touch "$root/.avkws/COLCON_IGNORE"
  for stage; do
    if [[ $stage == ros && $AVKWS_ROS == wheels ]]; then
      export AMENT_PREFIX_PATH=$venv${AMENT_PREFIX_PATH:+:$AMENT_PREFIX_PATH} CMAKE_PREFIX_PATH=$venv
      export ROS_DISTRO=jazzy ROS_VERSION=2 ROS_PYTHON_VERSION=3
    fi
    wanted=$(fingerprint "$stage" | sha256sum)
    (
      flock 9
      if [[ $(cat "$state/$stage.done" 2>/dev/null) != "$wanted" ]]; then
        "stage_$stage" >&2
        echo "$wanted" >"$state/$stage.done"
      fi
    ) 9>"$state/lock"
    case $stage in
      core) export VIRTUAL_ENV=$venv PATH=$venv/bin:$PATH ;;
      ros)
        set +u  # colcon's scripts read unset variables
        source "$state/install/local_setup.bash"
        set -u
        export ROS_AUTOMATIC_DISCOVERY_RANGE=${ROS_AUTOMATIC_DISCOVERY_RANGE:-LOCALHOST} ;;
    esac
  done
}
