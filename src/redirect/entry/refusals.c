/* The calls that the redirect does not cover. Each fails the test where libc's would be wrong. */
#include <stdarg.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

#include <vfake/fakes/random.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

static const char *reason_to_refuse(vf_refusal refusal, long subject) {
    const void *pointer = (const void *)subject; // NOLINT(performance-no-int-to-ptr)
    const bool has_files = vf_files_are_redirected();
    switch (refusal) {
    case VF_ON_PATH:
    case VF_ON_FILES: return has_files ? "it is not covered, and would use the real disk" : NULL;
    case VF_ON_PROCESS:
    case VF_ON_EXEC:
    case VF_ON_SPAWN:
    case VF_ON_COMMAND: return has_files ? "another process would use the real disk" : NULL;
    case VF_ON_PATTERN:
        return has_files ? "a wildcard would search the real disk; expand it with glob" : NULL;
    case VF_ON_OLD_TYPES:
        return has_files ? "it is covered only in code built with -D_FILE_OFFSET_BITS=64 "
                           "-D_TIME_BITS=64"
                         : NULL;
    case VF_ON_CLOCK:
        return vf_redirected()->to.clock.impl ? "it is not covered, and would use the real clock"
                                              : NULL;
    case VF_ON_DESCRIPTOR:
        return vf_descriptor_is_provided((int)subject) ? "it is not covered on a redirected file"
                                                       : NULL;
    case VF_ON_STREAM:
        return vf_stream_is_provided(pointer) ? "a redirected stream takes no wide characters"
                                              : NULL;
    case VF_ON_FOLDER:
        return vf_folder_is_provided(pointer) ? "it is not covered on a redirected folder" : NULL;
    default:
        return vf_mapping_holds(pointer)
                   ? "it is not covered on a shared mapping of a redirected file"
                   : NULL;
    }
}

static bool starts_program(vf_refusal refusal) {
    return refusal == VF_ON_COMMAND || refusal == VF_ON_SPAWN;
}

/* The children of a plain fork tell the clock of their own children. */
static bool may_leave_orphans(const char *function, vf_refusal refusal) {
    if (refusal == VF_ON_EXEC) return vf_is_guest();
    return starts_program(refusal) || (refusal == VF_ON_PROCESS && strcmp(function, "fork") != 0);
}

static bool names_guarded_path(vf_refusal refusal, const void *subject) {
    if (!subject) return false;
    if (refusal == VF_ON_PATH) return vf_guard_real_change(AT_FDCWD, subject) != VF_PASS;
    if (refusal == VF_ON_COMMAND) return vf_command_is_guarded(subject);
    if (refusal != VF_ON_EXEC && refusal != VF_ON_SPAWN) return false;
    for (const char *const *words = subject; *words && words[1]; words++)
        if (vf_command_is_guarded(words[1])) return true;
    return false;
}

bool vf_is_refused(const char *function, vf_refusal refusal, long subject) {
    if (!vf_call_is_watched()) return false;
    VF_HOLD_CANCELLATION;
    vf_own_enter();
    vf_function_served = function;
    const char *reason = reason_to_refuse(refusal, subject);
    if (reason) errno = (int)-vf_refuse_call(reason);
    const bool is_guarded =
        !reason && names_guarded_path(refusal, vf_handle_to_pointer((uintptr_t)subject));
    if (is_guarded) errno = EROFS;
    if (!reason && refusal == VF_ON_EXEC) vf_give_alarm_to_kernel();
    if (!reason && starts_program(refusal) && vf_time_source().impl && !vf_is_guest())
        vf_monitor_start();
    if (!reason && may_leave_orphans(function, refusal) && vf_time_source().impl)
        vf_room_expect_orphans();
    vf_own_leave();
    return reason || is_guarded;
}

/* ---- The list, by kind ---- */

const char vf_has_refusals;

static int with_terminal(int result) { return vf_note_channel(), result; }

