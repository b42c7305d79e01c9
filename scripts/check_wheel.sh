#!/usr/bin/env bash
# Install the wheel in dist/ into a clean venv, and use it away from the checkout.
# Usage: check_wheel.sh PYTHON, which has the group `test`
set -euo pipefail

python=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$python" -m venv --without-pip "$work/venv"
"$python" -m pip --python "$work/venv/bin/python" --quiet install dist/*.whl
"$work/venv/bin/cysweeper" new | "$work/venv/bin/cysweeper" stats -  # with NumPy alone

# Borrow the test packages. A folder named in a .pth comes last, and its own .pth files, one of
# which links the checkout, are not read.
packages() { "$1" -c "import sysconfig; print(sysconfig.get_path('purelib'))"; }
packages "$python" >"$(packages "$work/venv/bin/python")/borrowed.pth"

# `make test` has checked the same C. These reach every module, and all that packaging can break.
cp -r tests benchmarks examples docs README.md pyproject.toml "$work"
cd "$work"
venv/bin/python -m pytest -q tests/cli tests/fill/test_paths.py tests/game/test_pickles.py \
    tests/package/test_{capi,docs}.py \
    tests/package/test_examples.py::test_cimport_from_the_installed_package
