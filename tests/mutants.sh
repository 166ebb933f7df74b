#!/bin/sh
# The build and test commands of `make mutate`. A mutant meets only the tests of its own part, and each
# program is linked just before it runs, since most mutants die in the first. One that passes them all
# then meets the nearest of them under ASan.
set -e
unset MAKEFLAGS MAKELEVEL

from_cpp='ecosystem/cpp_mocks ecosystem/other_runners_cpp'

# The tests of src/PART or fakes/PART are in tests/unit/PART* and tests/contract/PART. A few parts are
# also tested through others.
patterns_for() {
    part=${1#*/}
    part=${part%%[/.]*}
    case $1 in
    src/scope/stack.c) echo 'unit/fakes unit/redirect unit/runner' ;;
    src/scope/other_runners.c) echo "unit/scope ecosystem/other_runners $from_cpp" ;;
    src/base/* | src/scope/* | src/value/* | src/assert/*) echo "unit/check unit/scope unit/fakes unit/mock unit/core unit/twin unit/data unit/redirect $from_cpp" ;;
    src/mock/*) echo "unit/mock $from_cpp unit/wraps unit/redirect" ;;
    src/redirect/*) echo 'unit/redirect ecosystem/redirect_tools ecosystem/redirect_libraries' ;;
    src/twin/*) echo 'unit/twin unit/tape contract/fs' ;;
    src/tape/*) echo 'unit/tape' ;;
    src/core/*) echo 'unit/core* unit/factory*' ;;
    src/inject/*) echo 'unit/data unit/runner' ;;
    src/runner/propert*) echo 'unit/data unit/runner ecosystem/runner_tools' ;;
    src/runner/sweep/*) echo 'unit/runner unit/mock unit/fakes' ;;
    src/runner/*) echo 'unit/runner unit/data unit/power ecosystem/runner_tools' ;;
    src/port/*) echo 'unit/port* unit/scope unit/runner*' ;;
    src/system/*) echo 'contract/*' ;;
    src/tools/mock/*) echo unit/mockgen ;;
    src/tools/mutate/*) echo unit/mutate ;;
    src/tools/*) echo 'unit/mockgen unit/mutate' ;;
    fakes/fs/*) echo 'unit/fs* contract/fs unit/fakes unit/redirect unit/power*' ;;
    fakes/power/*) echo 'unit/power* unit/fs' ;;
    fakes/*) echo "unit/$part* unit/fakes* contract/$part unit/redirect" ;;
    *) echo "unit/$part* contract/$part" ;;
    esac
}

nearest_for() {
    case $1 in
    src/mock/closures.c | src/mock/cpp_macros.c) echo ecosystem/cpp_mocks ;;
    src/scope/stack.c) echo unit/fakes ;;
    src/base/* | src/scope/* | src/value/* | src/assert/*) echo 'unit/check unit/scope' ;;
    *) folders_for patterns_for "$1" | head -n 1 ;;
    esac
}

# The first argument is one of the two functions above.
folders_for() (
    cd "$tests"
    found=$(for folder in $("$1" "$2"); do [ ! -d "$folder" ] || echo "$folder"; done)
    [ "$found" ] || { echo "tests/mutants.sh knows of no tests for $2" >&2; exit 1; }
    echo "$found"
)

# The first and the last run have no mutant, and cover all that MUTATE names.
programs_in() {
    folders=$(for file in ${VFAKE_MUTATE_FILE:-${MUTATE:?}}; do folders_for "$2" "$file"; done) || exit
    echo "$folders" | awk -v build="$1" '!seen[$0]++ { print build "/tests/" $0 "/run" }'
}

tests=$PWD/tests
programs=$(programs_in build patterns_for)
checked_programs=$(programs_in build/asan nearest_for)

# These tests take long, most of them in the compiler, and catch few mutants.
slow_tests_of() {
    case $1 in
    */unit/core/*) echo '*.compiling.* *_built_with_ndebug' ;;
    */unit/factory_sweep/*) echo '*_grow_past_pages' ;;
    */unit/check/*) echo '*.the_compiler_refuses.*' ;;
    */unit/mock/*) echo '*.compiler.* *_a_million_mocks' ;;
    */contract/fs/*) echo '*_on_random_steps' ;;
    */redirect_tools/*) echo '*.the_layers_tests_* *_the_disk* *.the_trace_* *.cpp_* *.valgrind *.clang_address *_pie' ;;
    */redirect_libraries/*) echo '*.sqlite.* *.the_manuals_*' ;;
    */runner_tools/*) echo '*.gcc?-O2 *.race.* *.tsan_* *memcheck* *llvm* *.overflow* *.shared.* *.own?hooks.*' ;;
    esac
    case $1 in
    */asan/*/data/*) echo '*.flags.* *.replay.* *_smallest_cases.* *_limit_is* *.hard_ones_* *_hang_*' ;;
    */asan/*/runner/*) echo '*.isolation.* *.stacks.* *.workers.* *.command_line.* *.interruptions.* *_hangs_*' \
        '*_time_limit *_two_seconds.* *.forking_* *_twentieth_* *_flood_* *.false_passes.* *_terminal* *_rerun_*' ;;
    */asan/*/power/*) echo '*.workloads_leave_*' ;;
    esac
}

# These are slow too, but needed, so they wait until the rest have passed.
last_tests_of() {
    case $1 in
    */asan/*) ;;
    */unit/power/*) echo '*.workloads_leave_*' ;;
    */contract/fs/*) echo '*_at_length' ;;
    */unit/runner/*) echo 'unit.runner.isolation' ;;
    esac
}

# These tests spend most of their time asleep.
jobs_of() {
    case $1 in
    build/tests/unit/runner/* | build/tests/unit/data/*) echo 3 ;;
    *) echo 1 ;;
    esac
}

# The runner refuses a filter that matches nothing, as one does once its test is renamed.
has_tests() { [ "$2" ] && "$1" --list "$2" >/dev/null 2>&1; }

# A mutant of the runner may exit with 0 whatever happened, so its last line is read too.
passes() {
    "$@" >build/report || { cat build/report; return 1; }
    tail -n 1 build/report | grep -q '^[1-9][0-9]* passed, 0 failed'
}

run() (
    case $1 in
    */ecosystem/cpp_mocks/* | */ecosystem/other_runners_cpp/*) exec "$1" ;; # GoogleTest runs these.
    esac
    set -f
    last=$(last_tests_of "$1")
    has_tests "$1" "$last" || last=
    for glob in $(slow_tests_of "$1"); do
        if has_tests "$1" "$glob"; then set -- "$@" --exclude "$glob"; fi
    done
    set -- "$@" --jobs "$(jobs_of "$1")" --fail-fast --timeout 10
    passes "$@" ${last:+--exclude "$last"}
    [ -z "$last" ] || passes "$@" "$last"
)

# These checks cost little and need no run-time library.
checks='-fsanitize=undefined -fsanitize-undefined-trap-on-error -fstack-protector-strong'

build() { make -rs BUILD=build AR=gcc-ar CFLAGS="-O0 -pipe $checks" LDFLAGS=-fuse-ld=gold "$@"; }

build_with_asan() { make -rs BUILD=build/asan CFLAGS='-O0 -pipe -fsanitize=address' "$@"; }

if [ "$1" = build ] && [ "$VFAKE_MUTATE_FILE" ]; then
    build "${programs%%[[:space:]]*}"
    exit
elif [ "$1" = build ]; then
    build $programs
    build_with_asan $checked_programs
    exit
fi

first=yes
for program in $programs; do
    [ "$first" ] || build "$program"
    first=
    [ "$program" != build/tests/unit/runner/run ] || sh tests/runner.sh build
    run "$program"
done

for program in $checked_programs; do
    build_with_asan "$program"
    run "$program"
done
