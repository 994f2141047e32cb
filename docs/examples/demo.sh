#!/bin/sh
# usage: LINELIGHT=/path/to/linelight demo.sh FOLDER
# Copies the examples to FOLDER/examples, profiles them there, and writes reports into FOLDER.
set -eu

examples=$(cd "$(dirname "$0")" && pwd)
LINELIGHT_MK=$examples/../../templates/make/linelight.mk
export LINELIGHT LINELIGHT_MK
shown=$1
mkdir -p "$1"
demo=$(cd "$1" && pwd)
log=$demo/demo.log

heading() {
    printf '\n== %s\n\n' "$1"
}

# Shows the output only of a failure.
quietly() {
    "$@" >"$log" 2>&1 || { cat "$log" >&2; exit 1; }
}

copy_example() {
    rm -rf "$demo/examples/$2"
    mkdir -p "$demo/examples/$2"
    cp "$examples/profilers.mk" "$demo/examples/"
    cd "$demo/examples/$2"
    find "$examples/$1" -maxdepth 1 -type f -exec cp {} . \;
}

output_of() {
    case $1 in
    perf) echo out/perf.txt ;;
    gprof) echo out/gmon.out ;;
    *) echo "out/$1.out" ;;
    esac
}

# usage: try_tool TOOL COMMAND...
# Adds the tool to $tools if the command works, and says why not otherwise.
try_tool() {
    tool=$1
    shift
    if ! command -v "$1" >/dev/null; then
        echo "$tool is left out: $1 is not installed."
    elif "$@" >"$log" 2>&1; then
        tools="$tools $tool"
    elif grep -q perf_event_paranoid "$log"; then
        echo "$tool is left out: the setting kernel.perf_event_paranoid does not let it record."
    else
        echo "$tool is left out: $(grep -v -m 1 -e '^Error:$' -e '^$' "$log")"
    fi
}

# usage: profile EXAMPLE TITLE TOOL...
# Leaves the shell in the example's folder, and the profiles' names in $inputs.
profile() {
    name=$1 title=$2
    shift 2
    copy_example "$name" "$name"
    inputs='' used=''
    for tool; do
        case "$tools " in *" $tool "*)
            inputs="$inputs $(output_of "$tool")"
            used="${used:+$used, }$tool"
            ;;
        esac
    done
    [ -n "$inputs" ] || return 0
    printf '%-18s%-44s%s\n' "$name" "$title" "$used"
    # shellcheck disable=SC2086 # a list of words
    quietly make $inputs
    for ending in html md; do
        # shellcheck disable=SC2086
        quietly "$LINELIGHT" report $inputs --title "$title" -o "$demo/$name.$ending"
    done
}

heading 'Profiling the examples'
tools=' gprof'
try_tool perf perf record -q -N -e cpu-clock:u -o "$demo/probe" true
for tool in callgrind cachegrind; do
    try_tool $tool valgrind -q --tool=$tool --$tool-out-file="$demo/probe" true
done
rm -f "$demo/probe" "$demo/probe.old"

profile calls 'Small functions in a loop (C)' callgrind gprof
profile primes 'A slow and a fast function (C++)' gprof perf
profile shellsort-cpp 'Shell sort (C++)' callgrind perf
profile shellsort-pascal 'Shell sort (Pascal)' callgrind perf
profile cache 'Random reads from large arrays (C)' perf callgrind cachegrind

# shellcheck disable=SC2086
if [ -n "$inputs" ]; then
    events=
    for event in perf:samples callgrind:Ir cachegrind:D1mr; do
        case "$tools " in *" ${event%:*} "*) events="$events --event $event" ;; esac
    done
    heading 'Where the time goes: linelight annotate'
    "$LINELIGHT" annotate $inputs $events --function sum_orders
    heading 'Why: the findings of linelight summary'
    "$LINELIGHT" summary $inputs >"$log"
    sed -n '/^Findings$/,/^$/p' "$log" | sed '1d;$d'
fi

case $tools in *cachegrind*)
    heading 'What changed with both arrays in one: make profile-baseline, edit, make profile-diff'
    copy_example cache cache-improved
    quietly make profile-baseline
    quietly patch orders.c one-array.patch
    quietly make profile
    make -s profile-diff 2>"$log" || { cat "$log" >&2; exit 1; }
    cp out/latest/diff.html "$demo/before-and-after.html"
    cp out/latest/diff.md "$demo/before-and-after.md"
    ;;
esac

case $tools in *callgrind*)
    heading 'What will be slow on a larger input: linelight record --sizes'
    copy_example growth growth
    quietly make out/sizes
    "$LINELIGHT" summary out/sizes >"$log"
    sed -n '1,/^$/p; /grows as/,/^$/p' "$log"
    for ending in html md; do
        quietly "$LINELIGHT" report out/sizes --title 'Growth with the size (C)' -o "$demo/growth.$ending"
    done
    ;;
esac

rm -f "$log"
heading 'Reports, each with a .md beside it'
for page in "$demo"/*.html; do
    echo "$shown/${page##*/}"
done
