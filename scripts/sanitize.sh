#!/usr/bin/env bash
# Build with AddressSanitizer and UBSan in build/sanitize, and run Python on that build.
# Usage: sanitize.sh PYTHON ARGUMENTS...    Needs gcc on Linux.
set -euo pipefail

flags="-fsanitize=address,undefined -fno-sanitize-recover=all"
CC=gcc CFLAGS="-O1 -g1 $flags -fno-wrapv" LDFLAGS="$flags" "$1" setup.py --quiet \
    build --build-lib build/sanitize/lib --build-temp build/sanitize/temp

# Python's own allocator would hide overruns, and Python never frees all that it allocates.
# ASan needs libstdc++ loaded early to intercept the exceptions of C++ modules such as SciPy's.
export PYTHONPATH="$PWD/build/sanitize/lib" PYTHONMALLOC=malloc
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so.6)"
export LD_PRELOAD
"$1" -c "import cysweeper; assert 'sanitize' in cysweeper.__file__, cysweeper.__file__"
exec "$@"
