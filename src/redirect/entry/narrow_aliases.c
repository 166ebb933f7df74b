/* On a 32-bit glibc, the functions that code built without -D_FILE_OFFSET_BITS=64 or
 * -D_TIME_BITS=64 calls. Each converts to and from the listed function. refusals.c refuses the
 * rarer ones. */
#include <sys/time.h>
#include <threads.h>
#include <utime.h>

#include "redirect/entry/entry.h"

const char vf_has_narrow_aliases;

#if VF_HAS_NARROW_OFFSETS

/* This is glibc's struct dirent without large files. */
typedef struct {
    unsigned long inode;
    long position;
    unsigned short length;
    unsigned char type;
    char name[256];
} narrow_entry;

static long narrowed(int64_t value) {
    if (value == (long)value) return (long)value;
    errno = EOVERFLOW;
    return -1;
}

/* The narrow entry is the shorter, so it takes the wide one's place. */
static narrow_entry *narrow_in_place(struct dirent *wide) {
    if (!wide) return NULL;
    narrow_entry entry = {(unsigned long)wide->d_ino, (long)wide->d_off, wide->d_reclen,
                          wide->d_type, ""};
    const size_t size = strlen(wide->d_name) + 1;
    memcpy(entry.name, wide->d_name, size);
    return memcpy(wide, &entry, offsetof(narrow_entry, name) + size);
}

// clang-format off

VF_WATCHED_ALIAS(ssize_t, pread, (int fd, void *buffer, size_t size, long offset), (fd, buffer, size, offset), vf_entry_pread(fd, buffer, size, offset));
VF_WATCHED_ALIAS(ssize_t, pwrite, (int fd, const void *buffer, size_t size, long offset), (fd, buffer, size, offset), vf_entry_pwrite(fd, buffer, size, offset));
VF_WATCHED_ALIAS(ssize_t, preadv, (int fd, const struct iovec *parts, int count, long offset), (fd, parts, count, offset), vf_entry_preadv(fd, parts, count, offset));
VF_WATCHED_ALIAS(ssize_t, pwritev, (int fd, const struct iovec *parts, int count, long offset), (fd, parts, count, offset), vf_entry_pwritev(fd, parts, count, offset));
VF_WATCHED_ALIAS(long, lseek, (int fd, long offset, int whence), (fd, offset, whence), narrowed(vf_entry_lseek(fd, offset, whence)));
VF_WATCHED_ALIAS(int, truncate, (const char *path, long size), (path, size), vf_entry_truncate(path, size));
VF_WATCHED_ALIAS(int, ftruncate, (int fd, long size), (fd, size), vf_entry_ftruncate(fd, size));
VF_WATCHED_ALIAS(int, fallocate, (int fd, int mode, long offset, long size), (fd, mode, offset, size), vf_entry_fallocate(fd, mode, offset, size));
VF_WATCHED_ALIAS(int, posix_fallocate, (int fd, long offset, long size), (fd, offset, size), vf_entry_posix_fallocate(fd, offset, size));
VF_WATCHED_ALIAS(int, posix_fadvise, (int fd, long offset, long size, int advice), (fd, offset, size, advice), vf_entry_posix_fadvise(fd, offset, size, advice));
VF_WATCHED_ALIAS(int, lockf, (int fd, int command, long size), (fd, command, size), vf_entry_lockf(fd, command, size));
VF_WATCHED_ALIAS(void *, mmap, (void *address, size_t size, int protection, int flags, int fd, long offset), (address, size, protection, flags, fd, offset),
       vf_entry_mmap(address, size, protection, flags, fd, (unsigned long)offset));
VF_WATCHED_ALIAS(narrow_entry *, readdir, (DIR *folder), (folder), narrow_in_place(vf_entry_readdir(folder)));

// clang-format on

/* ---- Times ---- */

/* This is the old timespec, timeval and utimbuf alike. */
typedef struct {
    long seconds, part;
} old_time;

// clang-format off

/* These are glibc's old struct stat and struct stat64, on x86 and on ARM. */
#define STAT_START \
    dev_t device; unsigned short gap; unsigned long short_inode; mode_t mode; nlink_t links; \
    uid_t user; gid_t group; dev_t special_device; unsigned short second_gap
