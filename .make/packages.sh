#!/bin/sh
# usage: packages.sh install|check GROUP...
# Finds what the groups need and this machine lacks. `check` names the packages and fails;
# `install` gets them with apt-get, unless INSTALL_PACKAGES=no.
set -eu

: "${CC:=cc}" "${CPPFLAGS:=}" "${PKG_CONFIG:=pkg-config}" "${PYTEST:=pytest-3}"
action=$1
shift
groups=" $* "
required=
optional=

# A row gives the groups, the Debian package, and a probe. Probes look for the thing itself, so
# that a tool which was installed in another way counts. Of A/B, the first that apt has is taken.
survey() {
    need build gcc program "${CC%% *}"
    need build libc6-dev header stdio.h
    need build binutils program ar
    need build pkg-config program "$PKG_CONFIG"
    need build libarchive-dev library libarchive
    need build libxml2-dev library libxml-2.0
    need build libdw-dev library libdw
    need build libelf-dev library libelf
    need build libiberty-dev header libiberty/demangle.h
    need build libjansson-dev library jansson
    need build libmd4c-dev library md4c
    need build libmd4c-html0-dev/libmd4c-html-dev library md4c-html
    need build nettle-dev library nettle
    need build libxxhash-dev library libxxhash
    need build libyaml-dev library yaml-0.1
    need build libzstd-dev library libzstd
    need build zlib1g-dev library zlib
    want demo,test,bench,deb libcapstone-dev library capstone
    need lint libcapstone-dev library capstone

    need demo,test,lint,bench valgrind program valgrind
    want demo,test,bench "linux-perf/linux-tools-$(uname -r)/linux-tools-generic" perf --version
    need test strace program strace
    need demo,test g++ program g++
    need demo,test fp-compiler program fpc
    need demo,test patch program patch

    need test,lint libcmocka-dev library cmocka
    need test,bench python3 program python3
    need test python3-pytest program "${PYTEST%% *}"
    need test python3-pytest-xdist pytest_plugin xdist
    need test python3-pytest-timeout pytest_plugin timeout
    need test locales test -e /usr/share/i18n/locales/de_DE
    want test libc6-dbg libc_debug_file
    need test gfortran program gfortran
    need test,lint,fuzz clang program clang
    need test llvm program llvm-addr2line
    need test dwz program dwz
    need test lld program ld.lld
    need test bsdutils program script
    need test libxml2-utils program xmllint
    need test cmark-gfm program cmark-gfm
    need test tidy program tidy
    need test graphviz program dot
    need test poppler-utils program pdftotext
    need test chromium/chromium-browser program chromium chromium-browser
    need test,lint nodejs program node
    need test npm program npm
    need test,bench hyperfine program hyperfine
    need test libbenchmark-dev library benchmark
    need test,bench time test -x /usr/bin/time
    want bench default-jdk-headless program javac
    want bench openjdk-17-dbg test -d /usr/share/doc/openjdk-17-dbg
    need test zsh program zsh
    need test,bench xz-utils program xz
    need test,bench zstd program zstd
    need test bzip2 program bzip2
    need test git program git
    need test man-db program man

    need lint clang-format program clang-format
    need lint clang-tidy program clang-tidy
    need lint shellcheck program shellcheck
    need lint flake8 program flake8
    need lint eslint program eslint
    need fuzz libclang-rt-dev/clang fuzzer_runtime
    need deb dpkg-dev program dpkg-shlibdeps
}

program() {
    for name; do
        command -v "$name" && return
    done
    return 1
}

library() {
    $PKG_CONFIG --exists "$1"
}

header() {
    # shellcheck disable=SC2086 # CPPFLAGS is a list of words
    echo "#include <$1>" | $CC $CPPFLAGS -E -x c -
}

pytest_plugin() {
    $PYTEST --version --version 2>&1 | grep "pytest-$1"
}

libc_debug_file() {
    id=$(LC_ALL=C readelf -n "$($CC -print-file-name=libc.so.6)" | sed -n 's|.*Build ID: \(..\)|\1/|p')
    test -e "/usr/lib/debug/.build-id/$id.debug"
}

fuzzer_runtime() {
    find "$(clang -print-resource-dir)/lib/" -name 'libclang_rt.fuzzer*' | grep .
}

# usage: lacks GROUP,... PROBE...
lacks() {
    for group in $(echo "$1" | tr , ' '); do
        case $groups in *" $group "*)
            shift
            ! "$@" >/dev/null 2>&1
            return
            ;;
        esac
    done
    return 1
}

need() {
    users=$1 package=$2
    shift 2
    if lacks "$users" "$@"; then required="$required $package"; fi
}

# Like `need`, but the work goes on without the package. One that is installed and still does not
# work, such as perf for another kernel, is not asked for again.
want() {
    users=$1 package=$2
    shift 2
    lacks "$users" "$@" || return 0
    for choice in $(choices "$package"); do
        if dpkg-query -W -f '${Status}' "$choice" 2>/dev/null | grep -q 'ok installed'; then return; fi
    done
    optional="$optional $package"
}

choices() {
    echo "$1" | tr / ' '
}

first_choices() {
    echo "$1" | sed 's|/[^ ]*||g'
}

# Prints the choice that apt can install, with a space before it, or nothing.
available() {
    for choice in $(choices "$1"); do
        if LC_ALL=C apt-cache policy "$choice" | grep -q 'Candidate: [0-9]'; then
            echo " $choice"
            return
        fi
    done
}

stop() {
    echo "Missing packages, by their Debian names:$(first_choices "$required")" >&2
    echo "$1" >&2
    exit 1
}

# Goes on if only optional packages are missing.
cannot_install() {
    [ -z "$required" ] || stop "$1"
    echo "Going on without optional packages:$(first_choices "$optional")"
    exit 0
}

# Shows the output only of a failure.
apt_get() {
    output=$($sudo env DEBIAN_FRONTEND=noninteractive apt-get -q "$@" 2>&1) && return
    echo "$output" >&2
    return 1
}

install_missing() {
    [ "${INSTALL_PACKAGES:-yes}" = yes ] ||
        cannot_install "INSTALL_PACKAGES is $INSTALL_PACKAGES, so install them yourself."
    program apt-get >/dev/null ||
        cannot_install "This system has no apt-get, so install their counterparts yourself."
    sudo=
    if [ "$(id -u)" != 0 ]; then
        sudo=$(program sudo) || cannot_install "There is no sudo, so install them as root."
    fi

    echo "Updating the package lists${sudo:+ through sudo} (INSTALL_PACKAGES=no turns this off)"
    # One unreachable source fails the update, while the others may hold all that is needed.
    apt_get update || true
    chosen=
    for package in $required; do
        choice=$(available "$package")
        [ -n "$choice" ] || stop "apt does not have ${package%%/*}."
        chosen=$chosen$choice
    done
    for package in $optional; do
        chosen=$chosen$(available "$package")
    done
    [ -n "$chosen" ] || cannot_install "apt has none of them."
    echo "Installing:$chosen"
    # shellcheck disable=SC2086 # a list of words
    apt_get install -y --no-install-recommends $chosen || cannot_install "apt-get failed."
}

survey
[ -n "$required$optional" ] || exit 0
case $action in
check) stop "Install them, or run 'make packages' to have apt-get do it." ;;
install) install_missing ;;
esac
