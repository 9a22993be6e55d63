#!/usr/bin/env bash
# Adds third-party notices and the Linux libraries to a connector's jar, and builds its wheels.
# The Maven profile dist runs it in the connector's directory, once it has put the list of bundled
# Java libraries in STAGING/THIRD-PARTY.txt and their jars in STAGING/jars.
# Usage: dist.sh JAR STAGING OUTPUT_DIRECTORY --format=NAME
set -euo pipefail

jar=$1
staging=$2
output_directory=$3
# Only a Rust decoder has to set it.
format=${4#--format=}

OLDEST_GLIBC=2.28
CPUS=(x86_64 aarch64)
TOOL_VERSIONS=(cargo-zigbuild==0.25.1 ziglang==0.17.1 maturin==1.17.3 wheel==0.48.0)

build_directory=$(dirname "$jar")
venv=${BOWYER_TOOLS:-$build_directory/tools}/dist
meta_inf=$staging/jar/META-INF

# print_license_files DIRECTORY
print_license_files() {
  local file
  find "$1" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copy*' \) | sort |
    while read -r file; do
      printf '\n---- %s\n' "${file##*/}"
      cat "$file"
    done
}

print_java_notices() {
  local library
  cat "$staging/THIRD-PARTY.txt"
  for library in "$staging"/jars/*.jar; do
    printf '\n======== %s\n' "${library##*/}"
    mkdir -p "${library%.jar}/META-INF"
    (cd "${library%.jar}" && "$JAVA_HOME/bin/jar" --extract --file "$library" META-INF)
    print_license_files "${library%.jar}/META-INF"
  done
}

# print_rust_notices [CARGO_ARGUMENT]...: covers each crate that is linked on any platform.
print_rust_notices() {
  local package license name version
  # Unlike cargo vendor, this includes the crates that only a dependency's feature adds.
  cargo metadata --quiet --format-version 1 --manifest-path native/Cargo.toml "$@" | python3 -c '
import json, os, sys
for package in json.load(sys.stdin)["packages"]:
    print(package["name"], "v" + package["version"], os.path.dirname(package["manifest_path"]))' >"$staging/crates"
  printf '\n======== Bowyer (Apache-2.0)\n\n======== The Rust standard library (MIT OR Apache-2.0)\n'
  # A package with a local path is the connector's own, or Bowyer.
  cargo tree --quiet --manifest-path native/Cargo.toml --edges normal,no-proc-macro --target all \
    --prefix none --no-dedupe --format '{p}|{l}' "$@" | sed '/ (\//d' | sort -u |
    while IFS='|' read -r package license; do
      read -r name version _ <<<"$package"
      printf '\n======== %s %s (%s)\n' "$name" "$version" "$license"
      print_license_files "$(sed -n "s|^$name $version ||p" "$staging/crates" | sed -n 1p)"
    done
}

install_tools() {
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile "${TOOL_VERSIONS[@]}"
  PATH=$venv/bin:$PATH
  rustup --quiet target add "${CPUS[@]/%/-unknown-linux-gnu}"
}

# set_linker CPU: cargo-zigbuild and maturin would each set another path, and Cargo recompiles every
# crate when that path changes.
set_linker() {
  local linker=$venv/bin/link-$1
  printf '#!/bin/sh\nexec cargo-zigbuild zig cc -- -target %s "$@"\n' "$1-linux-gnu.$OLDEST_GLIBC" >"$linker"
  chmod +x "$linker"
  export "CARGO_TARGET_$(tr '[:lower:]' '[:upper:]' <<<"$1")_UNKNOWN_LINUX_GNU_LINKER=$linker"
}

# build_library CPU
build_library() {
  local target=$1-unknown-linux-gnu directory=$meta_inf/bowyer/$format/linux-${1/_/-}
  cargo zigbuild --quiet --release --lib --manifest-path native/Cargo.toml \
    --target-dir "$build_directory/cross" --target "$target.$OLDEST_GLIBC"
  mkdir -p "$directory"
  cp "$build_directory/cross/$target/release/libbowyer_$format.so" "$directory"
}

# build_wheel CPU
build_wheel() {
  local directory=$staging/wheel-$1 dist_info
  maturin build --quiet --release --zig --compatibility "manylinux_${OLDEST_GLIBC/./_}" \
    --target-dir "$build_directory/cross" --target "$1-unknown-linux-gnu" --out "$directory"
  wheel unpack --dest "$directory/unpacked" "$directory"/*.whl >/dev/null
  dist_info=$(echo "$directory"/unpacked/*/*.dist-info)
  mkdir -p "$dist_info/licenses"
  print_rust_notices --features bowyer/python >"$dist_info/licenses/THIRD-PARTY.txt"
  wheel pack --dest-dir "$staging/output" "$(dirname "$dist_info")" >/dev/null
}

# A failed build leaves no output, and the next build starts without this one's files.
trap 'rm -rf "$staging"' EXIT
rm -rf "$output_directory"
mkdir -p "$meta_inf" "$staging/output"
print_java_notices >"$meta_inf/THIRD-PARTY.txt"
if [[ -f native/Cargo.toml ]]; then
  install_tools
  print_rust_notices >>"$meta_inf/THIRD-PARTY.txt"
  for cpu in "${CPUS[@]}"; do
    set_linker "$cpu"
    build_library "$cpu"
    if [[ -f pyproject.toml ]]; then build_wheel "$cpu"; fi
  done
fi
"$JAVA_HOME/bin/jar" --update --file "$jar" -C "$staging/jar" META-INF
cp "$jar" "$staging/output"
mv "$staging/output" "$output_directory"
printf 'Wrote %s\n' "$output_directory"/*
