#!/bin/sh
# usage: calls.sh FOLDER OBJECT...    FOLDER/src/core/pool.c.o is the object of src/core/pool.c.
#
# Checks by the objects' symbols that each layer uses only lower ones, and that no files use each
# other in a ring. A variable or a weak symbol counts as a call does.
#
# A use of one of libc's names does not count, though the redirect defines many of them. Its user
# links without the redirect, whose wrapper hands vfake's own calls straight to libc. A file of the
# redirect that wants the wrapper's service names a step such as vf_entry_malloc, and that counts.
set -eu

# These go from the bottom up. Layers on one line may not use each other.
layers='src/port/[a-z]+/core
src/core
src/system
src/base
src/port
src/scope
src/value
src/assert
src/mock src/data fakes
src/twin
src/tape
src/inject
src/runner
src/redirect src/tools'

folder=$1
shift
symbols=$(nm -A -P -g "$@")

# Each line is "FILE uses SYMBOL of FILE".
uses=$(echo "$symbols" | awk -v skipped=${#folder} '
    { file = substr($1, skipped + 2); sub(/\.o:$/, "", file) }
    $3 ~ /^[Uvw]$/ { user[++count] = file; wanted[count] = $2; next }
    file !~ /^src\/redirect\// || $2 ~ /^vf_/ { definers[$2] = definers[$2] " " file }
    END {
        for (i = 1; i <= count; i++)
            for (j = split(definers[wanted[i]], files); j > 0; j--)
                print user[i], "uses", wanted[i], "of", files[j]
    }')
[ -n "$uses" ] || { echo "lint: these objects use none of each other's symbols"; exit 1; }

status=0
echo "$uses" | layers=$layers awk '
    function layer_of(file,    i, j, names) {
        for (i = 1; i <= count; i++)
            for (j = split(lines[i], names); j > 0; j--)
                if (file ~ "^" names[j] "/") { height[names[j]] = i; return names[j] }
        fail(file " is in none of the layers of tests/calls.sh")
    }
    function fail(why) { if (!said[why]++) print "lint: " why; has_failed = 1 }
    BEGIN { count = split(ENVIRON["layers"], lines, "\n") }
    !($1 in layer) { layer[$1] = layer_of($1) }
    !($5 in layer) { layer[$5] = layer_of($5) }
    layer[$1] && layer[$1] != layer[$5] && height[layer[$1]] <= height[layer[$5]] {
        fail($0 ", whose layer is not beneath its own")
    }
    END { exit has_failed }' || status=1

# tsort lists the files of each ring under a heading. The first ring is shown.
complaints=$(echo "$uses" | awk '{ print $1, $5 }' | tsort 2>&1 >/dev/null) || status=1
if [ -n "$complaints" ]; then
    echo "lint: these files use each other in a ring:"
    printf '%s\n' "$complaints" "$uses" | awk '
        $2 != "uses" { if (NF != 2) headings++; else if (headings == 1) ring[$2]; next }
        $1 in ring && $5 in ring { print "    " $0 }'
    status=1
fi
exit $status
