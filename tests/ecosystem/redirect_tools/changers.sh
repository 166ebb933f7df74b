#!/bin/sh
# changers.sh ARCHIVE: lists the functions of x86-64 glibc that make a system call which changes the
# disk or starts a program, and says whether the archive defines each.
calls='creat|(mkdir|mknod|unlink|link|symlink|fchmod|fchown|execve)(at)?|rename(at2?)?|rmdir|chmod|l?chown'
calls="$calls|utimes?|utimensat|futimesat|truncate|[lf]?(set|remove)xattr|v?fork|f?chdir|chroot|mount"
libc=$(gcc -print-file-name=libc.so.6)
{
    echo '#include <sys/syscall.h>' | gcc -E -dM - |
        awk -v calls="^__NR_($calls)\$" '$2 ~ calls { printf "call $0x%x,%%eax\n", $3 }'
    nm --defined-only "$1" | awk '$2 == "T" { print "ours", $3 }'
    readelf -W --dyn-syms "$libc" | awk '$4 == "FUNC" && $8 !~ /PRIVATE/ { print "function", $2, $3, $8 }'
    objdump -d --no-show-raw-insn "$libc" | grep -E 'mov +\$0x[0-9a-f]+,%eax|syscall'
} | perl -ane '
    if ($F[0] eq "call") { $changes{$F[1]} = 1 }
    elsif ($F[0] eq "ours") { $ours{$F[1]} = 1 }
    elsif ($F[0] eq "function") { push @functions, [hex $F[1], $F[2], $F[3] =~ s/@.*//r] }
    elsif ($F[1] eq "mov") { $number = $F[2] }
    else {
        $at = hex($F[0] =~ s/://r);
        print $ours{$_->[2]} ? "defined" : "missing", " $_->[2]\n"
            for grep { $changes{$number} && $_->[0] <= $at && $at < $_->[0] + $_->[1] } @functions;
        $number = "";
    }' | sort -u
