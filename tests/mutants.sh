#!/bin/sh
# The build and test commands of `make mutate`. A mutant meets only the tests of its own part, and each
# program is linked just before it runs, since most mutants die in the first.
set -e
unset MAKEFLAGS MAKELEVEL

folders_for() {
    case $1 in
    src/core/*) echo unit/core unit/factory_sweep ;;
    src/check/*) echo unit/check_inside unit/check ;;
    src/mock/*) echo 'unit/mock*' ;;
    fakes/fs/power_*) echo 'unit/power*' ;;
    fakes/fs/*) echo 'unit/fs* contract/fs unit/power*' ;;
    fakes/*) echo 'unit/fakes* contract/allocator contract/clock contract/random contract/stream' ;;
    esac
}

# The first and the last run have no mutant, and cover all that MUTATE names.
files=${VFAKE_MUTATE_FILE:-${MUTATE:-src/core/ src/check/ src/mock/ fakes/fs/ fakes/}}
folders=$(for file in $files; do folders_for "$file"; done | awk '!seen[$0]++')

# Leaves out slow tests, most of which run the compiler, and keeps the slowest of the rest for last.
run() {
    case $1 in
    */unit/core/*) set -- "$1" --exclude '*.compiling.*' --exclude '*_built_with_ndebug' ;;
    */unit/factory_sweep/*) set -- "$1" --exclude '*.pools_and_their_names_grow_past_pages' ;;
    */contract/fs/*) set -- "$1" --exclude '*.a_planted_difference_*' --exclude '*_on_random_steps' ;;
    */unit/check/*) set -- "$1" --exclude '*_do_not_compile' ;;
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

programs=$(cd tests && for folder in $folders; do echo "build/tests/$folder/run"; done)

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
