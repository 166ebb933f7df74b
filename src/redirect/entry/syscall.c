/* syscall, which makes each call through the function of its name. */
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>

#include "redirect/entry/entry.h"
#include "redirect/time/time.h"

const char vf_has_syscall;

#if UINTPTR_MAX > UINT32_MAX
#define IF_WIDE(...) __VA_ARGS__
#else
#define IF_WIDE(...)
#endif

/* Other 32-bit systems pad pairs of words differently. */
#if defined(__i386__) && defined(__GLIBC__)
#define HAS_I386_CALLS 1
#define IF_I386(...) __VA_ARGS__
#else
#define HAS_I386_CALLS 0
#define IF_I386(...)
#endif

/* AArch64 and the other newer systems have only the calls that end in "at", and their like. */
#ifdef SYS_open
#define IF_OLDER(...) __VA_ARGS__
#else
#define IF_OLDER(...)
#endif

/* Since Linux 5.1, a new call has the same number everywhere. Headers may not know these yet. */
enum {
    IO_URING_SETUP = 425,
    OPEN_TREE = 428,
    MOVE_MOUNT = 429,
    FSOPEN = 430,
    FSPICK = 433,
    CLONE3 = 435,
    CLOSE_RANGE = 436,
    OPENAT2 = 437,
    FACCESSAT2 = 439,
    EPOLL_PWAIT2 = 441,
    MOUNT_SETATTR = 442,
    FUTEX_WAITV = 449,
    FCHMODAT2 = 452,
    FUTEX_WAIT = 455,
    FIRST_UNKNOWN_CALL = 463
};

// clang-format off

