#!/usr/bin/env bash
# Build one Python's wheel from the sdist in dist/, and try it as a user with no compiler would.
# Usage: wheel.sh HOST PYTHON VENV
# HOST has the group `dist`, and PYTHON the group `build`. VENV is made afresh, and gets the wheel.
set -euo pipefail

host=$1 python=$2 venv=$(realpath "$(dirname "$3")")/$(basename "$3")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH

# An isolated build would have NumPy's .pxd at a new path each time, and miss Cython's cache.
"$host" -m pip --python "$python" --quiet wheel --no-deps --no-build-isolation --no-cache-dir \
    --wheel-dir "$work/built" dist/*.tar.gz
if [ "$(uname)" = Linux ]; then
    mv "$work/built" "$work/plain"
    PATH=${host%/*}:$PATH auditwheel repair --strip --zip-compression-level 9 \
        --wheel-dir "$work/built" "$work"/plain/*.whl 2>"$work/log" || { cat "$work/log"; exit 1; }
    [ -e "$work"/built/*manylinux*.whl ] || [ -e "$work"/built/*musllinux*.whl ]
fi
"$host" scripts/inspect_wheel.py "$work"/built/*.whl
mv "$work"/built/*.whl dist

"$python" -m venv --clear --without-pip "$venv"
without_compiler() { PATH=$venv/bin CC=false "$@"; }
without_compiler "$host" -m pip --python "$venv/bin/python" --quiet install \
    --only-binary :all: numpy
# With no index, so that this tries the wheel just built and not one that was published.
without_compiler "$host" -m pip --python "$venv/bin/python" --quiet install \
    --only-binary :all: --find-links dist --no-index cysweeper
without_compiler "$venv/bin/python" scripts/app.py >/dev/null
without_compiler "$venv/bin/cysweeper" --version
