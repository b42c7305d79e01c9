#!/usr/bin/env bash
# Run the tests that packaging could break on an installed wheel, away from the checkout.
# Usage: check_wheel.sh HOST VENV    HOST has the group `test`, and wheel.sh has made VENV.
set -euo pipefail

host=$1 python=$(realpath "$2")/bin/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Borrow the test packages. A folder named in a .pth comes last, and its own .pth files, one of
# which links the checkout, are not read.
packages() { "$1" -c "import sysconfig; print(sysconfig.get_path('purelib'))"; }
packages "$host" >"$(packages "$python")/borrowed.pth"

# `make test` has checked the same C. These reach every module, and all that packaging can break.
cp -r tests benchmarks examples docs README.md CHANGELOG.md pyproject.toml "$work"
cd "$work"
"$python" -m pytest -q tests/cli tests/fill/test_paths.py tests/game/test_pickles.py \
    tests/package/test_{capi,docs}.py \
    tests/package/test_examples.py::test_cimport_from_the_installed_package