/* These take and give what a function does. X gets (result, number, the function's symbol). */
#define ALIKE(X) \
    X(int, SYS_openat, openat) X(int, SYS_close, close) X(int, CLOSE_RANGE, close_range) \
    X(int, SYS_dup, dup) X(int, SYS_dup3, dup3) X(int, SYS_fcntl, fcntl) X(int, SYS_ioctl, ioctl) X(int, SYS_flock, flock) \
    X(long, SYS_read, read) X(long, SYS_write, write) X(long, SYS_readv, readv) X(long, SYS_writev, writev) \
    X(long, SYS_lseek, lseek) X(int, SYS_truncate, truncate) X(int, SYS_ftruncate, ftruncate) \
    X(long, SYS_sendfile, sendfile) X(long, SYS_copy_file_range, copy_file_range) X(long, SYS_splice, splice) \
    X(int, SYS_fsync, fsync) X(int, SYS_fdatasync, fdatasync) X(int, SYS_syncfs, syncfs) \
    X(int, SYS_msync, msync) X(int, SYS_munmap, munmap) X(long, SYS_mremap, mremap) X(int, SYS_mprotect, mprotect) X(int, SYS_madvise, madvise) \
    X(int, SYS_mkdirat, mkdirat) X(int, SYS_unlinkat, unlinkat) X(int, SYS_renameat, renameat) X(int, SYS_renameat2, renameat2) \
    X(int, SYS_linkat, linkat) X(int, SYS_symlinkat, symlinkat) X(long, SYS_readlinkat, readlinkat) \
    X(int, SYS_chdir, chdir) X(int, SYS_fchdir, fchdir) X(long, SYS_getdents64, getdents64) \
    X(int, SYS_statx, statx) X(int, SYS_statfs, statfs) X(int, SYS_fstatfs, fstatfs) X(int, FACCESSAT2, faccessat) \
    X(int, SYS_umask, umask) X(int, SYS_fchmod, fchmod) X(int, FCHMODAT2, fchmodat) X(int, SYS_fchownat, fchownat) \
    X(long, SYS_getxattr, getxattr) X(long, SYS_lgetxattr, lgetxattr) X(long, SYS_fgetxattr, fgetxattr) \
    X(long, SYS_listxattr, listxattr) X(long, SYS_llistxattr, llistxattr) X(long, SYS_flistxattr, flistxattr) \
    X(int, SYS_setxattr, setxattr) X(int, SYS_lsetxattr, lsetxattr) X(int, SYS_fsetxattr, fsetxattr) \
    X(int, SYS_removexattr, removexattr) X(int, SYS_lremovexattr, lremovexattr) X(int, SYS_fremovexattr, fremovexattr) \
    X(int, SYS_epoll_ctl, epoll_ctl) X(int, SYS_epoll_pwait, epoll_pwait) X(int, SYS_ppoll, ppoll) \
    X(int, SYS_clock_gettime, clock_gettime) X(int, SYS_gettimeofday, gettimeofday) X(int, SYS_nanosleep, nanosleep) \
    X(int, SYS_clock_settime, clock_settime) X(int, SYS_settimeofday, settimeofday) X(long, SYS_times, times) X(int, SYS_sysinfo, sysinfo) \
    X(int, SYS_setitimer, setitimer) X(int, SYS_getitimer, getitimer) X(int, SYS_kill, kill) \
    X(int, SYS_timerfd_settime, timerfd_settime) X(int, SYS_timerfd_gettime, timerfd_gettime) \
    X(int, SYS_rt_sigtimedwait, sigtimedwait) X(int, SYS_mq_timedsend, mq_timedsend) X(long, SYS_mq_timedreceive, mq_timedreceive) \
    X(int, SYS_recvmmsg, recvmmsg) X(int, SYS_sendmmsg, sendmmsg) X(long, SYS_getrandom, getrandom) \
    X(int, SYS_socket, socket) X(int, SYS_socketpair, socketpair) X(int, SYS_bind, bind) X(int, SYS_connect, connect) \
    X(int, SYS_listen, listen) X(int, SYS_accept4, accept4) X(int, SYS_shutdown, shutdown) \
    X(long, SYS_sendto, sendto) X(long, SYS_recvfrom, recvfrom) X(long, SYS_sendmsg, sendmsg) X(long, SYS_recvmsg, recvmsg) \
    X(int, SYS_getsockopt, getsockopt) X(int, SYS_setsockopt, setsockopt) \
    X(int, SYS_getsockname, getsockname) X(int, SYS_getpeername, getpeername) \
    IF_OLDER(X(int, SYS_alarm, alarm) X(int, SYS_open, open) X(int, SYS_creat, creat) X(int, SYS_dup2, dup2) X(int, SYS_access, access) \
             X(int, SYS_mkdir, mkdir) X(int, SYS_rmdir, rmdir) X(int, SYS_unlink, unlink) X(int, SYS_rename, rename) \
             X(int, SYS_link, link) X(int, SYS_symlink, symlink) X(long, SYS_readlink, readlink) X(int, SYS_chmod, chmod) \
             X(int, SYS_utimes, utimes) X(int, SYS_futimesat, futimesat) X(int, SYS_poll, poll) X(int, SYS_epoll_wait, epoll_wait)) \
    IF_WIDE(X(long, SYS_pread64, pread) X(long, SYS_pwrite64, pwrite) X(long, SYS_preadv, preadv) X(long, SYS_pwritev, pwritev) \
            X(int, SYS_fallocate, fallocate) X(long, SYS_mmap, mmap) X(int, SYS_fstat, fstat) X(int, SYS_newfstatat, fstatat) \
            X(int, SYS_fchown, fchown) X(int, SYS_sync_file_range, sync_file_range) X(long, SYS_readahead, readahead) \
            X(int, SYS_accept, accept) X(int, EPOLL_PWAIT2, epoll_pwait2) \
            IF_OLDER(X(int, SYS_stat, stat) X(int, SYS_lstat, lstat) X(int, SYS_chown, chown) X(int, SYS_lchown, lchown) \
                     X(int, SYS_utime, utime) X(int, SYS_select, select) X(long, SYS_time, time))) \
    IF_I386(X(long, SYS_pread64, pread64) X(long, SYS_pwrite64, pwrite64) X(long, SYS_preadv, preadv64) X(long, SYS_pwritev, pwritev64) \
            X(long, SYS_preadv2, preadv64v2) X(long, SYS_pwritev2, pwritev64v2) X(long, SYS_sendfile64, sendfile64) \
            X(int, SYS_fallocate, fallocate64) X(int, SYS_truncate64, truncate64) X(int, SYS_ftruncate64, ftruncate64) \
            X(int, SYS_sync_file_range, sync_file_range) X(long, SYS_readahead, readahead) X(int, SYS_fcntl64, fcntl64) \
            X(int, SYS_stat64, stat64) X(int, SYS_lstat64, lstat64) X(int, SYS_fstat64, fstat64) X(int, SYS_fstatat64, fstatat64) \
            X(int, SYS_chown32, chown) X(int, SYS_lchown32, lchown) X(int, SYS_fchown32, fchown) X(int, SYS_utime, utime) \
            X(int, SYS__newselect, select) X(long, SYS_time, time) X(int, SYS_clock_gettime64, __clock_gettime64) \
            X(int, SYS_ppoll_time64, __ppoll64))

