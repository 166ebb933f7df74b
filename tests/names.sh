#!/bin/sh
# names.sh JOINED_FILE...
# The amalgamation joins a library's sources, so no two of them may declare one name at file scope.
# Two `static int count;` are legal C and become one variable: only -Wc++-compat reports those.
clashes=$(
    for compiler in gcc arm-none-eabi-gcc; do
        LC_ALL=C $compiler -std=c11 -fsyntax-only -fdiagnostics-plain-output -Wc++-compat "$@" 2>&1 ||
            echo "$compiler: error: the joined files do not compile"
    done | awk '/: (fatal )?error: |duplicate declaration/ || (is_clash && /: note: previous/) {
                    sub(/(; have| with type) .*/, "")
                    if (!seen[$0]++) print
                    is_clash = 1
                    next
                }
                { is_clash = 0 }'
)
[ -z "$clashes" ] && exit
printf '%s\nlint: give each of these a name that no other source of its library has\n' "$clashes"
exit 1
