/* The functions of libc that the redirect library covers. Their wrappers, their large-file names
 * and the members of vf_libc_spy all come from this list. X gets (result, name, parameter...).
 *
 * Offsets and times have 64 bits, in the structs too. */
#ifndef VFAKE_DETAIL_LIBC_H
#define VFAKE_DETAIL_LIBC_H

#include <dirent.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

/* A program that asks for plain C11 may not see these. */
struct iovec;
struct statfs;
struct statvfs;
struct statx;
struct timeval;
struct utimbuf;
struct epoll_event;
struct itimerspec;
struct itimerval;
struct sigaction;
struct sigevent;
struct sysinfo;
struct tms;

typedef int (*vf_detail_entry_filter)(const struct dirent *);
typedef int (*vf_detail_entry_order)(const struct dirent **, const struct dirent **);
typedef void *(*vf_detail_thread_function)(void *);
typedef void (*vf_detail_signal_handler)(int);

#define VF_DETAIL_LIBC(X)      \
    VF_DETAIL_LIBC_MEMORY(X)   \
    VF_DETAIL_LIBC_VARIADIC(X) \
    VF_DETAIL_LIBC_LARGE(X)    \
    VF_DETAIL_LIBC_OPENING(X)  \
    VF_DETAIL_LIBC_PLAIN(X) VF_DETAIL_LIBC_FOLLOWED(X) VF_DETAIL_LIBC_WATCHED(X)

// clang-format off

/* libc calls these too, for itself. */
#define VF_DETAIL_LIBC_MEMORY(X) \
    X(void *, malloc, (size_t, size)) \
    X(void *, calloc, (size_t, count), (size_t, size)) \
    X(void *, realloc, (void *, block), (size_t, size)) \
    X(void, free, (void *, block)) \
    X(void *, aligned_alloc, (size_t, alignment), (size_t, size)) \
    X(int, posix_memalign, (void **, out), (size_t, alignment), (size_t, size))

/* The last parameter stands for the optional argument. Each has a name that ends in 64. */
#define VF_DETAIL_LIBC_VARIADIC(X) \
    X(int, open, (const char *, path, VF_STRING), (int, flags), (mode_t, mode)) \
    X(int, openat, (int, fd), (const char *, path, VF_STRING), (int, flags), (mode_t, mode)) \
    X(int, fcntl, (int, fd), (int, command), (intptr_t, argument))

/* Each has a name that ends in 64, and on a 32-bit system the two take different types. */
#define VF_DETAIL_LIBC_LARGE(X) \
    X(ssize_t, pread, (int, fd), (void *, buffer), (size_t, size), (int64_t, offset)) \
    X(ssize_t, pwrite, (int, fd), (const void *, buffer, VF_BYTES(size)), (size_t, size), (int64_t, offset)) \
    X(ssize_t, preadv, (int, fd), (const struct iovec *, parts), (int, count), (int64_t, offset)) \
    X(ssize_t, pwritev, (int, fd), (const struct iovec *, parts), (int, count), (int64_t, offset)) \
    X(ssize_t, sendfile, (int, to_fd), (int, from_fd), (int64_t *, offset), (size_t, size)) \
    X(int64_t, lseek, (int, fd), (int64_t, offset), (int, whence)) \
    X(int, truncate, (const char *, path, VF_STRING), (int64_t, size)) \
    X(int, ftruncate, (int, fd), (int64_t, size)) \
    X(int, fallocate, (int, fd), (int, mode), (int64_t, offset), (int64_t, size)) \
    X(int, posix_fallocate, (int, fd), (int64_t, offset), (int64_t, size)) \
    X(int, posix_fadvise, (int, fd), (int64_t, offset), (int64_t, size), (int, advice)) \
    X(int, lockf, (int, fd), (int, command), (int64_t, size)) \
    X(int, stat, (const char *, path, VF_STRING), (struct stat *, out)) \
    X(int, lstat, (const char *, path, VF_STRING), (struct stat *, out)) \
    X(int, fstat, (int, fd), (struct stat *, out)) \
    X(int, fstatat, (int, fd), (const char *, path, VF_STRING), (struct stat *, out), (int, flags)) \
    X(int, statfs, (const char *, path, VF_STRING), (struct statfs *, out)) \
    X(int, fstatfs, (int, fd), (struct statfs *, out)) \
    X(int, statvfs, (const char *, path, VF_STRING), (struct statvfs *, out)) \
    X(int, fstatvfs, (int, fd), (struct statvfs *, out)) \
    X(struct dirent *, readdir, (DIR *, folder)) \
    X(int, scandir, (const char *, path, VF_STRING), (struct dirent ***, out), (vf_detail_entry_filter, filter), (vf_detail_entry_order, compare)) \
    X(void *, mmap, (void *, address), (size_t, size), (int, protection), (int, flags), (int, fd), (int64_t, offset))

