#!/bin/sh
# The build and test commands of `make mutate`. A mutant meets only the tests of its own part, and each
# program is linked just before it runs, since most mutants die in the first.
set -e
unset MAKEFLAGS MAKELEVEL

core='unit/core unit/factory_sweep'
check='unit/check unit/data unit/runner'
mock='unit/mock*'
fs='unit/fs* contract/fs unit/power*'
fakes='unit/fakes contract/allocator contract/clock contract/random contract/stream'

case $VFAKE_MUTATE_FILE in
src/core/*) folders=$core ;;
src/check/*) folders=$check ;;
src/mock/*) folders=$mock ;;
fakes/fs/*) folders=$fs ;;
fakes/*) folders=$fakes ;;
*) folders="$core $check $mock $fs $fakes" ;;
esac

build() { make -s BUILD=build CFLAGS=-O0 "$@"; }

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
    "$program" --jobs 1 --fail-fast --timeout 5
done
