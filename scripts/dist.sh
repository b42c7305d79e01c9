#!/usr/bin/env bash
# Build the sdist, then the wheel from that sdist, into dist/.
set -euo pipefail

rm -rf dist src/*.egg-info
# A new environment would have NumPy's .pxd at a new path, and so run Cython all over again.
python -m build --quiet --no-isolation
if [ "$(uname)" = Linux ]; then
    plain=$(echo dist/*.whl)
    auditwheel repair --strip --zip-compression-level 9 --wheel-dir dist "$plain"
    rm "$plain"
fi
twine check --strict dist/*

python - dist/*.whl <<'PYTHON'
import os
import sys
import zipfile
from pathlib import Path

wheel = sys.argv[1]
names = set(zipfile.ZipFile(wheel).namelist())
needed = {f"cysweeper/{name}" for name in ("py.typed", "capi.pxd", "_core/codes.pxd")}
needed |= {name.split(".")[0] + ".pyi" for name in names if name.endswith(".so")}
needed |= {path.relative_to("src").as_posix() for path in Path("src").rglob("*.py")}
sources = [name for name in names if name.endswith((".c", ".pyx", ".pxi"))]
size = os.path.getsize(wheel)
assert needed <= names, f"the wheel lacks {needed - names}"
assert not sources, f"the wheel holds {sources}"
assert size < 1_200_000, f"the wheel has {size} bytes"
print(f"{wheel}: {size // 1000} kB")
PYTHON