/* Each has a name that ends in 64 and takes the same types. */
#define VF_DETAIL_LIBC_OPENING(X) \
    X(FILE *, fopen, (const char *, path, VF_STRING), (const char *, mode, VF_STRING)) \
    X(FILE *, freopen, (const char *, path, VF_STRING), (const char *, mode, VF_STRING), (FILE *, stream)) \
    X(FILE *, tmpfile) \
    X(int, mkstemp, (char *, path, VF_STRING)) \
    X(int, mkostemp, (char *, path, VF_STRING), (int, flags)) \
    X(int, mkstemps, (char *, path, VF_STRING), (int, suffix)) \
    X(int, mkostemps, (char *, path, VF_STRING), (int, suffix), (int, flags))

#define VF_DETAIL_LIBC_PLAIN(X) \
    /* Descriptors */ \
    X(int, close, (int, fd)) \
    X(int, close_range, (unsigned, first), (unsigned, last), (int, flags)) \
    X(int, dup, (int, fd)) \
    X(int, dup2, (int, fd), (int, to_fd)) \
    X(int, dup3, (int, fd), (int, to_fd), (int, flags)) \
    X(ssize_t, read, (int, fd), (void *, buffer), (size_t, size)) \
    X(ssize_t, write, (int, fd), (const void *, buffer, VF_BYTES(size)), (size_t, size)) \
    X(ssize_t, readv, (int, fd), (const struct iovec *, parts), (int, count)) \
    X(ssize_t, writev, (int, fd), (const struct iovec *, parts), (int, count)) \
    X(ssize_t, copy_file_range, (int, from_fd), (int64_t *, from_offset), (int, to_fd), (int64_t *, to_offset), (size_t, size), (unsigned, flags)) \
    X(int, fsync, (int, fd)) \
    X(int, fdatasync, (int, fd)) \
    X(int, flock, (int, fd), (int, operation)) \
    X(int, ioctl, (int, fd), (unsigned long, request), (void *, argument)) \
    X(int, isatty, (int, fd)) \
    X(int, msync, (void *, address), (size_t, size), (int, flags)) \
    X(int, munmap, (void *, address), (size_t, size)) \
    /* Names */ \
    X(int, mkdir, (const char *, path, VF_STRING), (mode_t, mode)) \
    X(int, mkdirat, (int, fd), (const char *, path, VF_STRING), (mode_t, mode)) \
    X(char *, mkdtemp, (char *, path, VF_STRING)) \
    X(int, rmdir, (const char *, path, VF_STRING)) \
    X(int, unlink, (const char *, path, VF_STRING)) \
    X(int, unlinkat, (int, fd), (const char *, path, VF_STRING), (int, flags)) \
    X(int, remove, (const char *, path, VF_STRING)) \
    X(int, rename, (const char *, from, VF_STRING), (const char *, to, VF_STRING)) \
    X(int, renameat, (int, from_fd), (const char *, from, VF_STRING), (int, to_fd), (const char *, to, VF_STRING)) \
    X(int, renameat2, (int, from_fd), (const char *, from, VF_STRING), (int, to_fd), (const char *, to, VF_STRING), (unsigned, flags)) \
    X(int, link, (const char *, from, VF_STRING), (const char *, to, VF_STRING)) \
    X(int, linkat, (int, from_fd), (const char *, from, VF_STRING), (int, to_fd), (const char *, to, VF_STRING), (int, flags)) \
    X(int, symlink, (const char *, target, VF_STRING), (const char *, path, VF_STRING)) \
    X(int, symlinkat, (const char *, target, VF_STRING), (int, fd), (const char *, path, VF_STRING)) \
    X(ssize_t, readlink, (const char *, path, VF_STRING), (char *, buffer), (size_t, size)) \
    X(ssize_t, readlinkat, (int, fd), (const char *, path, VF_STRING), (char *, buffer), (size_t, size)) \
    X(char *, realpath, (const char *, path, VF_STRING), (char *, buffer)) \
    X(int, chdir, (const char *, path, VF_STRING)) \
    X(int, fchdir, (int, fd)) \
    X(char *, getcwd, (char *, buffer), (size_t, size)) \
    /* Attributes */ \
    X(int, statx, (int, fd), (const char *, path, VF_STRING), (int, flags), (unsigned, mask), (struct statx *, out)) \
    X(int, access, (const char *, path, VF_STRING), (int, mode)) \
    X(int, faccessat, (int, fd), (const char *, path, VF_STRING), (int, mode), (int, flags)) \
    X(long, pathconf, (const char *, path, VF_STRING), (int, name)) \
    X(long, fpathconf, (int, fd), (int, name)) \
    X(mode_t, umask, (mode_t, mask)) \
    X(int, chmod, (const char *, path, VF_STRING), (mode_t, mode)) \
    X(int, fchmod, (int, fd), (mode_t, mode)) \
    X(int, fchmodat, (int, fd), (const char *, path, VF_STRING), (mode_t, mode), (int, flags)) \
    X(int, chown, (const char *, path, VF_STRING), (unsigned, user), (unsigned, group)) \
    X(int, lchown, (const char *, path, VF_STRING), (unsigned, user), (unsigned, group)) \
    X(int, fchown, (int, fd), (unsigned, user), (unsigned, group)) \
    X(int, fchownat, (int, fd), (const char *, path, VF_STRING), (unsigned, user), (unsigned, group), (int, flags)) \
    X(int, utime, (const char *, path, VF_STRING), (const struct utimbuf *, times)) \
    X(int, utimes, (const char *, path, VF_STRING), (const struct timeval *, times)) \
    X(int, futimes, (int, fd), (const struct timeval *, times)) \
    X(int, futimens, (int, fd), (const struct timespec *, times)) \
    X(int, utimensat, (int, fd), (const char *, path, VF_STRING), (const struct timespec *, times), (int, flags)) \
    /* Streams and folders */ \
    X(FILE *, fdopen, (int, fd), (const char *, mode, VF_STRING)) \
    X(int, fclose, (FILE *, stream)) \
    X(int, fflush, (FILE *, stream)) \
    X(int, fileno, (FILE *, stream)) \
    X(DIR *, opendir, (const char *, path, VF_STRING)) \
    X(DIR *, fdopendir, (int, fd)) \
    X(int, closedir, (DIR *, folder)) \
    X(int, dirfd, (DIR *, folder)) \
    X(void, rewinddir, (DIR *, folder)) \
    X(long, telldir, (DIR *, folder)) \
    X(void, seekdir, (DIR *, folder), (long, position)) \
    /* Text in new memory */ \
    X(char *, strdup, (const char *, text, VF_STRING)) \
    X(char *, strndup, (const char *, text), (size_t, size)) \
    X(ssize_t, getdelim, (char **, line), (size_t *, size), (int, delimiter), (FILE *, stream)) \
    /* Time */ \
    X(int64_t, time, (int64_t *, out)) \
    X(int, gettimeofday, (struct timeval *, out), (void *, zone)) \
    X(int, clock_gettime, (int, clock), (struct timespec *, out)) \
    X(int, timespec_get, (struct timespec *, out), (int, base)) \
    X(unsigned, sleep, (unsigned, seconds)) \
    X(int, usleep, (unsigned, microseconds)) \
    X(int, nanosleep, (const struct timespec *, time), (struct timespec *, left)) \
    X(int, clock_nanosleep, (int, clock), (int, flags), (const struct timespec *, time), (struct timespec *, left)) \
    X(clock_t, times, (struct tms *, out)) \
    X(int, sysinfo, (struct sysinfo *, out)) \
    X(int, clock_settime, (int, clock), (const struct timespec *, time)) \
    X(int, settimeofday, (const struct timeval *, time), (const void *, zone)) \
    /* Timers */ \
    X(unsigned, alarm, (unsigned, seconds)) \
    X(int, setitimer, (int, which), (const struct itimerval *, setting), (struct itimerval *, before)) \
    X(int, getitimer, (int, which), (struct itimerval *, out)) \
    X(int, timer_settime, (void *, timer), (int, flags), (const struct itimerspec *, setting), (struct itimerspec *, before)) \
    X(int, timer_gettime, (void *, timer), (struct itimerspec *, out)) \
    X(int, timer_getoverrun, (void *, timer)) \
    X(int, timerfd_settime, (int, fd), (int, flags), (const struct itimerspec *, setting), (struct itimerspec *, before)) \
    X(int, timerfd_gettime, (int, fd), (struct itimerspec *, out)) \
    /* Waits */ \
    X(int, poll, (struct pollfd *, fds), (nfds_t, count), (int, timeout)) \
    X(int, ppoll, (struct pollfd *, fds), (nfds_t, count), (const struct timespec *, timeout), (const void *, signals)) \
    X(int, select, (int, count), (fd_set *, readable), (fd_set *, writable), (fd_set *, exceptional), (struct timeval *, timeout)) \
    X(int, pselect, (int, count), (fd_set *, readable), (fd_set *, writable), (fd_set *, exceptional), (const struct timespec *, timeout), (const void *, signals)) \
    X(int, epoll_wait, (int, fd), (struct epoll_event *, events), (int, count), (int, timeout)) \
    X(int, epoll_pwait, (int, fd), (struct epoll_event *, events), (int, count), (int, timeout), (const void *, signals)) \
    X(int, epoll_pwait2, (int, fd), (struct epoll_event *, events), (int, count), (const struct timespec *, timeout), (const void *, signals)) \
    X(int, pthread_cond_wait, (pthread_cond_t *, condition), (pthread_mutex_t *, mutex)) \
    X(int, pthread_cond_timedwait, (pthread_cond_t *, condition), (pthread_mutex_t *, mutex), (const struct timespec *, deadline)) \
    X(int, pthread_cond_clockwait, (pthread_cond_t *, condition), (pthread_mutex_t *, mutex), (int, clock), (const struct timespec *, deadline)) \
    X(int, pthread_mutex_timedlock, (pthread_mutex_t *, mutex), (const struct timespec *, deadline)) \
    X(int, pthread_mutex_clocklock, (pthread_mutex_t *, mutex), (int, clock), (const struct timespec *, deadline)) \
    X(int, pthread_rwlock_timedrdlock, (void *, lock), (const struct timespec *, deadline)) \
    X(int, pthread_rwlock_timedwrlock, (void *, lock), (const struct timespec *, deadline)) \
    X(int, pthread_rwlock_clockrdlock, (void *, lock), (int, clock), (const struct timespec *, deadline)) \
    X(int, pthread_rwlock_clockwrlock, (void *, lock), (int, clock), (const struct timespec *, deadline)) \
    X(int, pthread_join, (pthread_t, thread), (void **, out)) \
    X(int, pthread_timedjoin_np, (pthread_t, thread), (void **, out), (const struct timespec *, deadline)) \
    X(int, pthread_clockjoin_np, (pthread_t, thread), (void **, out), (int, clock), (const struct timespec *, deadline)) \
    X(int, sem_wait, (sem_t *, semaphore)) \
    X(int, sem_timedwait, (sem_t *, semaphore), (const struct timespec *, deadline)) \
    X(int, sem_clockwait, (sem_t *, semaphore), (int, clock), (const struct timespec *, deadline)) \
    X(int, pause) \
    X(int, sigsuspend, (const void *, signals)) \
    X(int, sigtimedwait, (const void *, signals), (void *, out), (const struct timespec *, timeout)) \
    X(int, mq_timedsend, (int, queue), (const char *, buffer, VF_BYTES(size)), (size_t, size), (unsigned, priority), (const struct timespec *, deadline)) \
    X(ssize_t, mq_timedreceive, (int, queue), (char *, buffer), (size_t, size), (unsigned *, priority), (const struct timespec *, deadline)) \
    /* A socket may have a timeout. */ \
    X(int, connect, (int, fd), (const struct sockaddr *, address, VF_BYTES(size)), (socklen_t, size)) \
    X(int, accept, (int, fd), (struct sockaddr *, address), (socklen_t *, size)) \
    X(int, accept4, (int, fd), (struct sockaddr *, address), (socklen_t *, size), (int, flags)) \
    X(ssize_t, send, (int, fd), (const void *, buffer, VF_BYTES(size)), (size_t, size), (int, flags)) \
    X(ssize_t, sendto, (int, fd), (const void *, buffer, VF_BYTES(size)), (size_t, size), (int, flags), (const struct sockaddr *, address, VF_BYTES(address_size)), (socklen_t, address_size)) \
    X(ssize_t, sendmsg, (int, fd), (const struct msghdr *, message), (int, flags)) \
    X(ssize_t, recv, (int, fd), (void *, buffer), (size_t, size), (int, flags)) \
    X(ssize_t, recvfrom, (int, fd), (void *, buffer), (size_t, size), (int, flags), (struct sockaddr *, address), (socklen_t *, address_size)) \
    X(ssize_t, recvmsg, (int, fd), (struct msghdr *, message), (int, flags)) \
    /* Randomness */ \
    X(ssize_t, getrandom, (void *, buffer), (size_t, size), (unsigned, flags)) \
    X(int, getentropy, (void *, buffer), (size_t, size)) \
    X(uint32_t, arc4random) \
    X(void, arc4random_buf, (void *, buffer), (size_t, size)) \
    X(uint32_t, arc4random_uniform, (uint32_t, limit)) \
    /* A socket with a path is a file. */ \
    X(int, bind, (int, fd), (const struct sockaddr *, address, VF_BYTES(size)), (socklen_t, size)) \
    X(int, getsockname, (int, fd), (struct sockaddr *, address), (socklen_t *, size)) \
    X(int, getpeername, (int, fd), (struct sockaddr *, address), (socklen_t *, size)) \
    /* A redirected file is no socket. */ \
    X(int, listen, (int, fd), (int, backlog)) \
    X(int, shutdown, (int, fd), (int, how)) \
    X(int, getsockopt, (int, fd), (int, level), (int, name), (void *, value), (socklen_t *, size)) \
    X(int, setsockopt, (int, fd), (int, level), (int, name), (const void *, value, VF_BYTES(size)), (socklen_t, size))