/* These would reach the real disk or clock. X gets (number, name, the kind of refusal). */
#define UNCOVERED(X) \
    X(SYS_clone, clone, PROCESS) X(CLONE3, clone3, PROCESS) X(SYS_execve, execve, PROCESS) X(SYS_execveat, execveat, PROCESS) \
    X(SYS_mknodat, mknodat, FILES) X(SYS_inotify_add_watch, inotify_add_watch, FILES) X(SYS_fanotify_mark, fanotify_mark, FILES) \
    X(SYS_name_to_handle_at, name_to_handle_at, FILES) X(SYS_open_by_handle_at, open_by_handle_at, FILES) \
    X(SYS_mq_open, mq_open, FILES) X(SYS_mq_unlink, mq_unlink, FILES) X(SYS_chroot, chroot, FILES) X(SYS_pivot_root, pivot_root, FILES) \
    X(SYS_acct, acct, FILES) X(SYS_quotactl, quotactl, FILES) X(SYS_swapon, swapon, FILES) X(SYS_swapoff, swapoff, FILES) \
    X(SYS_mount, mount, FILES) X(SYS_umount2, umount2, FILES) X(OPEN_TREE, open_tree, FILES) X(MOVE_MOUNT, move_mount, FILES) \
    X(FSOPEN, fsopen, FILES) X(FSPICK, fspick, FILES) X(MOUNT_SETATTR, mount_setattr, FILES) \
    X(SYS_timer_settime, timer_settime, CLOCK) X(SYS_adjtimex, adjtimex, CLOCK) X(SYS_clock_adjtime, clock_adjtime, CLOCK) \
    X(FUTEX_WAITV, futex_waitv, CLOCK) X(FUTEX_WAIT, futex_wait, CLOCK) IF_WIDE(X(SYS_semtimedop, semtimedop, CLOCK)) \
    IF_OLDER(X(SYS_fork, fork, PROCESS) X(SYS_vfork, vfork, PROCESS) X(SYS_mknod, mknod, FILES) X(SYS_uselib, uselib, FILES) \
             X(SYS_getdents, getdents, DESCRIPTOR)) \
    IF_I386(X(SYS_stat, stat, FILES) X(SYS_lstat, lstat, FILES) X(SYS_fstat, fstat, DESCRIPTOR) \
            X(SYS_oldstat, oldstat, FILES) X(SYS_oldlstat, oldlstat, FILES) X(SYS_umount, umount, FILES) \
            X(SYS_chown, chown, FILES) X(SYS_lchown, lchown, FILES) X(SYS_fchown, fchown, FILES) \
            X(SYS_socketcall, socketcall, FILES))

