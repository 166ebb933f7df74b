#!/bin/sh
# The runner judges its own tests, so a runner that passed everything would pass those too. This checks
# its verdicts and its exit status with nothing but the shell.
specimens=$1/tests/unit/runner/specimens

expect() {
    wanted=$1
    shift
    report=$("$@" 2>&1)
    got="$?: $(printf '%s\n' "$report" | tail -n 1)"
    [ "$got" = "$wanted" ] || { echo "$0: $* gave \"$got\", not \"$wanted\"" >&2; exit 1; }
}

for mode in --fork --no-fork; do
    expect '0: 7 passed, 0 failed, 0 skipped' "$specimens/plain" $mode
    expect '1: 11 passed, 12 failed, 3 skipped' "$specimens/shapes" $mode --exclude shapes.prints_anything
done
