#!/bin/sh
# The build and test commands of `make mutate`. A mutant meets only the tests of its own part, and each
# program is linked just before it runs, since most mutants die in the first.
set -e
unset MAKEFLAGS MAKELEVEL

# The tests of src/PART or fakes/PART are in tests/unit/PART* and tests/contract/PART. A few parts are
# also tested through others.
patterns_for() {
    part=${1#*/}
    part=${part%%[/.]*}
    case $1 in
    src/check/*) echo 'unit/check_* unit/check' ;;
    src/mock/*) echo 'unit/mock unit/mock_*' ;;
    src/core/*) echo 'unit/core* unit/factory*' ;;
    src/inject/*) echo 'unit/inject* unit/runner*' ;;
    src/port/*) echo 'unit/port* unit/check* unit/runner*' ;;
    src/system/*) echo 'contract/*' ;;
    src/tools/*) echo 'unit/mockgen unit/mutate' ;;
    fakes/fs/*) echo 'unit/fs* contract/fs unit/power*' ;;
    fakes/power/*) echo 'unit/power*' ;;
    fakes/*) echo "unit/$part* unit/fakes* contract/$part" ;;
    *) echo "unit/$part* contract/$part" ;;
    esac
}

folders_for() (
    cd tests
    found=$(for folder in $(patterns_for "$1"); do [ ! -d "$folder" ] || echo "$folder"; done)
    [ "$found" ] || { echo "tests/mutants.sh knows of no tests for $1" >&2; exit 1; }
    echo "$found"
)

# The first and the last run have no mutant, and cover all that MUTATE names.
folders=$(for file in ${VFAKE_MUTATE_FILE:-${MUTATE:?}}; do folders_for "$file"; done)
programs=$(echo "$folders" | awk '!seen[$0]++ { print "build/tests/" $0 "/run" }')

# Leaves out slow tests, most of which run the compiler, and keeps the slowest of the rest for last.
run() {
    set -- "$1" --exclude '*.compiling.*' --exclude '*_do_not_compile*'
    case $1 in
    */unit/core/*) set -- "$@" --exclude '*_built_with_ndebug' ;;
    */unit/factory_sweep/*) set -- "$@" --exclude '*.pools_and_their_names_grow_past_pages' ;;
    */contract/fs/*) set -- "$@" --exclude '*.a_planted_difference_*' --exclude '*_on_random_steps' ;;
    esac
    case $1 in */unit/core/* | */unit/check*) seconds=2 ;; *) seconds=5 ;; esac
    set -- "$@" --jobs 1 --fail-fast --timeout $seconds
    case $1 in
    */unit/power/*) last='*.workloads_leave_*' ;;
    */contract/fs/*) last='*_at_length' ;;
    *) last= ;;
    esac
    "$@" ${last:+--exclude "$last"}
    [ -z "$last" ] || "$@" "$last"
}

build() { make -rs BUILD=build AR=gcc-ar CFLAGS='-O0 -pipe' LDFLAGS=-fuse-ld=gold "$@"; }

if [ "$1" = build ]; then
    [ -z "$VFAKE_MUTATE_FILE" ] || programs=${programs%%[[:space:]]*}
    build $programs
    exit
fi

first=yes
for program in $programs; do
    [ "$first" ] || build "$program"
    first=
    run "$program"
done