/* No provider answers these, but the redirect must hear of each call, even between tests. */
#define VF_DETAIL_LIBC_FOLLOWED(X) \
    X(int, pthread_cond_signal, (pthread_cond_t *, condition)) \
    X(int, pthread_cond_broadcast, (pthread_cond_t *, condition)) \
    X(int, pthread_create, (pthread_t *, out), (const pthread_attr_t *, attributes), (vf_detail_thread_function, function), (void *, argument)) \
    X(int, pthread_cancel, (pthread_t, thread)) \
    X(int, pthread_kill, (pthread_t, thread), (int, number)) \
    X(int, kill, (pid_t, process), (int, number)) \
    X(int, sigaction, (int, number), (const struct sigaction *, action), (struct sigaction *, before)) \
    X(vf_detail_signal_handler, signal, (int, number), (vf_detail_signal_handler, handler)) \
    X(int, timer_create, (int, clock), (struct sigevent *, event), (void **, out)) \
    X(int, timer_delete, (void *, timer))

/* Only the spy has a use for these. */
#define VF_DETAIL_LIBC_WATCHED(X) \
    X(char *, getenv, (const char *, name, VF_STRING)) \
    X(int, socket, (int, domain), (int, type), (int, protocol)) \
    X(int, socketpair, (int, domain), (int, type), (int, protocol), (int *, fds))

// clang-format on

#endif
