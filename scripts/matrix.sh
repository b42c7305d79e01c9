#!/usr/bin/env bash
# Build and test on each supported Python and processor, or on the targets named.
# Usage: matrix.sh PYTHON [TARGET...]
#
# Needs x86-64 Linux with micromamba, and Debian's qemu-user, gcc-aarch64-linux-gnu and
# libc6-dev-arm64-cross. The tests pin what seeds give, so passing shows that all agree.
set -euo pipefail

host=$(realpath --no-symlinks "$1")
shift
[ $# -gt 0 ] || set -- 3.11 3.12 3.13 3.14 3.14t oldest-numpy no-avx2 aarch64
root=$PWD
work=$root/build/matrix
oldest_numpy=$(sed -n 's/^dependencies = \["numpy>=\(.*\)"\]/\1/p' pyproject.toml)

rm -rf "$work/sdist" src/*.egg-info
"$host" -m build --quiet --sdist --outdir "$work/sdist"
sdist=$(echo "$work"/sdist/*.tar.gz)

# Make an environment, and enter a folder that has the tests but not the source.
prepare() {
    prefix=$work/$target/python
    rm -rf "${work:?}/$target"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
    cp -r "$root"/{tests,examples,docs,README.md,pyproject.toml} "$work/$target"
    cd "$work/$target"
    python=$prefix/bin/python
}

install() { "$host" -m pip --python "$python" --quiet install --no-cache-dir "$@"; }

# qemu does not follow a child process, so the tests get a script to start Python with.
emulate() {
    local real=$python
    python=$prefix/bin/emulated
    printf '#!/bin/sh\nexec %s -0 "%s" "%s" "$@"\n' "$*" "$python" "$real" >"$python"
    chmod +x "$python"
}

for target; do
    echo "== $target"
    case $target in
    3.14t)
        prepare python=3.14 python-freethreading
        install "$sdist" --group test
        ;;
    3.*)
        prepare "python=$target"
        install "$sdist" --group test
        ;;
    oldest-numpy)
        prepare python=3.11
        install "$sdist" "numpy==$oldest_numpy" --group test
        ;;
    no-avx2)
        prepare python=3.11
        install "$sdist" --group test
        emulate qemu-x86_64 -cpu SandyBridge,-x2apic,-tsc-deadline
        ;;
    aarch64)
        CONDA_OVERRIDE_GLIBC=2.36 prepare --platform linux-aarch64 python=3.12
        emulate qemu-aarch64 -L /usr/aarch64-linux-gnu
        export CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared"
        install --group test "numpy>=2"
        install --no-build-isolation "$sdist"
        ;;
    *)
        echo "no such target: $target" >&2
        exit 2
        ;;
    esac
    "$python" -m cysweeper --version
    "$python" -m pytest -q
    unset CC LDSHARED
done
