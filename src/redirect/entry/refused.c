/* The list of calls that are refused, by kind. */
#include "redirect/entry/aliases.h"
#include "redirect/entry/refusals.h"
#include "redirect/time/room.h"

const char vf_has_refusals;

static int with_terminal(int result) { return vf_note_channel(), result; }

// clang-format off

/* None of these functions takes a floating-point argument or more than eight words, so one type
 * passes any of them on. `failure` is what the function returns when it fails. */
#define REFUSE_IF(name, failure, is_refused) \
    VF_ORIGINAL(name, #name); \
    VF_ALIAS(long, name, (long a, long b, long c, long d, long e, long f, long g, long h), \
             is_refused ? (failure) : VF_CALL_ORIGINAL(name, vf_alias_##name)(a, b, c, d, e, f, g, h))
#define REFUSE(name, failure, refusal, subject) REFUSE_IF(name, failure, vf_is_refused(#name, refusal, subject))

#define FILES(name) REFUSE(name, -1, VF_ON_FILES, 0)
#define FILES_OR_NULL(name) REFUSE(name, 0, VF_ON_FILES, 0)
#define PROCESS(name) REFUSE(name, -1, VF_ON_PROCESS, 0)
#define EXEC(name) REFUSE(name, -1, VF_ON_EXEC, 0)
#define SPAWN(name) REFUSE(name, ENOSYS, VF_ON_COMMAND, 0)
#define CLOCK(name) REFUSE(name, -1, VF_ON_CLOCK, 0)
#define DESCRIPTOR(name) REFUSE(name, -1, VF_ON_DESCRIPTOR, a)

/* Special files, watches and handles */
FILES(mknod); FILES(mknodat); FILES(__xmknod); FILES(__xmknodat); FILES(mkfifo); FILES(mkfifoat);
FILES(inotify_add_watch); FILES(fanotify_mark); FILES(name_to_handle_at); FILES(open_by_handle_at);
DESCRIPTOR(getdirentries);

/* Files that libc opens for itself */
FILES(shm_open); FILES(shm_unlink); FILES_OR_NULL(sem_open); FILES(sem_unlink);
FILES(mq_open); FILES(__mq_open_2); FILES(mq_unlink); FILES(lckpwdf);
FILES(updwtmp); FILES(updwtmpx); FILES(logwtmp); FILES(login); FILES_OR_NULL(logout);
FILES_OR_NULL(pututline); FILES_OR_NULL(pututxline); FILES(sethostid);

/* Whole file systems */
FILES(chroot); FILES(pivot_root); FILES(acct); FILES(quotactl); FILES(swapon); FILES(swapoff);
FILES(mount); FILES(umount); FILES(umount2); FILES(mount_setattr); FILES(move_mount); FILES(open_tree); FILES(fsopen); FILES(fspick);

/* Other ways to move bytes */
FILES(aio_read); FILES(aio_write); FILES(aio_fsync);
FILES(lio_listio);
REFUSE(mprotect, -1, VF_ON_MAPPING, a);

/* Processes; processes.c has the rest. */
PROCESS(_Fork); PROCESS(clone); REFUSE(system, -1, VF_ON_COMMAND, a);
EXEC(execv); EXEC(execve); EXEC(execvp); EXEC(execvpe); EXEC(execveat); EXEC(fexecve);
REFUSE(popen, 0, VF_ON_COMMAND, a);
SPAWN(posix_spawn); SPAWN(posix_spawnp);
SPAWN(pidfd_spawn); SPAWN(pidfd_spawnp);

VF_ORIGINAL(fork, "fork");
VF_ALIAS(pid_t, fork, (void), vf_is_refused("fork", VF_ON_PROCESS, 0) ? -1 : VF_FORK_WITH_CLOCK(VF_CALL_ORIGINAL(fork, vf_alias_fork)()));

/* These two fork inside libc. The process that keeps the clock would not outlive its own daemon. */
VF_ORIGINAL(forkpty, "forkpty");
VF_ALIAS(pid_t, forkpty, (int *master, char *name, const void *settings, const void *size),
         vf_is_refused("forkpty", VF_ON_PROCESS, 0) ? -1 :
         with_terminal(VF_FORK_WITH_CLOCK(VF_CALL_ORIGINAL(forkpty, vf_alias_forkpty)(master, name, settings, size))));
VF_ORIGINAL(daemon, "daemon");
VF_ALIAS(int, daemon, (int keeps_folder, int keeps_streams),
         vf_is_refused("daemon", VF_ON_PROCESS, 0) ? -1 :
         vf_is_guest() ? VF_FORK_WITH_CLOCK(VF_CALL_ORIGINAL(daemon, vf_alias_daemon)(keeps_folder, keeps_streams))
                       : VF_CALL_ORIGINAL(daemon, vf_alias_daemon)(keeps_folder, keeps_streams));

/* The clock must know that there are pseudo-terminals. */
VF_ORIGINAL(openpty, "openpty");
VF_ALIAS(int, openpty, (int *master, int *slave, char *name, const void *settings, const void *size),
         with_terminal(VF_CALL_ORIGINAL(openpty, vf_alias_openpty)(master, slave, name, settings, size)));
VF_ORIGINAL(unlockpt, "unlockpt");
VF_ALIAS(int, unlockpt, (int master), (vf_note_unopened_terminal(), VF_CALL_ORIGINAL(unlockpt, vf_alias_unlockpt)(master)));

/* The child of vfork would return through this wrapper's frame before its parent does. */
VF_ALIAS(pid_t, vfork, (void), vf_is_refused("vfork", VF_ON_PROCESS, 0) ? -1 : VF_CALL_ORIGINAL(fork, vf_alias_fork)());

/* Slewing the clock, and the rarest timed waits */
CLOCK(adjtime); CLOCK(adjtimex); CLOCK(clock_adjtime); CLOCK(semtimedop);
REFUSE_IF(aio_suspend, -1, c && vf_is_refused("aio_suspend", VF_ON_CLOCK, 0));

#ifdef __GLIBC__
/* Large-file names, which are macros in musl */
DESCRIPTOR(getdirentries64); FILES(aio_read64); FILES(aio_write64); FILES(aio_fsync64); FILES(lio_listio64);

/* These write to the real descriptor 2 from inside libc. */
REFUSE(herror, 0, VF_ON_DESCRIPTOR, 2); REFUSE(psiginfo, 0, VF_ON_DESCRIPTOR, 2);

/* Names from the inside of glibc that it still exports */
REFUSE_IF(aio_suspend64, -1, c && vf_is_refused("aio_suspend", VF_ON_CLOCK, 0));
PROCESS(__fork); PROCESS(__clone); VF_EXPORT("__vfork", vf_alias_vfork); FILES(uselib); FILES(__statfs);
FILES_OR_NULL(_IO_fopen); REFUSE(_IO_popen, 0, VF_ON_PROCESS, 0); REFUSE(_IO_proc_open, 0, VF_ON_PROCESS, 0);

/* Wide characters; text_aliases.c has the variadic ones. */
#define WIDE(name, failure, stream) REFUSE(name, failure, VF_ON_STREAM, stream)
WIDE(fgetwc, -1, a); WIDE(getwc, -1, a); WIDE(fgetwc_unlocked, -1, a); WIDE(getwc_unlocked, -1, a);
WIDE(fputwc, -1, b); WIDE(putwc, -1, b); WIDE(fputwc_unlocked, -1, b); WIDE(putwc_unlocked, -1, b);
WIDE(fgetws, 0, c); WIDE(fgetws_unlocked, 0, c); WIDE(__fgetws_chk, 0, d); WIDE(__fgetws_unlocked_chk, 0, d);
WIDE(fputws, -1, b); WIDE(fputws_unlocked, -1, b); WIDE(ungetwc, -1, b); WIDE(__vfwprintf_chk, -1, a);
WIDE(getwchar, -1, (long)stdin); WIDE(getwchar_unlocked, -1, (long)stdin);
WIDE(putwchar, -1, (long)stdout); WIDE(putwchar_unlocked, -1, (long)stdout);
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
#endif

// clang-format on
