#!/bin/sh
# Checks that the given objects call only the functions of libc that src/port counts as vfake's own.
# Names that begin with an underscore belong to the compiler, or stand behind a macro of libc.
unlisted='memcpy|memmove|memset|longjmp|stdout|stderr|main|posix_memalign'
listed() { sed -n 's/^#define \([a-z_0-9]*\)(.*/\1/p' "$@" | paste -sd'|' -; }

nm -uA "$@" | grep -vE '/(posix|linux)/' | sed 's/64$//' |
    grep -vE " (_.*|vf_.*|$unlisted|$(listed src/port/libc.h))\$" || exit 0
echo "lint: add the functions above to src/port/libc.h, or call them from the port"
exit 1