static pid_t with_own_randomness(pid_t child) {
    const bool is_redirected = vf_call_is_watched() && vf_redirected()->to.random.impl;
    return is_redirected ? vf_detail_random_follow_fork(child) : child;
}

#define FORK(call) with_own_randomness(VF_FORK_WITH_CLOCK(call))

// clang-format off

/* None of these functions takes a floating-point argument or more than eight words, so one type
 * passes any of them on. `failure` is what the function returns when it fails. */
#define REFUSE_IF(name, failure, is_refused) \
    VF_ALIAS_IF(long, name, (long a, long b, long c, long d, long e, long f, long g, long h), (a, b, c, d, e, f, g, h), is_refused, failure)
#define REFUSE(name, failure, refusal, subject) REFUSE_IF(name, failure, vf_is_refused(#name, refusal, subject))

#define FILES(name) REFUSE(name, -1, VF_ON_FILES, 0)
#define FILES_OR_NULL(name) REFUSE(name, 0, VF_ON_FILES, 0)
#define PROCESS(name) REFUSE(name, -1, VF_ON_PROCESS, 0)
#define PATH(name) REFUSE(name, -1, VF_ON_PATH, a)
#define EXEC(name, words) REFUSE(name, -1, VF_ON_EXEC, words)
#define SPAWN(name) REFUSE(name, errno, VF_ON_SPAWN, e)
#define CLOCK(name) REFUSE(name, -1, VF_ON_CLOCK, 0)
#define DESCRIPTOR(name) REFUSE(name, -1, VF_ON_DESCRIPTOR, a)

/* Special files, watches and handles */
FILES(mknod); FILES(mknodat); FILES(__xmknod); FILES(__xmknodat); FILES(mkfifo); FILES(mkfifoat);
FILES(inotify_add_watch); FILES(fanotify_mark); FILES(name_to_handle_at); FILES(open_by_handle_at);
DESCRIPTOR(getdirentries);

/* Files that libc opens for itself */
FILES_OR_NULL(sem_open); FILES(sem_unlink);
FILES(mq_open); FILES(__mq_open_2); FILES(mq_unlink); FILES(lckpwdf);
PATH(updwtmp); PATH(updwtmpx); FILES(logwtmp); FILES(login); FILES_OR_NULL(logout);
FILES_OR_NULL(pututline); FILES_OR_NULL(pututxline); FILES(sethostid);

/* Whole file systems */
FILES(chroot); FILES(pivot_root); PATH(acct); FILES(quotactl); FILES(swapon); FILES(swapoff);
FILES(mount); FILES(umount); FILES(umount2); FILES(mount_setattr); FILES(move_mount); FILES(open_tree); FILES(fsopen); FILES(fspick);

/* Other ways to move bytes */
FILES(aio_read); FILES(aio_write); FILES(aio_fsync);
FILES(lio_listio);
REFUSE(mprotect, -1, VF_ON_MAPPING, a);

/* Processes */
PROCESS(_Fork); PROCESS(clone); REFUSE(system, -1, VF_ON_COMMAND, a);
EXEC(execv, b); EXEC(execve, b); EXEC(execvp, b); EXEC(execvpe, b); EXEC(execveat, c); EXEC(fexecve, b);
REFUSE(popen, 0, VF_ON_COMMAND, a);
SPAWN(posix_spawn); SPAWN(posix_spawnp);
SPAWN(pidfd_spawn); SPAWN(pidfd_spawnp);

VF_ORIGINAL(fork, "fork");
VF_ALIAS(pid_t, fork, (void), vf_is_refused("fork", VF_ON_PROCESS, 0) ? -1 : FORK(VF_CALL_ORIGINAL(fork, vf_alias_fork)()));

/* These two fork inside libc. The process that keeps the clock would not outlive its own daemon. */
VF_ORIGINAL(forkpty, "forkpty");
VF_ALIAS(pid_t, forkpty, (int *master, char *name, const void *settings, const void *size),
         vf_is_refused("forkpty", VF_ON_PROCESS, 0) ? -1 :
         with_terminal(FORK(VF_CALL_ORIGINAL(forkpty, vf_alias_forkpty)(master, name, settings, size))));
