"""Check that a wheel holds all that users need, no more, and stays small."""

import sys
import zipfile
from pathlib import Path

wheel = Path(sys.argv[1])
names = set(zipfile.ZipFile(wheel).namelist())
needed = {f"cysweeper/{name}" for name in ("py.typed", "capi.pxd", "_core/codes.pxd")}
needed |= {name.split(".")[0] + ".pyi" for name in names if name.endswith(".so")}
needed |= {path.relative_to("src").as_posix() for path in Path("src").rglob("*.py")}
sources = [name for name in names if name.endswith((".c", ".pyx", ".pxi"))]
size = wheel.stat().st_size
assert needed <= names, f"the wheel lacks {needed - names}"
assert not sources, f"the wheel holds {sources}"
assert size < 1_500_000, f"the wheel has {size} bytes"
print(f"{wheel.name}: {size // 1000} kB")
