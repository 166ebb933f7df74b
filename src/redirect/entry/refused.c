/* The list of calls that are refused, by kind. */
#include "redirect/entry/aliases.h"
#include "redirect/entry/refusals.h"

const char vf_has_refusals;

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
#define CLOCK(name) REFUSE(name, -1, VF_ON_CLOCK, 0)
#define CLOCK_OR_NUMBER(name) REFUSE(name, ENOSYS, VF_ON_CLOCK, 0)
#define DESCRIPTOR(name) REFUSE(name, -1, VF_ON_DESCRIPTOR, a)

/* Walking trees */
FILES(ftw); FILES(nftw); FILES(scandirat);
FILES_OR_NULL(fts_open);
REFUSE(glob, 2, VF_ON_FILES, 0);
REFUSE(readdir_r, ENOSYS, VF_ON_FOLDER, a);
DESCRIPTOR(getdents); DESCRIPTOR(getdirentries);

/* Special files, attributes and watches */
FILES(mknod); FILES(mknodat); FILES(__xmknod); FILES(__xmknodat); FILES(mkfifo); FILES(mkfifoat);
FILES(lutimes); FILES(futimesat); FILES(ftok); FILES(inotify_add_watch); FILES(fanotify_mark);
FILES(setxattr); FILES(lsetxattr); FILES(fsetxattr); FILES(removexattr); FILES(lremovexattr); FILES(fremovexattr);
FILES(getxattr); FILES(lgetxattr); FILES(listxattr); FILES(llistxattr); DESCRIPTOR(fgetxattr); DESCRIPTOR(flistxattr);
FILES(name_to_handle_at); FILES(open_by_handle_at);
FILES_OR_NULL(getwd); FILES_OR_NULL(__getwd_chk); FILES_OR_NULL(get_current_dir_name);

/* Files that libc opens for itself */
FILES(shm_open); FILES(shm_unlink); FILES_OR_NULL(sem_open); FILES(sem_unlink);
FILES(mq_open); FILES(__mq_open_2); FILES(mq_unlink); FILES_OR_NULL(setmntent); FILES(lckpwdf);
FILES(updwtmp); FILES(updwtmpx); FILES(logwtmp); FILES(login); FILES_OR_NULL(logout);
FILES_OR_NULL(pututline); FILES_OR_NULL(pututxline); FILES(sethostid);

/* Whole file systems */
FILES(sync); FILES(syncfs); FILES(chroot); FILES(pivot_root); FILES(acct); FILES(quotactl); FILES(swapon); FILES(swapoff);
FILES(mount); FILES(umount); FILES(umount2); FILES(mount_setattr); FILES(move_mount); FILES(open_tree); FILES(fsopen); FILES(fspick);

/* Other ways to move bytes */
FILES(aio_read); FILES(aio_write); FILES(aio_fsync);
FILES(lio_listio);
DESCRIPTOR(preadv2); DESCRIPTOR(pwritev2);
DESCRIPTOR(fallocate); DESCRIPTOR(sync_file_range); DESCRIPTOR(readahead);
REFUSE_IF(splice, -1, vf_is_refused("splice", VF_ON_DESCRIPTOR, a) || vf_is_refused("splice", VF_ON_DESCRIPTOR, c));
REFUSE(epoll_ctl, -1, VF_ON_DESCRIPTOR, c);
REFUSE(mremap, -1, VF_ON_MAPPING, a); REFUSE(mprotect, -1, VF_ON_MAPPING, a);

/* Processes; processes.c has the rest. */
PROCESS(fork); PROCESS(_Fork); PROCESS(forkpty); PROCESS(clone); PROCESS(daemon); PROCESS(system); PROCESS(wordexp);
PROCESS(execv); PROCESS(execve); PROCESS(execvp); PROCESS(execvpe); PROCESS(execveat); PROCESS(fexecve);
REFUSE(popen, 0, VF_ON_PROCESS, 0);
REFUSE(posix_spawn, ENOSYS, VF_ON_PROCESS, 0); REFUSE(posix_spawnp, ENOSYS, VF_ON_PROCESS, 0);

/* The child of vfork would return through this wrapper's frame before its parent does. */
VF_ALIAS(long, vfork, (void),
         vf_is_refused("vfork", VF_ON_PROCESS, 0) ? -1 : VF_CALL_ORIGINAL(fork, vf_alias_vfork)());