VF_ORIGINAL(daemon, "daemon");
VF_ALIAS(int, daemon, (int keeps_folder, int keeps_streams),
         vf_is_refused("daemon", VF_ON_PROCESS, 0) ? -1 :
         vf_is_guest() ? FORK(VF_CALL_ORIGINAL(daemon, vf_alias_daemon)(keeps_folder, keeps_streams))
                       : VF_CALL_ORIGINAL(daemon, vf_alias_daemon)(keeps_folder, keeps_streams));

/* The clock must know that there are pseudo-terminals. */
VF_ORIGINAL(openpty, "openpty");
VF_ALIAS(int, openpty, (int *master, int *slave, char *name, const void *settings, const void *size),
         with_terminal(VF_CALL_ORIGINAL(openpty, vf_alias_openpty)(master, slave, name, settings, size)));
VF_ORIGINAL(unlockpt, "unlockpt");
VF_ALIAS(int, unlockpt, (int master), (vf_note_channel(), VF_CALL_ORIGINAL(unlockpt, vf_alias_unlockpt)(master)));

/* The child of vfork would return through this wrapper's frame before its parent does. */
VF_ALIAS(pid_t, vfork, (void), vf_is_refused("vfork", VF_ON_PROCESS, 0) ? -1 : VF_CALL_ORIGINAL(fork, vf_alias_fork)());

/* Slewing the clock, and the rarest timed waits */
CLOCK(adjtime); CLOCK(adjtimex); CLOCK(clock_adjtime); CLOCK(semtimedop);
#ifdef __GLIBC__
CLOCK(ntp_adjtime); CLOCK(ntp_gettime); CLOCK(ntp_gettimex);
#define TIMED_LOOKUP(name) REFUSE_IF(name, -1, c && vf_is_refused("gai_suspend", VF_ON_CLOCK, 0))
TIMED_LOOKUP(gai_suspend);
#endif

#ifdef __GLIBC__
/* Large-file names, which are macros in musl */
DESCRIPTOR(getdirentries64); FILES(aio_read64); FILES(aio_write64); FILES(aio_fsync64); FILES(lio_listio64);

/* These write to the real descriptor 2 from inside libc. */
REFUSE(herror, 0, VF_ON_DESCRIPTOR, 2); REFUSE(psiginfo, 0, VF_ON_DESCRIPTOR, 2);

/* Names from the inside of glibc that it still exports */
PROCESS(__fork); PROCESS(__clone); VF_EXPORT("__vfork", vf_alias_vfork); FILES(uselib); FILES(__statfs);
FILES_OR_NULL(_IO_fopen); REFUSE(_IO_popen, 0, VF_ON_PROCESS, 0); REFUSE(_IO_proc_open, 0, VF_ON_PROCESS, 0);

