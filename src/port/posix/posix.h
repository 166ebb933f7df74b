/* What the files of the POSIX port share. Like libc.h, it makes the calls that it lists count as
 * vfake's own. Some of these names are also members of vfake's interfaces, so no other folder
 * includes it. */
#ifndef VFAKE_PORT_POSIX_POSIX_H
#define VFAKE_PORT_POSIX_POSIX_H

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "port/process.h"

#if VF_LINUX_EXTRAS
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

/* ---- descriptors.c ---- */

/* Moves a new descriptor above stderr, which may have been closed, and keeps it from programs that
 * are executed later. It passes -1 on, and gives -1 and errno on failure. */
int vf_private_descriptor(int descriptor);

bool vf_private_pipe(int ends[2]);

/* ---- linux.c: each does what it can on other systems ---- */

/* Makes this process the parent of whatever its descendants leave behind. */
void vf_adopt_orphans(void);
void vf_kill_orphans(void);
void vf_die_with_parent(void);

/* ---- children.c ---- */

/* The process that a supervisor has made the leader of a group, or 0. */
extern pid_t vf_leader_of_test;

/* ---- exit.c ---- */

void vf_prepare_test_exit(void);

/* This is atexit, under a name that a mock leaves alone. */
int vf_at_exit(void (*function)(void));

/* ---- The calls that count as vfake's own ---- */

#undef dirfd
#undef fileno
#undef sigaddset
#undef sigdelset
#undef sigemptyset
#undef sigfillset
#undef sigismember

#define alarm(...) VF_OWN(alarm, __VA_ARGS__)
#define clock_gettime(...) VF_OWN(clock_gettime, __VA_ARGS__)
#define close(...) VF_OWN(close, __VA_ARGS__)
#define closedir(...) VF_OWN(closedir, __VA_ARGS__)
#define dirfd(...) VF_OWN(dirfd, __VA_ARGS__)
#define dladdr(...) VF_OWN(dladdr, __VA_ARGS__)
#define dlsym(...) VF_OWN(dlsym, __VA_ARGS__)
#define dup2(...) VF_OWN(dup2, __VA_ARGS__)
#define fcntl(...) VF_OWN(fcntl, __VA_ARGS__)
#define fdopen(...) VF_OWN(fdopen, __VA_ARGS__)
#define fileno(...) VF_OWN(fileno, __VA_ARGS__)
#define fnmatch(...) VF_OWN(fnmatch, __VA_ARGS__)
#define fork(...) VF_OWN(fork, __VA_ARGS__)
#define fstat(...) VF_OWN(fstat, __VA_ARGS__)
#define ftrylockfile(...) VF_OWN(ftrylockfile, __VA_ARGS__)
#define getdelim(...) VF_OWN(getdelim, __VA_ARGS__)
#define getpid(...) VF_OWN(getpid, __VA_ARGS__)
#define getppid(...) VF_OWN(getppid, __VA_ARGS__)
#define getrlimit(...) VF_OWN(getrlimit, __VA_ARGS__)
#define ioctl(...) VF_OWN(ioctl, __VA_ARGS__)
#define kill(...) VF_OWN(kill, __VA_ARGS__)
#define lseek(...) VF_OWN(lseek, __VA_ARGS__)
#define mkstemp(...) VF_OWN(mkstemp, __VA_ARGS__)
#define mmap(...) VF_OWN(mmap, __VA_ARGS__)
#define munmap(...) VF_OWN(munmap, __VA_ARGS__)
#define nanosleep(...) VF_OWN(nanosleep, __VA_ARGS__)
#define open(...) VF_OWN(open, __VA_ARGS__)
#define opendir(...) VF_OWN(opendir, __VA_ARGS__)
#define pipe(...) VF_OWN(pipe, __VA_ARGS__)
#define poll(...) VF_OWN(poll, __VA_ARGS__)
#define prctl(...) VF_OWN(prctl, __VA_ARGS__)
#define pselect(...) VF_OWN(pselect, __VA_ARGS__)
#define pthread_atfork(...) VF_OWN(pthread_atfork, __VA_ARGS__)
#define pthread_cond_broadcast(...) VF_OWN(pthread_cond_broadcast, __VA_ARGS__)
#define pthread_cond_timedwait(...) VF_OWN(pthread_cond_timedwait, __VA_ARGS__)
#define pthread_cond_wait(...) VF_OWN(pthread_cond_wait, __VA_ARGS__)
#define pthread_create(...) VF_OWN(pthread_create, __VA_ARGS__)
#define pthread_join(...) VF_OWN(pthread_join, __VA_ARGS__)
#define pthread_mutex_lock(...) VF_OWN(pthread_mutex_lock, __VA_ARGS__)
#define pthread_mutex_unlock(...) VF_OWN(pthread_mutex_unlock, __VA_ARGS__)
#define pthread_setcancelstate(...) VF_OWN(pthread_setcancelstate, __VA_ARGS__)
#define pthread_sigmask(...) VF_OWN(pthread_sigmask, __VA_ARGS__)
#define raise(...) VF_OWN(raise, __VA_ARGS__)
#define read(...) VF_OWN(read, __VA_ARGS__)
#define readdir(...) VF_OWN(readdir, __VA_ARGS__)
#define sched_getaffinity(...) VF_OWN(sched_getaffinity, __VA_ARGS__)
#define sched_yield(...) VF_OWN(sched_yield, __VA_ARGS__)
#define setpgid(...) VF_OWN(setpgid, __VA_ARGS__)
#define setrlimit(...) VF_OWN(setrlimit, __VA_ARGS__)
#define sigaction(...) VF_OWN(sigaction, __VA_ARGS__)
#define sigaddset(...) VF_OWN(sigaddset, __VA_ARGS__)
#define sigaltstack(...) VF_OWN(sigaltstack, __VA_ARGS__)
#define sigdelset(...) VF_OWN(sigdelset, __VA_ARGS__)
#define sigemptyset(...) VF_OWN(sigemptyset, __VA_ARGS__)
#define sigfillset(...) VF_OWN(sigfillset, __VA_ARGS__)
#define sigismember(...) VF_OWN(sigismember, __VA_ARGS__)
#define signal(...) VF_OWN(signal, __VA_ARGS__)
#define syscall(...) VF_OWN(syscall, __VA_ARGS__)
#define sysconf(...) VF_OWN(sysconf, __VA_ARGS__)
#define unlink(...) VF_OWN(unlink, __VA_ARGS__)
#define waitpid(...) VF_OWN(waitpid, __VA_ARGS__)
#define write(...) VF_OWN(write, __VA_ARGS__)

#endif