/* A symbol stands for its function, because on a 32-bit system the headers would lead to another. */
#define DECLARE(result, number, symbol) extern result vf_named_##symbol(long, long, long, long, long, long) __asm__(#symbol);
ALIKE(DECLARE)
DECLARE(int, , utimensat) DECLARE(int, , futimens) DECLARE(int, , clock_nanosleep) DECLARE(int, , pselect) DECLARE(int, , sync)
IF_WIDE(DECLARE(long, , preadv2) DECLARE(long, , pwritev2))

#define CALL(result, number, symbol) case number: return vf_named_##symbol(a, b, c, d, e, f);
#define REFUSE(number, name, refusal) case number: return vf_is_refused("syscall(SYS_" #name ")", VF_ON_##refusal, a) ? -1 : VF_PASS;

static void *pointer_in(long word) { return vf_handle_to_pointer((uintptr_t)word); }

// clang-format on

static int64_t failure_unless_zero(int error) { return error ? (errno = error, -1) : 0; }

static int64_t measure_working_folder(char *buffer, size_t size) {
    if (size == 0) return failure_unless_zero(ERANGE);
    return vf_entry_getcwd(buffer, size) ? (int64_t)strlen(buffer) + 1 : -1;
}

/* The kernel gets the address of a pair, whose first word points at the signals. */
static long signals_in(long pair) { return pair ? *(const long *)pointer_in(pair) : 0; }

#if HAS_I386_CALLS
static int64_t joined_words(long low, long high) {
    return (int64_t)((uint64_t)(uint32_t)high << 32 | (uint32_t)low);
}

static int64_t seek_and_store(int fd, int64_t offset, int64_t *out, int whence) {
    const int64_t position = vf_entry_lseek(fd, offset, whence);
    if (position >= 0) *out = position;
    return position < 0 ? -1 : 0;
}

static int64_t call_i386(long number, long a, long b, long c, long d, long e, long f) {
    enum { MMAP2_UNIT = 4096 };
    switch (number) {
    case SYS__llseek: return seek_and_store(a, joined_words(c, b), pointer_in(d), e);
    case SYS_mmap2:
        return (long)vf_entry_mmap(pointer_in(a), (size_t)b, c, d, e,
                                   joined_words(f, 0) * MMAP2_UNIT);
    case SYS_statfs64: return vf_entry_statfs(pointer_in(a), pointer_in(c));
    case SYS_fstatfs64: return vf_entry_fstatfs(a, pointer_in(c));
    case SYS_fadvise64:
        return failure_unless_zero(vf_entry_posix_fadvise(a, joined_words(b, c), d, e));
    case SYS_fadvise64_64:
        return failure_unless_zero(
            vf_entry_posix_fadvise(a, joined_words(b, c), joined_words(d, e), f));
    case SYS_utimensat_time64:
        return b ? vf_entry_utimensat(a, pointer_in(b), pointer_in(c), d)
                 : vf_entry_futimens(a, pointer_in(c));
    case SYS_clock_nanosleep_time64:
        return failure_unless_zero(vf_entry_clock_nanosleep(a, b, pointer_in(c), pointer_in(d)));
    case SYS_pselect6_time64:
        return vf_entry_pselect(a, pointer_in(b), pointer_in(c), pointer_in(d), pointer_in(e),
                                pointer_in(signals_in(f)));
    default: return VF_PASS;
    }
}
#endif

/* A library falls back on the covered calls when a kernel lacks one of these. */
static bool is_withheld(long number) {
    if (number == IO_URING_SETUP || number == SYS_io_setup)
        return vf_files_are_redirected() || vf_time_source().impl;
    return (number == OPENAT2 || number >= FIRST_UNKNOWN_CALL) && vf_files_are_redirected();
}