typedef struct { STAT_START; long size, block_size, blocks; old_time times[3]; long reserved[2]; } old_stat;
typedef struct { STAT_START; int64_t size; long block_size; int64_t blocks; old_time times[3]; uint64_t inode; } old_stat64;

#define OLD(time) {(long)(time).tv_sec, (long)(time).tv_nsec}
#define NARROW_STATUS(name, type, last) \
    static int name(int result, const struct stat *wide, type *out) { \
        if (result != 0) return result; \
        *out = (type){wide->st_dev, 0, (unsigned long)wide->st_ino, wide->st_mode, wide->st_nlink, \
                      wide->st_uid, wide->st_gid, wide->st_rdev, 0, (__typeof__(out->size))wide->st_size, \
                      wide->st_blksize, (__typeof__(out->blocks))wide->st_blocks, \
                      {OLD(wide->st_atim), OLD(wide->st_mtim), OLD(wide->st_ctim)}, last}; \
        return out->size == wide->st_size ? 0 : (errno = EOVERFLOW, -1); \
    }
NARROW_STATUS(narrow_stat, old_stat, {0})
NARROW_STATUS(narrow_stat64, old_stat64, wide->st_ino)

#define STATUS(suffix, call) __extension__({ struct stat wide; narrow_stat##suffix(call, &wide, out); })
#define STAT_ALIASES(suffix) \
    VF_WATCHED_ALIAS(int, stat##suffix, (const char *path, old_stat##suffix *out), (path, out), STATUS(suffix, vf_entry_stat(path, &wide))); \
    VF_WATCHED_ALIAS(int, lstat##suffix, (const char *path, old_stat##suffix *out), (path, out), STATUS(suffix, vf_entry_lstat(path, &wide))); \
    VF_WATCHED_ALIAS(int, fstat##suffix, (int fd, old_stat##suffix *out), (fd, out), STATUS(suffix, vf_entry_fstat(fd, &wide))); \
    VF_WATCHED_ALIAS(int, fstatat##suffix, (int fd, const char *path, old_stat##suffix *out, int flags), (fd, path, out, flags), \
                     STATUS(suffix, vf_entry_fstatat(fd, path, &wide, flags))); \
    VF_ALIAS(int, __xstat##suffix, (VF_VERSION, const char *path, old_stat##suffix *out), vf_alias_stat##suffix(path, out)); \
    VF_ALIAS(int, __lxstat##suffix, (VF_VERSION, const char *path, old_stat##suffix *out), vf_alias_lstat##suffix(path, out)); \
    VF_ALIAS(int, __fxstat##suffix, (VF_VERSION, int fd, old_stat##suffix *out), vf_alias_fstat##suffix(fd, out)); \
    VF_ALIAS(int, __fxstatat##suffix, (VF_VERSION, int fd, const char *path, old_stat##suffix *out, int flags), \
             vf_alias_fstatat##suffix(fd, path, out, flags))
STAT_ALIASES();
STAT_ALIASES(64);

/* These widen what a call reads: one time, or the two of a file. */
#define SPEC(old) (old ? &(struct timespec){.tv_sec = old->seconds, .tv_nsec = old->part} : NULL)
#define PAIR(type, part_name, old) \
    (old ? (struct type[]){{.tv_sec = old[0].seconds, .part_name = old[0].part}, {.tv_sec = old[1].seconds, .part_name = old[1].part}} : NULL)

/* This gives `call`, which may read and write `wide` in place of *out. */
#define THROUGH(type, part_name, is_read, call) __extension__({ \
    struct type whole = {.tv_sec = out && is_read ? out->seconds : 0, .part_name = out && is_read ? out->part : 0}; \
    struct type *wide = out ? &whole : NULL; \
    const int result = call; \
    if (out) *out = (old_time){(long)whole.tv_sec, (long)whole.part_name}; \
    result; })
#define GIVES_SPEC(call) THROUGH(timespec, tv_nsec, false, call)

#define TIME const old_time *time
#define OUT old_time *out
#define ALIAS(...) VF_WATCHED_ALIAS(int, __VA_ARGS__)

static long narrow_time(long *out) {
    const long now = (long)vf_entry_time(NULL);
    return out ? *out = now : now;
}

VF_WATCHED_ALIAS(long, time, (long *out), (out), narrow_time(out));
ALIAS(gettimeofday, (OUT, void *zone), (out, zone), THROUGH(timeval, tv_usec, false, vf_entry_gettimeofday(wide, zone)));
ALIAS(clock_gettime, (int clock, OUT), (clock, out), GIVES_SPEC(vf_entry_clock_gettime(clock, wide)));
ALIAS(timespec_get, (OUT, int base), (out, base), GIVES_SPEC(vf_entry_timespec_get(wide, base)));
ALIAS(nanosleep, (TIME, OUT), (time, out), GIVES_SPEC(vf_entry_nanosleep(SPEC(time), wide)));
ALIAS(clock_nanosleep, (int clock, int flags, TIME, OUT), (clock, flags, time, out), GIVES_SPEC(vf_entry_clock_nanosleep(clock, flags, SPEC(time), flags ? NULL : wide)));
ALIAS(utime, (const char *path, TIME), (path, time), vf_entry_utime(path, time ? &(struct utimbuf){time->seconds, time->part} : NULL));
ALIAS(utimes, (const char *path, TIME), (path, time), vf_entry_utimes(path, PAIR(timeval, tv_usec, time)));
ALIAS(futimes, (int fd, TIME), (fd, time), vf_entry_futimes(fd, PAIR(timeval, tv_usec, time)));
ALIAS(futimens, (int fd, TIME), (fd, time), vf_entry_futimens(fd, PAIR(timespec, tv_nsec, time)));
ALIAS(utimensat, (int fd, const char *path, TIME, int flags), (fd, path, time, flags), vf_entry_utimensat(fd, path, PAIR(timespec, tv_nsec, time), flags));
ALIAS(ppoll, (struct pollfd *fds, nfds_t count, TIME, const void *signals), (fds, count, time, signals), vf_entry_ppoll(fds, count, SPEC(time), signals));
ALIAS(select, (int count, fd_set *a, fd_set *b, fd_set *c, OUT), (count, a, b, c, out), THROUGH(timeval, tv_usec, true, vf_entry_select(count, a, b, c, wide)));
ALIAS(pselect, (int count, fd_set *a, fd_set *b, fd_set *c, TIME, const void *signals), (count, a, b, c, time, signals), vf_entry_pselect(count, a, b, c, SPEC(time), signals));
ALIAS(pthread_cond_timedwait, (void *condition, void *mutex, TIME), (condition, mutex, time), vf_entry_pthread_cond_timedwait(condition, mutex, SPEC(time)));
ALIAS(pthread_cond_clockwait, (void *condition, void *mutex, int clock, TIME), (condition, mutex, clock, time), vf_entry_pthread_cond_clockwait(condition, mutex, clock, SPEC(time)));
ALIAS(pthread_mutex_timedlock, (void *mutex, TIME), (mutex, time), vf_entry_pthread_mutex_timedlock(mutex, SPEC(time)));
ALIAS(pthread_mutex_clocklock, (void *mutex, int clock, TIME), (mutex, clock, time), vf_entry_pthread_mutex_clocklock(mutex, clock, SPEC(time)));
ALIAS(sem_timedwait, (sem_t *semaphore, TIME), (semaphore, time), vf_entry_sem_timedwait(semaphore, SPEC(time)));
ALIAS(sem_clockwait, (sem_t *semaphore, int clock, TIME), (semaphore, clock, time), vf_entry_sem_clockwait(semaphore, clock, SPEC(time)));
ALIAS(pthread_rwlock_timedrdlock, (void *lock, TIME), (lock, time), vf_entry_pthread_rwlock_timedrdlock(lock, SPEC(time)));
ALIAS(pthread_rwlock_timedwrlock, (void *lock, TIME), (lock, time), vf_entry_pthread_rwlock_timedwrlock(lock, SPEC(time)));
ALIAS(pthread_rwlock_clockrdlock, (void *lock, int clock, TIME), (lock, clock, time), vf_entry_pthread_rwlock_clockrdlock(lock, clock, SPEC(time)));
ALIAS(pthread_rwlock_clockwrlock, (void *lock, int clock, TIME), (lock, clock, time), vf_entry_pthread_rwlock_clockwrlock(lock, clock, SPEC(time)));
ALIAS(pthread_timedjoin_np, (pthread_t thread, void **result, TIME), (thread, result, time), vf_entry_pthread_timedjoin_np(thread, result, SPEC(time)));
ALIAS(pthread_clockjoin_np, (pthread_t thread, void **result, int clock, TIME), (thread, result, clock, time), vf_entry_pthread_clockjoin_np(thread, result, clock, SPEC(time)));
ALIAS(sigtimedwait, (const void *wanted, void *details, TIME), (wanted, details, time), vf_entry_sigtimedwait(wanted, details, SPEC(time)));
ALIAS(epoll_pwait2, (int fd, void *events, int count, TIME, const void *signals), (fd, events, count, time, signals), vf_entry_epoll_pwait2(fd, events, count, SPEC(time), signals));
ALIAS(mq_timedsend, (int queue, const char *buffer, size_t size, unsigned priority, TIME), (queue, buffer, size, priority, time), vf_entry_mq_timedsend(queue, buffer, size, priority, SPEC(time)));
VF_WATCHED_ALIAS(ssize_t, mq_timedreceive, (int queue, char *buffer, size_t size, unsigned *priority, TIME), (queue, buffer, size, priority, time), vf_entry_mq_timedreceive(queue, buffer, size, priority, SPEC(time)));
ALIAS(clock_settime, (int clock, TIME), (clock, time), vf_entry_clock_settime(clock, SPEC(time)));
ALIAS(settimeofday, (TIME, const void *zone), (time, zone), vf_entry_settimeofday(time ? &(struct timeval){time->seconds, time->part} : NULL, zone));
ALIAS(thrd_sleep, (TIME, OUT), (time, out), GIVES_SPEC(thrd_sleep(SPEC(time), wide)));
ALIAS(cnd_timedwait, (cnd_t *condition, mtx_t *mutex, TIME), (condition, mutex, time), cnd_timedwait(condition, mutex, SPEC(time)));
ALIAS(mtx_timedlock, (mtx_t *mutex, TIME), (mutex, time), mtx_timedlock(mutex, SPEC(time)));

/* A timer's setting is two times. This gives `call`, which may write `wide` in place of them. */
#define SETTING(type, part_name) (time ? &(struct type){{.tv_sec = time[0].seconds, .part_name = time[0].part}, {.tv_sec = time[1].seconds, .part_name = time[1].part}} : NULL)
#define GIVES_SETTING(type, part_name, call) __extension__({ \
    struct type whole = {0}, *wide = out ? &whole : NULL; \
    const int result = call; \
    if (out && result == 0) out[0] = (old_time){(long)whole.it_interval.tv_sec, (long)whole.it_interval.part_name}; \
    if (out && result == 0) out[1] = (old_time){(long)whole.it_value.tv_sec, (long)whole.it_value.part_name}; \
    result; })
#define TIMER_ALIASES(name, handle) \
    ALIAS(name##_settime, (handle timer, int flags, TIME, OUT), (timer, flags, time, out), \
          GIVES_SETTING(itimerspec, tv_nsec, vf_entry_##name##_settime(timer, flags, SETTING(itimerspec, tv_nsec), wide))); \
    ALIAS(name##_gettime, (handle timer, OUT), (timer, out), GIVES_SETTING(itimerspec, tv_nsec, vf_entry_##name##_gettime(timer, wide)))
TIMER_ALIASES(timer, void *);
TIMER_ALIASES(timerfd, int);
ALIAS(setitimer, (int which, TIME, OUT), (which, time, out), GIVES_SETTING(itimerval, tv_usec, vf_entry_setitimer(which, SETTING(itimerval, tv_usec), wide)));
ALIAS(getitimer, (int which, OUT), (which, out), GIVES_SETTING(itimerval, tv_usec, vf_entry_getitimer(which, wide)));

/* These take the same types under both names. */
ALIAS(ioctl, (int fd, unsigned long request, void *argument), (fd, request, argument), vf_entry_ioctl(fd, request, argument));
ALIAS(sendmsg, (int fd, const struct msghdr *message, int flags), (fd, message, flags), vf_entry_sendmsg(fd, message, flags));
ALIAS(recvmsg, (int fd, struct msghdr *message, int flags), (fd, message, flags), vf_entry_recvmsg(fd, message, flags));
ALIAS(getsockopt, (int fd, int level, int name, void *value, socklen_t *size), (fd, level, name, value, size), vf_entry_getsockopt(fd, level, name, value, size));
ALIAS(setsockopt, (int fd, int level, int name, const void *value, socklen_t size), (fd, level, name, value, size), vf_entry_setsockopt(fd, level, name, value, size));

// clang-format on

#endif
