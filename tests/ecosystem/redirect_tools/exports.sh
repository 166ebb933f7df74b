#!/bin/sh
# exports.sh ARCHIVE SYSROOT: lists the functions of that glibc which take a path, or are another name
# for one of the archive's, and says whether the archive defines each.
libc=$(gcc --sysroot="$2" -print-file-name=libc.so.6)
[ -f "$2/lib64/libc.so.6" ] && libc=$2/lib64/libc.so.6
headers='aio dirent dlfcn fcntl fstab fts ftw glob grp libintl mntent mqueue nl_types pwd semaphore shadow spawn stdio
    stdlib time ttyent unistd utime utmp utmpx wchar wordexp sys/acct sys/fanotify sys/inotify sys/ipc sys/mman sys/mount
    sys/pidfd sys/quota sys/stat sys/statfs sys/statvfs sys/swap sys/time sys/xattr'
{
    nm --defined-only "$1" | awk '$2 == "T" { print "ours", $3 }'
    readelf -W --dyn-syms "$libc" | awk '$4 ~ /FUNC/ && $7 != "UND" && $8 ~ /@@/ && $8 !~ /PRIVATE/ { print "export", $8 }'
    printf '#include <%s.h>\n' $headers | gcc -E -P -O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2 -isystem "$2/usr/include" - |
        tr '\n;' ' \n'
} | perl -ne '
    if (/^ours (\w+)/) { $ours{$1} = 1 }
    elsif (/^export (\w+)/) { $exports{$1} = 1 }
    elsif (/extern [^(]*?(\w+) *\([^)]*\bchar \*[ *]*(const )?(__restrict )?_*\w*(path|pathname|file|filename|dir|template)\b/) { $takes_path{$1} = 1 }
    END {
        for (sort keys %exports) {
            my ($plain) = /^__isoc\d\d_(\w+)/ ? $1 : /^__(\w+)_chk$/;
            print $ours{$_} ? "defined" : "missing", " $_\n" if $takes_path{$_} || $ours{$plain};
        }
    }'
