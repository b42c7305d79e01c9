#!/usr/bin/env bash
# Build and test on each supported Python, compiler, processor and system, or on the targets named.
# Usage: matrix.sh HOST FOLDER [TARGET...]    docs/contributing.md says what each target shows.
#
# Needs x86-64 Debian with micromamba, and the packages autoconf, automake, libltdl-dev, qemu-user,
# gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, gcc-i686-linux-gnu, libc6-dev-i386-cross, wine,
# wine64 and gcc-mingw-w64-x86-64-win32. Uses ccache if it is there.
#
# FOLDER keeps each target's Python and log between runs. Delete it to get the newest packages.
# Each CPython tests its own wheel. For the other targets HOST compiles, against that target's
# headers, so Cython runs only once. The tests pin what seeds give, so passing shows that all agree.
set -euo pipefail

host=$(realpath --no-symlinks "$1") work=$(realpath --canonicalize-missing "$2")
shift 2
source scripts/pythons.sh
[ $# -gt 0 ] || set -- "${SUPPORTED[@]}" oldest-numpy frozen no-avx2 clang like-msvc musl i386 \
    aarch64 windows macos-arm64 macos-x86_64 pyodide
export PATH=/usr/lib/ccache:$PATH PIP_COMPILE=0
unset PYTHONDONTWRITEBYTECODE PYTHONPATH CYSWEEPER_SIMD

# Work on the sdist, so that it is shown to be whole and the checkout may change meanwhile.
rm -rf "$work/source"
mkdir -p "$work/source/dist"
cp dist/*.tar.gz "$work/source/dist"
cd "$work/source"
tar --extract --strip-components=1 --file dist/*.tar.gz

# The path of the fill that this processor allows, as the kernel sees it.
has() { for flag; do grep --quiet --word-regexp "$flag" /proc/cpuinfo || return; done; }
below_avx512=$(has avx2 bmi2 && echo avx2 || echo sse2)
widest=$(has avx512{bw,vl,_vpopcntdq} && echo avx512 || echo "$below_avx512")

install() { "$host" -m pip --python "$python" --quiet install "$@"; }

# install_for PLATFORM VERSION FOLDER PIP_ARGUMENTS...: for a Python that cannot run pip here.
install_for() {
    "$host" -m pip --quiet install --platform "$1" --python-version "$2" --only-binary :all: \
        --upgrade --target "${@:3}"
}

# from_wheel VERSION [NAME PACKAGES...]: $python becomes a venv with that CPython's wheel in it.
from_wheel() {
    local wheel="dist/*-cp${1/./}-manylinux*.whl"
    [ -e $wheel ] || bash scripts/wheels.sh "$host" "$work" "$1"
    prefix=$work/${2:-$1}-wheel python=$work/${2:-$1}-wheel/bin/python
    [ $# = 1 ] && return
    "$work/$1/bin/python" -m venv --clear --without-pip "$prefix"
    install "${@:3}" $wheel
}

# build NAME FLAGS [BUILD_EXT_ARGUMENTS...]: compile against $prefix, and install there.
# Setuptools puts CFLAGS ahead of the host's own include paths.
build() {
    local packages headers
    packages=$(dirname "$(find "$prefix" -maxdepth 5 -type d -path '*-packages/numpy')")
    headers=$(dirname "$(find "$prefix" -path '*/include/*' -name Python.h)")
    CFLAGS="$2 -g0 -fwrapv -I$headers -I$packages/numpy/_core/include" \
        SETUPTOOLS_EXT_SUFFIX=${suffix:-.so} "$host" setup.py --quiet \
        build --build-lib "build/lib-$1" --build-temp "build/temp-$1" build_ext "${@:3}" >/dev/null
    rm -rf "$packages/cysweeper"
    cp -r "build/lib-$1/cysweeper" "$packages"
}

compile_with() { export CC=$1 LDSHARED="$1 -shared ${2:-}"; }

# with_zig TARGET [LINKER_FLAGS]: compile with the clang in PyPI's ziglang.
with_zig() {
    [ -e "$work/zig/ziglang" ] || "$host" -m pip --quiet install --target "$work/zig" ziglang
    export ZIG_GLOBAL_CACHE_DIR=$work/zig/cache
    compile_with "$work/zig/ziglang/zig cc -target $1 -fno-sanitize=undefined" "${2:-}"
}

# check PATH [PYTEST_ARGUMENTS...]: the build must pick that path of the fill, and pass the tests.
check() {
    local version
    version=$("$python" -m cysweeper --version)
    echo "$version"
    [[ $version == *"($1)"* ]] || { echo "the fill should have picked $1"; exit 1; }
    CFLAGS="-O1 -g0" "$python" -m pytest -q --max-worker-restart=0 "${@:2}"
}

only_built() {
    echo "$(find "build/lib-$1" -name '*.so' | wc -l) modules compiled and linked, but not run"
}

# macos NAME CONDA_PLATFORM WHEEL_PLATFORM PYTHON_PLATFORM ZIG_TARGET
macos() {
    CONDA_OVERRIDE_OSX=13 conda_python "$1" --platform "$2" --no-deps python=3.12
    install_for "$3" 3.12 "$prefix/lib/python3.12/site-packages" numpy
    with_zig "$5" "-undefined dynamic_lookup"
    _PYTHON_HOST_PLATFORM=$4 build "$1" -O1
    only_built "$1"
}

RELEASE="-O3 -DNDEBUG"
# These call a compiler for the machine's own Python, which is not the one under test.
NO_COMPILER=(--ignore=tests/{package/test_{build,fuzz},player/test_fitting}.py)
NOT_COMPILING="not test_cimport and not test_fuzz and not test_avx2_is_built"

run_target() {
    case $1 in
    3.*)
        from_wheel "$1"
        install --group test
        check "$widest"
        ;;
    oldest-numpy) # as a wheel meets it: compiled against the newest
        from_wheel 3.11 "$1" --group test \
            "numpy==$(sed -n 's/^dependencies = \["numpy>=\(.*\)"\]/\1/p' pyproject.toml)"
        check "$widest"
        ;;
    frozen)
        from_wheel 3.11 "$1" pyinstaller
        rm -rf "$work/app" && mkdir "$work/app" && cp scripts/app.py "$work/app" && cd "$work/app"
        "$python" -m PyInstaller app.py 2>pyinstaller.log || { cat pyinstaller.log; exit 1; }
        "$python" app.py >expected.txt
        rm -rf "$prefix"
        dist/app/app | diff expected.txt -
        echo "the frozen app prints what the plain one does"
        ;;
    no-avx2) # 3.11 has tested these paths. Here they must be chosen, and every module must run.
        from_wheel 3.11 "$1" --group test
        wrap sandy-bridge qemu-x86_64 -cpu SandyBridge,-x2apic,-tsc-deadline -0
        check sse2 tests/fill/test_{paths,characters}.py tests/package/test_{capi,docs}.py \
            @scripts/core-tests.txt
        ;;
    clang)
        conda_python "$1" python=3.12
        install --group test
        (with_zig x86_64-linux-gnu && build "$1" "$RELEASE")
        check "$widest" @scripts/core-tests.txt
        ;;
    like-msvc) # the source that MSVC would take, compiled by gcc
        conda_python "$1" python=3.12
        install --group test
        build "$1" "$RELEASE -DCYSWEEPER_LIKE_MSVC"
        check "$widest" tests/fill tests/game tests/layouts
        ;;
    musl)
        musl_python
        install_for musllinux_1_2_x86_64 $DEBIAN_PYTHON \
            "$prefix/usr/lib/python$DEBIAN_PYTHON/site-packages" --group test
        compile_with "$musl_cc"
        build "$1" "$RELEASE"
        check "$widest"
        ;;
    i386)
        i386_python
        local packages=$prefix/usr/lib/python3/dist-packages
        install_for any $DEBIAN_PYTHON "$packages" textual cloudpickle farama-notifications
        install_for any $DEBIAN_PYTHON "$packages" --no-deps gymnasium
        compile_with i686-linux-gnu-gcc
        _PYTHON_HOST_PLATFORM=linux-i686 build "$1" "$RELEASE"
        # This Python exits through unaligned atomics, which Linux can stall while threads are busy.
        check sse2 "${NO_COMPILER[@]}" -k "$NOT_COMPILING and not test_python_can_exit"
        ;;
    aarch64)
        CONDA_OVERRIDE_GLIBC=2.36 conda_python "$1" --platform linux-aarch64 python=3.12
        # On qemu's default processor, NumPy gets products of float32 matrices wrong.
        wrap emulated qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu -0
        install --group test
        compile_with aarch64-linux-gnu-gcc
        _PYTHON_HOST_PLATFORM=linux-aarch64 build "$1" "$RELEASE"
        check neon @scripts/core-tests.txt
        ;;
    windows) # Windows' Python, types and files, but not its compiler
        conda_python "$1" --platform win-64 python=3.12
        rm -f "$prefix/DLLs/_wmi.pyd" # `platform` needs it gone to work under Wine
        # pip reads markers for the host, so it misses colorama, which only Windows needs.
        install_for win_amd64 3.12 "$prefix/Lib/site-packages" --group test colorama
        compile_with x86_64-w64-mingw32-gcc -static-libgcc
        suffix=.pyd build "$1" "$RELEASE -DMS_WIN64=" --link-objects "$prefix/python312.dll"
        rm "$prefix"/Lib/site-packages/cysweeper/_core/fill/avx512.pyd # built for Linux alone
        export WINEPREFIX=$work/wine WINEPATH=Z:$prefix/Library/bin WINEDEBUG=-all
        export WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b'
        [ -e "$WINEPREFIX" ] || { wineboot --init && wine winecfg -v win10; }
        under_wine() { wine "$prefix/python.exe" "$@" </dev/null 2>&1 | cat; } # it needs pipes
        # The count of leaks is left to the other targets.
        python=under_wine check "$below_avx512" "${NO_COMPILER[@]}" \
            -k "$NOT_COMPILING and not test_a_million_calls"
        ;;
    macos-arm64)
        macos "$1" osx-arm64 macosx_14_0_arm64 macosx-11.0-arm64 aarch64-macos.11.0
        ;;
    macos-x86_64)
        macos "$1" osx-64 macosx_14_0_x86_64 macosx-11.0-x86_64 x86_64-macos.11.0
        ;;
    pyodide) # borrows the headers of i386, whose words are as wide
        conda_python emscripten emscripten=4.0.9
        export PATH=$prefix/bin:$PATH CC=emcc LDSHARED="emcc -sSIDE_MODULE=1"
        i386_python
        # On 32 bits, a silent narrowing is a wrong size or a wrong count.
        _PYTHON_HOST_PLATFORM=emscripten-4.0.9-wasm32 build "$1" "-O1 -Werror=shorten-64-to-32"
        only_built "$1"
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
