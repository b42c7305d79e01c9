#!/usr/bin/env bash
# Install the wheel in dist/ into a clean venv, and run the tests away from the checkout.
# Usage: check_wheel.sh PYTHON
set -euo pipefail

python=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$python" -m venv --without-pip "$work/venv"
install() { "$python" -m pip --python "$work/venv/bin/python" --quiet install "$@"; }

install dist/*.whl
"$work/venv/bin/cysweeper" new | "$work/venv/bin/cysweeper" stats -  # with NumPy alone
install --group test
cp -r tests examples docs README.md pyproject.toml "$work"
cd "$work"
venv/bin/python -m pytest -q