/* Wide characters; aliases.c has the variadic ones. */
#define WIDE(name, failure, stream) \
    REFUSE_IF(name, failure, vf_is_refused(#name, VF_ON_STREAM, stream = (long)vf_stream_for_wide_call(vf_handle_to_pointer((uintptr_t)stream))))
#define WIDE_ON_STANDARD(name, stream) REFUSE(name, -1, VF_ON_STREAM, (long)stream)
WIDE(fgetwc, -1, a); WIDE(getwc, -1, a); WIDE(fgetwc_unlocked, -1, a); WIDE(getwc_unlocked, -1, a);
WIDE(fputwc, -1, b); WIDE(putwc, -1, b); WIDE(fputwc_unlocked, -1, b); WIDE(putwc_unlocked, -1, b);
WIDE(fgetws, 0, c); WIDE(fgetws_unlocked, 0, c); WIDE(__fgetws_chk, 0, d); WIDE(__fgetws_unlocked_chk, 0, d);
WIDE(fputws, -1, b); WIDE(fputws_unlocked, -1, b); WIDE(ungetwc, -1, b); WIDE(__vfwprintf_chk, -1, a);
WIDE_ON_STANDARD(getwchar, stdin); WIDE_ON_STANDARD(getwchar_unlocked, stdin);
WIDE_ON_STANDARD(putwchar, stdout); WIDE_ON_STANDARD(putwchar_unlocked, stdout);
#else
/* musl's glob cannot be given other functions to look with. */
REFUSE(glob, 2, VF_ON_FILES, 0);
#endif

#if VF_HAS_NARROW_OFFSETS
#define OLD_TYPES(name) REFUSE(name, -1, VF_ON_OLD_TYPES, 0)
OLD_TYPES(statfs); OLD_TYPES(fstatfs); OLD_TYPES(statvfs); OLD_TYPES(fstatvfs); OLD_TYPES(scandir); OLD_TYPES(sendfile);
OLD_TYPES(scandirat); OLD_TYPES(lutimes); OLD_TYPES(futimesat); REFUSE(readdir_r, ENOSYS, VF_ON_FOLDER, a);
OLD_TYPES(ftw); OLD_TYPES(nftw); OLD_TYPES(ftw64); OLD_TYPES(nftw64);
REFUSE(fts_open, 0, VF_ON_OLD_TYPES, 0); REFUSE(fts64_open, 0, VF_ON_OLD_TYPES, 0);
CLOCK(__ppoll_chk); CLOCK(__adjtime64); CLOCK(___adjtimex64); CLOCK(__clock_adjtime64); CLOCK(__semtimedop64);
CLOCK(__ntp_gettime64); CLOCK(__ntp_gettimex64); TIMED_LOOKUP(__gai_suspend_time64);
#endif

// clang-format on

/* ---- The refusals that look at their arguments ---- */

typedef enum { BY_PATH, BY_SEARCH, WITH_ENVIRONMENT } exec_kind;

/* The words go on the stack, because the caller may be the child of a fork. */
static int exec_list(exec_kind kind, const char *path, char *first, va_list *arguments) {
    va_list counted;
    va_copy(counted, *arguments);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(counted, char *)) count++;
    va_end(counted);
    char **words = __builtin_alloca(count * sizeof *words);
    words[0] = first;
    for (size_t i = 1; i < count; i++) words[i] = va_arg(*arguments, char *);
    char **environment = kind == WITH_ENVIRONMENT ? va_arg(*arguments, char **) : environ;
    return (int)(kind == BY_SEARCH ? vf_alias_execvp : vf_alias_execve)(
        (long)path, (long)words, (long)environment, 0, 0, 0, 0, 0);
}

#define EXEC_LIST(name, kind)                                        \
    static int vf_alias_##name(const char *path, char *first, ...) { \
        if (vf_is_refused(#name, VF_ON_EXEC, 0)) return -1;          \
        va_list arguments;                                           \
        va_start(arguments, first);                                  \
        const int result = exec_list(kind, path, first, &arguments); \
        va_end(arguments);                                           \
        return result;                                               \
    }                                                                \
    VF_EXPORT(#name, vf_alias_##name)

EXEC_LIST(execl, BY_PATH);
EXEC_LIST(execlp, BY_SEARCH);
EXEC_LIST(execle, WITH_ENVIRONMENT);

VF_ORIGINAL(wordexp, "wordexp");

static int vf_alias_wordexp(const char *words, wordexp_t *out, int flags) {
    const bool runs_command = !(flags & WRDE_NOCMD) && (strchr(words, '`') || strstr(words, "$("));
    if (runs_command ? vf_is_refused("wordexp", VF_ON_PROCESS, 0)
                     : strpbrk(words, "*?[") && vf_is_refused("wordexp", VF_ON_PATTERN, 0))
        return WRDE_CMDSUB;
    return VF_CALL_ORIGINAL(wordexp, vf_alias_wordexp)(words, out, flags);
}
VF_EXPORT("wordexp", vf_alias_wordexp);