/* The kernel's timers, and rarer timed waits */
REFUSE_IF(alarm, 0, (unsigned)a != 0 && vf_is_refused("alarm", VF_ON_CLOCK, 0));
CLOCK(ualarm); CLOCK(setitimer); CLOCK(timer_settime); CLOCK(timerfd_settime); CLOCK(ftime);
CLOCK(settimeofday); CLOCK(clock_settime); CLOCK(adjtime); CLOCK(adjtimex); CLOCK(clock_adjtime);
CLOCK(sigtimedwait); CLOCK(semtimedop); CLOCK(mq_timedsend); CLOCK(mq_timedreceive); CLOCK(epoll_pwait2);
CLOCK_OR_NUMBER(pthread_timedjoin_np); CLOCK_OR_NUMBER(pthread_clockjoin_np);
CLOCK_OR_NUMBER(pthread_rwlock_timedrdlock); CLOCK_OR_NUMBER(pthread_rwlock_timedwrlock);
CLOCK_OR_NUMBER(pthread_rwlock_clockrdlock); CLOCK_OR_NUMBER(pthread_rwlock_clockwrlock);

#ifdef __GLIBC__
/* Large-file names, which are macros in musl */
FILES(ftw64); FILES(nftw64); FILES(scandirat64); FILES_OR_NULL(fts64_open); REFUSE(glob64, 2, VF_ON_FILES, 0);
REFUSE(readdir64_r, ENOSYS, VF_ON_FOLDER, a); DESCRIPTOR(getdents64); DESCRIPTOR(getdirentries64); FILES(aio_read64); FILES(aio_write64);
FILES(aio_fsync64); FILES(lio_listio64); DESCRIPTOR(preadv64v2); DESCRIPTOR(pwritev64v2); DESCRIPTOR(fallocate64);

/* Names from the inside of glibc that it still exports */
PROCESS(__fork); PROCESS(__clone); VF_EXPORT("__vfork", vf_alias_vfork); FILES(uselib); FILES(__statfs);
FILES_OR_NULL(_IO_fopen); REFUSE(_IO_popen, 0, VF_ON_PROCESS, 0); REFUSE(_IO_proc_open, 0, VF_ON_PROCESS, 0);

/* Wide characters; text_aliases.c has the variadic ones. */
#define WIDE(name, failure, stream) REFUSE(name, failure, VF_ON_STREAM, stream)
WIDE(fgetwc, -1, a); WIDE(getwc, -1, a); WIDE(fgetwc_unlocked, -1, a); WIDE(getwc_unlocked, -1, a);
WIDE(fputwc, -1, b); WIDE(putwc, -1, b); WIDE(fputwc_unlocked, -1, b); WIDE(putwc_unlocked, -1, b);
WIDE(fgetws, 0, c); WIDE(fgetws_unlocked, 0, c); WIDE(__fgetws_chk, 0, d); WIDE(__fgetws_unlocked_chk, 0, d);
WIDE(fputws, -1, b); WIDE(fputws_unlocked, -1, b); WIDE(ungetwc, -1, b); WIDE(__vfwprintf_chk, -1, a);
#endif

#if VF_HAS_NARROW_OFFSETS
#define OLD_TYPES(name) REFUSE(name, -1, VF_ON_OLD_TYPES, 0)
OLD_TYPES(statfs); OLD_TYPES(fstatfs); OLD_TYPES(statvfs); OLD_TYPES(fstatvfs); OLD_TYPES(scandir); OLD_TYPES(sendfile);
FILES(__lutimes64); FILES(__futimesat64); FILES(__ftw64_time64); FILES(__nftw64_time64); FILES_OR_NULL(__fts64_open_time64);
REFUSE(__glob64_time64, 2, VF_ON_FILES, 0);
CLOCK(thrd_sleep); CLOCK(cnd_timedwait); CLOCK(mtx_timedlock); CLOCK(__ppoll_chk);
CLOCK(__setitimer64); CLOCK(__timer_settime64); CLOCK(__timerfd_settime64); CLOCK(__settimeofday64); CLOCK(__clock_settime64);
CLOCK(__adjtime64); CLOCK(___adjtimex64); CLOCK(__clock_adjtime64); CLOCK(__sigtimedwait64); CLOCK(__semtimedop64);
CLOCK(__mq_timedsend_time64); CLOCK(__mq_timedreceive_time64); CLOCK(__epoll_pwait2_time64);
CLOCK_OR_NUMBER(__pthread_timedjoin_np64); CLOCK_OR_NUMBER(__pthread_clockjoin_np64);
CLOCK_OR_NUMBER(__pthread_rwlock_timedrdlock64); CLOCK_OR_NUMBER(__pthread_rwlock_timedwrlock64);
CLOCK_OR_NUMBER(__pthread_rwlock_clockrdlock64); CLOCK_OR_NUMBER(__pthread_rwlock_clockwrlock64);
#endif

// clang-format on
