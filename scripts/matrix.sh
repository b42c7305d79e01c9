#!/usr/bin/env bash
# Build and test on each supported Python, processor and system, or on the targets named.
# Usage: matrix.sh PYTHON FOLDER [TARGET...]
#
# Needs x86-64 Linux with micromamba, and Debian's qemu-user, gcc-aarch64-linux-gnu,
# libc6-dev-arm64-cross, wine, wine64 and gcc-mingw-w64-x86-64-win32. Uses ccache if it is there.
# The tests pin what seeds give, so passing shows that all agree.
#
# The targets macos-arm64, macos-x86_64 and musl only compile and link, with the clang in PyPI's
# ziglang. That shows that clang and those systems' C headers take the code, and not that it runs.
# musl borrows the Python headers of a glibc build.
#
# FOLDER keeps each target's Python and log between runs. Delete it to get the newest packages.
# PYTHON compiles for every target, against that target's headers, so Cython runs only once.
set -euo pipefail

host=$(realpath --no-symlinks "$1")
work=$(realpath --canonicalize-missing "$2")
shift 2
[ $# -gt 0 ] || set -- 3.11 3.12 3.13 3.14 3.14t 3.15 oldest-numpy no-avx2 aarch64 windows \
    macos-arm64 macos-x86_64 musl
export PATH=/usr/lib/ccache:$PATH PIP_COMPILE=0
unset PYTHONDONTWRITEBYTECODE PYTHONPATH

# Work on a copy, so that the checkout may change meanwhile.
mkdir -p "$work/source/build"
find "$work/source" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
rm -rf "$work"/source/build/{cython,lib-*,temp-*}
cp -r src tests benchmarks examples docs scripts setup.py pyproject.toml README.md LICENSE \
    "$work/source"
cd "$work/source"

# environment NAME CONDA_ARGUMENTS...: set $prefix and $python, and make them if they are missing.
environment() {
    prefix=$work/$1 python=$work/$1/bin/python
    [ -e "$prefix/created" ] && return
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${@:2}"
    touch "$prefix/created"
}

# with_packages COMMAND...: install the tests' packages, unless they are there as now declared.
with_packages() {
    cmp --silent pyproject.toml "$prefix/pyproject.toml" && return
    "$@" --quiet --group test
    cp pyproject.toml "$prefix"
}

install() { with_packages "$host" -m pip --python "$python" install "$@"; }

# build NAME FLAGS [BUILD_EXT_ARGUMENTS...]: compile against $prefix, once in a run, and install.
# Setuptools puts CFLAGS ahead of the host's own include paths.
build() {
    local lib=build/lib-$1 packages headers
    packages=$(dirname "$(find "$prefix" -maxdepth 4 -type d -path '*/site-packages/numpy')")
    headers=$(dirname "$(find "$prefix/include" -name Python.h)")
    CFLAGS="$2 -g0 -fwrapv -I$headers -I$packages/numpy/_core/include" \
        SETUPTOOLS_EXT_SUFFIX=${suffix:-.so} "$host" setup.py --quiet \
        build --build-lib "$lib" --build-temp "build/temp-$1" build_ext "${@:3}" >/dev/null
    rm -rf "$packages/cysweeper"
    cp -r "$lib/cysweeper" "$packages"
}

# wrap NAME COMMAND...: make $python a script, since an emulator does not follow a child process.
wrap() {
    printf '#!/bin/sh\nexec %s -0 "%s" "%s" "$@"\n' "${*:2}" "$prefix/bin/$1" "$python" \
        >"$prefix/bin/$1"
    python=$prefix/bin/$1
    chmod +x "$python"
}

check() {
    "$python" -m cysweeper --version
    CFLAGS="-O1 -g0" "$python" -m pytest -q "$@"
}

RELEASE="-O3 -DNDEBUG"
# Compiles in half the time, and leaves on the assertions in Python's headers.
QUICK="-O1"

released_on_3_11() {
    environment 3.11 python=3.11
    install
    build 3.11 "$RELEASE"
}

# compile_only NAME CONDA_PLATFORM WHEEL_PLATFORM PYTHON_PLATFORM ZIG_TARGET [LINKER_FLAGS]
compile_only() {
    CONDA_OVERRIDE_OSX=13 environment "$1" --platform "$2" --no-deps python=3.12
    local packages=$prefix/lib/python3.12/site-packages
    [ -e "$packages/numpy" ] || "$host" -m pip install --quiet --platform "$3" \
        --python-version 3.12 --only-binary :all: --target "$packages" numpy
    [ -e "$work/zig/ziglang" ] || "$host" -m pip install --quiet --target "$work/zig" ziglang
    local cc="$work/zig/ziglang/zig cc -target $5 -fno-sanitize=undefined"
    ZIG_GLOBAL_CACHE_DIR=$work/zig/cache CC=$cc LDSHARED="$cc -shared ${6:-}" \
        _PYTHON_HOST_PLATFORM=$4 build "$1" "$QUICK"
    echo "$(find "$packages/cysweeper" -name '*.so' | wc -l) modules compiled and linked, but not run"
}

run_target() {
    case $1 in
    3.11)
        released_on_3_11
        check
        ;;
    3.*t)
        environment "$1" "python=${1%t}" python-freethreading
        install
        build "$1" "$RELEASE"
        check
        ;;
    3.*)
        environment "$1" "python=$1" "python_abi=*=*_cp${1/./}"
        install
        build "$1" "$QUICK"
        check
        ;;
    oldest-numpy) # as a wheel meets it: compiled against the newest
        released_on_3_11
        environment "$1" python=3.11
        install "numpy==$(sed -n 's/^dependencies = \["numpy>=\(.*\)"\]/\1/p' pyproject.toml)"
        PYTHONPATH=$PWD/build/lib-3.11 check
        ;;
    no-avx2) # 3.11 has tested these paths. Here they must be chosen, and every module must run.
        released_on_3_11
        wrap sandy-bridge qemu-x86_64 -cpu SandyBridge,-x2apic,-tsc-deadline
        check tests/fill/test_{paths,characters}.py tests/package/test_{capi,docs}.py \
            @scripts/core-tests.txt
        ;;
    aarch64)
        CONDA_OVERRIDE_GLIBC=2.36 environment "$1" --platform linux-aarch64 python=3.12
        # On qemu's default processor, NumPy gets products of float32 matrices wrong.
        wrap emulated qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu
        install
        export CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared"
        _PYTHON_HOST_PLATFORM=linux-aarch64 build "$1" "$RELEASE"
        check @scripts/core-tests.txt
        ;;
    windows) # Windows' Python, types and files, but not its compiler
        environment "$1" --platform win-64 python=3.12
        rm -f "$prefix/DLLs/_wmi.pyd" # `platform` needs it gone to work under Wine
        # pip reads markers for the host, so it misses what only Windows needs.
        with_packages "$host" -m pip install --platform win_amd64 --python-version 3.12 \
            --only-binary :all: --upgrade --target "$prefix/Lib/site-packages" colorama
        CC=x86_64-w64-mingw32-gcc LDSHARED="x86_64-w64-mingw32-gcc -shared -static-libgcc" \
            suffix=.pyd build "$1" "$RELEASE -DMS_WIN64=" --link-objects "$prefix/python312.dll"
        export WINEPREFIX=$work/wine WINEPATH=Z:$prefix/Library/bin WINEDEBUG=-all
        export WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b'
        [ -e "$WINEPREFIX" ] || { wineboot --init && wine winecfg -v win10; }
        under_wine() { wine "$prefix/python.exe" "$@" </dev/null 2>&1 | cat; } # it needs pipes
        # Left out: what calls a compiler from a test, and the count of leaks, which others cover.
        python=under_wine check --ignore tests/package/test_fuzz.py \
            -k "not test_cimport and not test_fuzz and not test_a_million_calls"
        ;;
    macos-arm64)
        compile_only "$1" osx-arm64 macosx_14_0_arm64 macosx-11.0-arm64 aarch64-macos.11.0 \
            "-undefined dynamic_lookup"
        ;;
    macos-x86_64)
        compile_only "$1" osx-64 macosx_14_0_x86_64 macosx-11.0-x86_64 x86_64-macos.11.0 \
            "-undefined dynamic_lookup"
        ;;
    musl)
        compile_only "$1" linux-64 musllinux_1_2_x86_64 linux-x86_64 x86_64-linux-musl
        ;;
    *)
        echo "no such target: $1" >&2
        exit 2
        ;;
    esac
}

summary=() failed=0
for target; do
    echo "== $target"
    log=$work/$target.log start=$SECONDS
    # Inside `if` or `||`, bash would ignore `set -e` and test what had failed to build.
    set +e
    (set -e; run_target "$target") 2>&1 | tee "$log"
    status=$?
    set -e
    if [ $status = 0 ]; then verdict=ok; else verdict=FAILED failed=1; fi
    summary+=("$(printf '%-13s %-7s %4d s  %s' "$target" $verdict $((SECONDS - start)) \
        "$(tail -n 1 "$log")")")
done
printf '%s\n' "== Summary, with the logs in $work" "${summary[@]}"
exit $failed
