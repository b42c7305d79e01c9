# Gets other Pythons without root, for wheels.sh and matrix.sh, which set $host and $work.
# Each function sets $prefix and $python, and keeps what it got in $work for the next run.

SUPPORTED=(3.11 3.12 3.13 3.14 3.14t 3.15)
DEBIAN_RELEASE=trixie DEBIAN_PYTHON=3.13

# once NAME COMMAND...: set $prefix, and fill it by that command unless an earlier run has.
once() {
    prefix=$work/$1
    [ -e "$prefix/created" ] && return
    rm -rf "$prefix"
    "${@:2}"
    touch "$prefix/created"
}

# conda_python NAME CONDA_ARGUMENTS...
conda_python() {
    once "$1" micromamba create --quiet --yes --prefix "$work/$1" --channel conda-forge "${@:2}"
    python=$prefix/bin/python
}

# cpython VERSION: one of $SUPPORTED.
cpython() {
    case $1 in
    *t) conda_python "$1" "python=${1%t}" python-freethreading ;;
    *) conda_python "$1" "python=$1" "python_abi=*=*_cp${1/./}" ;;
    esac
}

# wrap NAME COMMAND...: make $python a script that runs it through an emulator or a loader, since
# neither follows a child process. The command ends with the option that sets argv[0].
wrap() {
    local script=${python%/*}/$1
    printf '#!/bin/sh\nexec %s "%s" "%s" "$@"\n' "${*:2}" "$script" "$python" >"$script"
    chmod +x "$script"
    python=$script
}

# debian ARCHITECTURE APT_ARGUMENTS...: apt-get on this system's mirror, with its state in $prefix.
debian() {
    local apt=$prefix/apt mirror
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    mkdir -p "$apt"/{lists,archives}/partial
    printf "%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $DEBIAN_RELEASE main\n" \
        deb deb-src >"$apt/sources.list"
    local options=(
        -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::State=$apt" -o Dir::State::status=/dev/null -o "Dir::Cache=$apt"
        -o "Dir::Etc::sourcelist=$apt/sources.list" -o Dir::Etc::sourceparts=-
    )
    apt-get "${options[@]}" update
    (cd "$apt" && apt-get "${options[@]}" --download-only "${@:2}")
}

# unpack_debian ARCHITECTURE PACKAGES...: those and all that they need, under $prefix.
unpack_debian() {
    debian "$1" install --no-install-recommends "${@:2}"
    find "$prefix/apt/archives" -name '*.deb' -exec dpkg-deb --extract {} "$prefix" \;
}

# PyPI has no NumPy or SciPy for i386, so Debian's come with it.
i386_python() {
    once i386 unpack_debian i386 libpython3-dev python3-{numpy-dev,scipy,hypothesis,pytest-xdist}
    # In place of the header that picks a configuration by the compiler's target.
    cp "$prefix"/usr/include/{i386-linux-gnu/,}python$DEBIAN_PYTHON/pyconfig.h
    local libraries=$prefix/usr/lib/i386-linux-gnu
    python=$prefix/usr/bin/python$DEBIAN_PYTHON
    wrap python "$libraries/ld-linux.so.2" \
        --library-path "$libraries:$libraries/blas:$libraries/lapack" --argv0
}

# Debian has musl but no Python for it, so that is compiled, with what zlib and ctypes need.
musl_python() {
    once musl compile_musl_python
    python=$prefix/usr/bin/python$DEBIAN_PYTHON musl_cc="gcc -specs $prefix/musl.specs"
}

compile_musl_python() (
    unpack_debian amd64 musl-dev
    debian amd64 source zlib libffi "python$DEBIAN_PYTHON"
    local musl=$prefix/usr/lib/x86_64-linux-musl
    ln -sf "$musl/libc.so" "$prefix/ld-musl-x86_64.so.1"
    sed "s#/usr/\(lib\|include\)/x86_64-linux-musl#$prefix&#g; s#[/a-z]*/ld-musl#$prefix/ld-musl#" \
        "$musl/musl-gcc.specs" >"$prefix/musl.specs"
    export CC="gcc -specs $prefix/musl.specs" CFLAGS="-O1 -g0 -fPIC" PKG_CONFIG_LIBDIR=/dev/null
    export CPPFLAGS=-I$prefix/usr/include LDFLAGS=-L$prefix/usr/lib
    compile() (
        mkdir "$prefix/apt/$1" && cd "$_"
        tar --extract --strip-components=1 --file ../"$1"_*.orig.tar.?z
        [ -e configure ] || autoreconf --install
        sed -i 's/--print-multiarch/--no-such-option/' configure # gcc would name glibc
        ./configure --prefix="$prefix/usr" "${@:2}"
        make --jobs="$(nproc)"
        make install
    ) >>"$prefix/compile.log" 2>&1
    compile zlib --static
    compile libffi --disable-{shared,docs,exec-static-tramp,multi-os-directory}
    compile "python$DEBIAN_PYTHON" --without-{ensurepip,mimalloc} --build=x86_64-linux-musl \
        OPT=-DNDEBUG
)