static int64_t call_function(long number, long a, long b, long c, long d, long e, long f) {
    switch (number) {
        ALIKE(CALL)
        UNCOVERED(REFUSE)
    case SYS_faccessat: return vf_named_faccessat(a, b, c, 0, 0, 0);
    case SYS_fchmodat: return vf_named_fchmodat(a, b, c, 0, 0, 0);
    case SYS_getcwd: return measure_working_folder(pointer_in(a), (size_t)b);
    case SYS_sync: return vf_named_sync(0, 0, 0, 0, 0, 0), 0;
    case SYS_utimensat:
        return b ? vf_named_utimensat(a, b, c, d, 0, 0) : vf_named_futimens(a, c, 0, 0, 0, 0);
    case SYS_clock_nanosleep:
        return failure_unless_zero(vf_named_clock_nanosleep(a, b, c, d, 0, 0));
    case SYS_pselect6: return vf_named_pselect(a, b, c, d, e, signals_in(f));
#if HAS_I386_CALLS
    default: return call_i386(number, a, b, c, d, e, f);
#elif UINTPTR_MAX > UINT32_MAX
    case SYS_preadv2: return vf_named_preadv2(a, b, c, d, f, 0);
    case SYS_pwritev2: return vf_named_pwritev2(a, b, c, d, f, 0);
    case SYS_fadvise64: return failure_unless_zero(vf_entry_posix_fadvise((int)a, b, c, (int)d));
    default: return VF_PASS;
#else
    default: return number != SYS_futex && vf_is_refused("syscall", VF_ON_FILES, 0) ? -1 : VF_PASS;
#endif
    }
}

/* Gives what syscall gives, or VF_PASS if the call is not the redirect's business. */
static int64_t vf_call_by_number(long number, long a, long b, long c, long d, long e, long f) {
    VF_HOLD_CANCELLATION;
    if (is_withheld(number)) return failure_unless_zero(ENOSYS);
    const int64_t result = call_function(number, a, b, c, d, e, f);
#ifndef __GLIBC__
    /* musl has no function for several of these calls. */
    if (result == -1 && errno == ENOSYS && !vf_files_are_redirected()) return VF_PASS;
#endif
    return result;
}

/* ---- Futexes, and syscall itself ---- */

static bool is_futex(long number) {
#ifdef SYS_futex_time64
    if (number == SYS_futex_time64) return true;
#endif
    return number == SYS_futex;
}

/* SYS_futex takes a time of two words, which on a 32-bit system is not a struct timespec. */
static int64_t wait_on_futex(long number, const uint32_t *word, int operation, uint32_t value,
                             const void *time) {
    const long *words = time;
    const bool is_narrow = time && number == SYS_futex;
    const struct timespec wide = {.tv_sec = is_narrow ? words[0] : 0,
                                  .tv_nsec = is_narrow ? words[1] : 0};
    const vf_served_call call = vf_begin_serving("syscall(SYS_futex)", VF_NOT_CANCELLED);
    return vf_end_serving(vf_serve_futex(word, operation, value, is_narrow ? &wide : time), call,
                          -1);
}

static long call_futex(long number, long a, long b, long c, long d, long e, long f) {
    const uint32_t *word = vf_handle_to_pointer((uintptr_t)a);
    if (vf_futex_may_wait((int)b) && vf_call_is_watched()) {
        const int64_t result =
            wait_on_futex(number, word, (int)b, (uint32_t)c, vf_handle_to_pointer((uintptr_t)d));
        if (result != VF_PASS) return (long)result;
    }
    const int woken_here = vf_futex_wake(word, (int)b, (uint32_t)c);
    const long result = vf_real_syscall(number, a, b, c, d, e, f);
    return result < 0 ? result : result + woken_here;
}

static long vf_alias_syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (is_futex(number)) return call_futex(number, a, b, c, d, e, f);
    if (!vf_call_is_watched()) return vf_real_syscall(number, a, b, c, d, e, f);
    const int64_t result = vf_call_by_number(number, a, b, c, d, e, f);
    return result == VF_PASS ? vf_real_syscall(number, a, b, c, d, e, f) : (long)result;
}
VF_EXPORT("syscall", vf_alias_syscall);
