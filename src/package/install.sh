#!/bin/sh
# install.sh install|uninstall BUILT_FILE...
# For make, which sets PREFIX, DESTDIR, VERSION and LIBS. Both actions walk the one list at the end.
set -eu
umask 022
action=$1
shift

refuse() {
    printf 'vfake: PREFIX %s, but it is "%s"\n' "$1" "$PREFIX" >&2
    exit 1
}

case $PREFIX in
*'
'* | *'${'*) refuse 'can hold neither a line break nor "${", for pkg-config'"'s sake" ;;
/* | '') ;;
*) refuse 'must be an absolute path' ;;
esac
root=$DESTDIR$PREFIX
case $root in /* | '') ;; *) root=./$root ;; esac

# Escaped once for pkg-config, and again for sed.
prefix=$(printf '%s\n' "$PREFIX" | sed -e 's/[[:blank:]\\"#'"'"']/\\&/g' -e 's/[\\&|]/\\&/g')

# place FILE FOLDER: a FILE named *.in is a template.
place() {
    name=${1##*/}
    target=$root/$2/${name%.in}
    rm -f "$target"
    [ "$action" = install ] || return 0
    mkdir -p "$root/$2"
    case $1 in
    *.in) sed -e "s|@VERSION@|$VERSION|g" -e "s|@LIBS@|$LIBS|g" -e "s|@PREFIX@|$prefix|g" "$1" ;;
    *) cat "$1" ;;
    esac >"$target"
    [ "$2" != bin ] || chmod 755 "$target"
}

for file; do
    case $file in
    *.a) place "$file" lib ;;
    *) place "$file" bin ;;
    esac
done
for file in $(find include -name '*.h'); do place "$file" "${file%/*}"; done
for file in src/package/*.pc.in; do place "$file" lib/pkgconfig; done
for file in src/package/*.cmake src/package/*.cmake.in; do place "$file" lib/cmake/vfake; done

if [ "$action" = uninstall ]; then
    for folder in $(find include/vfake -depth -type d) lib/cmake/vfake; do
        [ ! -d "$root/$folder" ] || [ -n "$(ls -A "$root/$folder")" ] || rmdir "$root/$folder"
    done
fi
printf '%sed vfake %s under %s\n' "$action" "$VERSION" "${root:-/}"
