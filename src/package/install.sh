#!/bin/sh
# install.sh install|uninstall BUILT_FILE...
# For make, which sets the folders, DESTDIR, STRIP_COMMAND and what the templates name in capitals.
# Both actions walk the one list at the end.
set -eu
umask 022
action=$1
shift

refuse() {
    printf 'vfake: %s %s, but it is "%s"\n' "$1" "$3" "$2" >&2
    exit 1
}

check_folder() {
    case $2 in
    *'
'* | *'${'*) refuse "$@" 'can hold neither a line break nor "${", for pkg-config'"'s sake" ;;
    /* | '') ;;
    *) refuse "$@" 'must be an absolute path' ;;
    esac
}

check_folder PREFIX "$prefix"
check_folder bindir "$bindir"
check_folder libdir "$libdir"
check_folder includedir "$includedir"
case $DESTDIR in /* | '') ;; *) DESTDIR=./$DESTDIR ;; esac

# Programs must be told where the shared library is, unless the loader searches there anyway.
case $libdir in
/lib | /lib64 | /usr/lib | /usr/lib32 | /usr/lib64 | /usr/lib/*-linux-*) run_path= ;;
*) run_path='-Wl,-rpath,${libdir} ' ;;
esac

for_sed() { printf '%s\n' "$1" | sed 's/[\\&|]/\\&/g'; }

for_pkg_config() { for_sed "$(printf '%s\n' "$1" | sed 's/[[:blank:]\\"#'"'"']/\\&/g')"; }

# A folder under the prefix is written in terms of it, so that pkg-config can move the whole tree.
from_prefix() {
    case $1 in
    "$prefix"/*) for_pkg_config "\${prefix}${1#"$prefix"}" ;;
    *) for_pkg_config "$1" ;;
    esac
}

# fill TEMPLATE SPELL: the function SPELL writes a folder as the template's language needs it.
fill() {
    sed -e "s|@VERSION@|$VERSION|" -e "s|@SONAME@|$SONAME|" -e "s|@LIBS@|$LIBS|" \
        -e "s|@TEST_LIBS@|$TEST_LIBS|" -e "s|@REDIRECT_LIBS@|$REDIRECT_LIBS|" \
        -e "s|@POINTER_SIZE@|$POINTER_SIZE|" -e "s|@RUN_PATH@|$run_path|" \
        -e "s|@prefix@|$(for_pkg_config "$prefix")|;t" -e "s|@bindir@|$($2 "$bindir")|;t" \
        -e "s|@libdir@|$($2 "$libdir")|;t" -e "s|@includedir@|$($2 "$includedir")|" "$1"
}

# place FILE FOLDER [MODE]: a FILE named *.in is a template, and *.so a link to the shared library.
place() {
    name=${1##*/}
    target=$DESTDIR$2/${name%.in}
    rm -f "$target"
    [ "$action" = install ] || return 0
    mkdir -p "$DESTDIR$2"
    case $1 in *.so)
        ln -s "$SONAME" "$target"
        return
    esac
    case $1 in
    *.pc.in) fill "$1" from_prefix ;;
    *.in) fill "$1" for_sed ;;
    *) cat "$1" ;;
    esac >"$target"
    case $1 in *.a) $STRIP_COMMAND "$target" ;; esac
    chmod "${3:-644}" "$target"
}

# Each library comes with the pkg-config file of its name.
place_library() {
    place "$1" "$libdir"
    package=${1##*/lib}
    place "src/package/${package%%.*}.pc.in" "$libdir/pkgconfig"
}

remove_if_empty() { [ ! -d "$1" ] || [ -n "$(ls -A "$1")" ] || rmdir "$1"; }

for file; do
    case $file in
    *.a) place_library "$file" ;;
    *.so)
        place "${file%/*}/$SONAME" "$libdir"
        place_library "$file"
        ;;
    *) place "$file" "$bindir" 755 ;;
    esac
done
for file in $(cd include && find vfake -name '*.h'); do place "include/$file" "$includedir/${file%/*}"; done
for file in src/package/*.cmake src/package/*.cmake.in; do place "$file" "$libdir/cmake/vfake"; done

if [ "$action" = uninstall ]; then
    for folder in $(cd include && find vfake -depth -type d); do
        remove_if_empty "$DESTDIR$includedir/$folder"
    done
    remove_if_empty "$DESTDIR$libdir/cmake/vfake"
fi
printf '%sed vfake %s under %s\n' "$action" "$VERSION" "$DESTDIR${prefix:-/}"
