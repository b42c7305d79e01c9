#!/usr/bin/env bash
# Put a wheel for each supported CPython, or for those named, beside the sdist in dist/.
# Usage: wheels.sh HOST FOLDER [VERSION...]    Needs micromamba, which keeps the Pythons in FOLDER.
set -euo pipefail

host=$(realpath --no-symlinks "$1") work=$(realpath --canonicalize-missing "$2")
shift 2
source scripts/pythons.sh
[ $# -gt 0 ] || set -- "${SUPPORTED[@]}"

for version; do
    cpython "$version"
    "$host" -m pip --python "$python" --quiet install --group build
    # conda's own link command would put the path of this folder into every module.
    CC=gcc LDSHARED="gcc -shared" bash scripts/wheel.sh "$host" "$python" "$work/$version-wheel"
done
