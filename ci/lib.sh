# shellcheck shell=bash
# Functions and variables for the scripts in this directory. Sourcing it changes the working
# directory to the root of the checkout.

set -Eeuo pipefail
# Without this trap, a command that fails silently would end the script with no message.
trap 'echo "FAILED  ${BASH_SOURCE[0]}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR
cd "$(dirname "${BASH_SOURCE[0]}")/.."

ROOT=$PWD
# Caches downloaded tools between runs.
TOOLS=${BOWYER_TOOLS:-$ROOT/target/tools}
# shellcheck disable=SC2034
OLDEST_SPARK=4.0.5
export SPARK_LOCAL_IP=127.0.0.1
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# read_version CHECKOUT: prints the Bowyer version of a checkout.
read_version() {
  sed -n 's|.*<bowyer.version>\(.*\)</bowyer.version>.*|\1|p' "$1/pom.xml"
}
VERSION=$(read_version "$ROOT")

fail() {
  echo "FAILED  $1" >&2
  exit 1
}

# assert_matches FILE PATTERN...: fails unless each extended regular expression matches a line of FILE.
assert_matches() {
  local pattern
  for pattern in "${@:2}"; do
    grep -qiE -- "$pattern" "$1" || fail "$1 has no line that matches '$pattern'"
  done
}

# assert_glibc_2_28 LIBRARY: fails if LIBRARY needs a newer glibc.
assert_glibc_2_28() {
  local required_glibc
  required_glibc=$(readelf --version-info "$1" | grep -o 'GLIBC_[0-9A-Z_.]*' | sort -V | tail -n 1)
  printf '%s\n' "$required_glibc" GLIBC_2.28 | sort -VC || fail "${1#"$WORK/"} needs $required_glibc"
  echo "ok      ${1#"$WORK/"} needs $required_glibc"
}

# assert_portable_library LIBRARY x86_64|aarch64 EXPORTED_FUNCTION
assert_portable_library() {
  readelf --wide --file-header --dyn-syms "$1" >"$WORK/library.elf"
  assert_matches "$WORK/library.elf" "Machine:.*${2/_/-}" "FUNC +GLOBAL +DEFAULT +[0-9]+ $3$"
  assert_glibc_2_28 "$1"
}

# assert_portable_wheel WHEEL x86_64|aarch64: checks its tag, library and notices.
assert_portable_wheel() {
  local directory=$WORK/wheel-$2
  unzip -q -d "$directory" "$1"
  assert_matches "$directory"/*.dist-info/WHEEL "^Tag: cp310-abi3-manylinux_2_28_$2"
  assert_matches "$directory"/*.dist-info/licenses/THIRD-PARTY.txt '== pyo3 v' '== arrow-array v'
  assert_portable_library "$directory"/*/_native.abi3.so "$2" PyInit__native
}

# copy_checkout DIRECTORY: copies the working tree without ignored files. The copies get the
# current modification time.
copy_checkout() {
  mkdir -p "$1"
  git ls-files -z --cached --others --exclude-standard |
    tar --null --ignore-failed-read -T - -cf - | tar -C "$1" -xmf -
}

# Activates a virtual environment with ci/requirements.txt, or the existing one in BOWYER_VENV.
python_env() {
  local venv=${BOWYER_VENV:-$ROOT/target/venv}
  if [[ -z ${BOWYER_VENV:-} ]] && ! cmp -s ci/requirements.txt "$venv/requirements.txt"; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet -r ci/requirements.txt
    cp ci/requirements.txt "$venv/"
  fi
  # shellcheck disable=SC1091
  source "$venv/bin/activate"
}

# module_jar MODULE: prints the path of a module's packaged jar, and builds it if it is missing.
module_jar() {
  local jar=$ROOT/$1/target/bowyer-${1##*/}-$VERSION.jar
  [[ -f $jar ]] || mvn -B -q -DskipTests -pl "$1" -am package >&2 || exit
  echo "$jar"
}

# format_jar FORMAT
format_jar() {
  module_jar "formats/$1"
}

# Makes Maven use $WORK/repository, so that `mvn install` does not change the user's dev.bowyer
# artifacts. The other groups are symbolic links into the user's repository, to avoid downloads.
use_temporary_maven_repository() {
  mkdir -p "$WORK/repository" ~/.m2/repository
  find ~/.m2/repository/ -mindepth 1 -maxdepth 1 ! -name dev ! -name '.*' -exec ln -s {} "$WORK/repository" \;
  export MAVEN_OPTS="-Dmaven.repo.local=$WORK/repository -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
}

# install_pip_tool NAME REQUIREMENT...: installs packages in a separate directory, and prints its path.
install_pip_tool() {
  local directory
  directory=$TOOLS/$1-$({ python --version && echo "${@:2}"; } | cksum | cut -d ' ' -f 1)
  if [[ ! -d $directory ]]; then
    rm -rf "$directory.new"
    pip install --quiet --disable-pip-version-check --no-compile --target "$directory.new" "${@:2}" >&2 &&
      mv "$directory.new" "$directory" || return
  fi
  echo "$directory"
}

# install_conda_tool NAME PACKAGE...: installs conda-forge packages, and prints their prefix.
install_conda_tool() {
  [[ -d $TOOLS/$1 ]] || micromamba create --quiet --yes -p "$TOOLS/$1" -c conda-forge "${@:2}" >&2 || return
  echo "$TOOLS/$1"
}
