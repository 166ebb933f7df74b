/* The functions of libc that are defined here through the listed ones. */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>
#include <wchar.h>

#include "redirect/entry/ledger.h"
#include "redirect/files/files.h"

/* ---- Other names under which a compiler, or an older glibc, calls a listed function ---- */

const char vf_has_aliases;

static mode_t optional_mode(int flags, va_list *arguments) {
    const bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    return has_mode ? va_arg(*arguments, mode_t) : 0;
}

static int vf_alias_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = optional_mode(flags, &arguments);
    va_end(arguments);
    return vf_entry_open(path, flags, mode);
}
VF_EXPORT("open", vf_alias_open);
VF_EXPORT("open64", vf_alias_open);

static int vf_alias_openat(int fd, const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = optional_mode(flags, &arguments);
    va_end(arguments);
    return vf_entry_openat(fd, path, flags, mode);
}
VF_EXPORT("openat", vf_alias_openat);
VF_EXPORT("openat64", vf_alias_openat);

/* What the caller did not pass is noise, and so is the upper half of an int. */
static int vf_alias_fcntl(int fd, int command, intptr_t argument) {
    switch (command) {
    case F_GETFD:
    case F_GETOWN:
    case F_GETSIG:
    case F_GETLEASE:
    case F_GETPIPE_SZ:
    case F_GET_SEALS:
    case F_GETFL: return vf_entry_fcntl(fd, command, 0);
    case F_SETFD:
    case F_SETOWN:
    case F_SETSIG:
    case F_SETLEASE:
    case F_SETPIPE_SZ:
    case F_ADD_SEALS:
    case F_NOTIFY:
    case F_SETFL:
    case F_DUPFD:
    case F_DUPFD_CLOEXEC: return vf_entry_fcntl(fd, command, (int)argument);
    default: return vf_entry_fcntl(fd, command, argument);
    }
}
VF_EXPORT("fcntl", vf_alias_fcntl);
VF_EXPORT("fcntl64", vf_alias_fcntl);
#if VF_HAS_NARROW_OFFSETS
VF_EXPORT("__fcntl_time64", vf_alias_fcntl);
#endif

// clang-format off

VF_ALIAS_64(int, creat, (const char *path, mode_t mode), vf_entry_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode));
VF_ALIAS(int, fileno_unlocked, (FILE *stream), vf_entry_fileno(stream));
VF_WATCHED_ALIAS(int, fflush_unlocked, (FILE *stream), (stream), vf_entry_fflush(stream));
VF_ALIAS(int, lchmod, (const char *path, mode_t mode), vf_entry_fchmodat(AT_FDCWD, path, mode, AT_SYMLINK_NOFOLLOW));
VF_ALIAS(int, eaccess, (const char *path, int mode), vf_entry_faccessat(AT_FDCWD, path, mode, AT_EACCESS));
VF_EXPORT("euidaccess", vf_alias_eaccess);
VF_ALIAS(char *, canonicalize_file_name, (const char *path), vf_entry_realpath(path, NULL));
VF_ALIAS(ssize_t, getline, (char **line, size_t *size, FILE *stream), vf_entry_getdelim(line, size, '\n', stream));

#ifdef __GLIBC__

VF_EXPORT("__open", vf_alias_open);
VF_EXPORT("__open64", vf_alias_open);
VF_ALIAS(ssize_t, __getdelim, (char **line, size_t *size, int delimiter, FILE *stream), vf_entry_getdelim(line, size, delimiter, stream));
VF_ALIAS(char *, __strdup, (const char *text), vf_entry_strdup(text));
VF_ALIAS(char *, __strndup, (const char *text, size_t size), vf_entry_strndup(text, size));

/* _FORTIFY_SOURCE calls these. */
static size_t fitting(size_t size, size_t room) { return vf_fortified(size <= room), size; }
static int modeless(int flags) { return vf_fortified(!(flags & O_CREAT)), flags; }

VF_ALIAS(int, __open_2, (const char *path, int flags), vf_entry_open(path, modeless(flags), 0));
VF_EXPORT("__open64_2", vf_alias___open_2);
VF_ALIAS(int, __openat_2, (int fd, const char *path, int flags), vf_entry_openat(fd, path, modeless(flags), 0));
VF_EXPORT("__openat64_2", vf_alias___openat_2);
VF_ALIAS(ssize_t, __read_chk, (int fd, void *buffer, size_t size, size_t room), vf_entry_read(fd, buffer, fitting(size, room)));
VF_ALIAS(ssize_t, __pread_chk, (int fd, void *buffer, size_t size, long offset, size_t room), vf_entry_pread(fd, buffer, fitting(size, room), offset));
VF_ALIAS(ssize_t, __pread64_chk, (int fd, void *buffer, size_t size, int64_t offset, size_t room), vf_entry_pread(fd, buffer, fitting(size, room), offset));
VF_ALIAS(ssize_t, __readlink_chk, (const char *path, char *buffer, size_t size, size_t room), vf_entry_readlink(path, buffer, fitting(size, room)));
VF_ALIAS(ssize_t, __readlinkat_chk, (int fd, const char *path, char *buffer, size_t size, size_t room), vf_entry_readlinkat(fd, path, buffer, fitting(size, room)));
VF_ALIAS(char *, __realpath_chk, (const char *path, char *buffer, size_t room), (fitting(PATH_MAX, room), vf_entry_realpath(path, buffer)));
VF_ALIAS(char *, __getcwd_chk, (char *buffer, size_t size, size_t room), vf_entry_getcwd(buffer, fitting(size, room)));
VF_ALIAS(ssize_t, __recv_chk, (int fd, void *buffer, size_t size, size_t room, int flags), vf_entry_recv(fd, buffer, fitting(size, room), flags));
VF_ALIAS(ssize_t, __recvfrom_chk, (int fd, void *buffer, size_t size, size_t room, int flags, struct sockaddr *address, socklen_t *address_size),
         vf_entry_recvfrom(fd, buffer, fitting(size, room), flags, address, address_size));
VF_ALIAS(int, __poll_chk, (struct pollfd *fds, nfds_t count, int timeout, size_t room), vf_entry_poll(fds, fitting(count, room / sizeof *fds), timeout));

#if !VF_HAS_NARROW_OFFSETS
VF_ALIAS(int, __ppoll_chk, (struct pollfd *fds, nfds_t count, const struct timespec *timeout, const void *signals, size_t room),
         vf_entry_ppoll(fds, fitting(count, room / sizeof *fds), timeout, signals));

/* Programs built before glibc 2.33 call these, with the version of struct stat first. */
VF_ALIAS_64(int, __xstat, (VF_VERSION, const char *path, struct stat *out), vf_entry_stat(path, out));
VF_ALIAS_64(int, __lxstat, (VF_VERSION, const char *path, struct stat *out), vf_entry_lstat(path, out));
VF_ALIAS_64(int, __fxstat, (VF_VERSION, int fd, struct stat *out), vf_entry_fstat(fd, out));
VF_ALIAS_64(int, __fxstatat, (VF_VERSION, int fd, const char *path, struct stat *out, int flags), vf_entry_fstatat(fd, path, out, flags));
#endif

#endif

// clang-format on

VF_ORIGINAL(closefrom, "closefrom");

static void vf_alias_closefrom(int first) {
    if (vf_call_is_watched() && vf_entry_close_range(first < 0 ? 0 : (unsigned)first, ~0U, 0) == 0)
        return;
    VF_CALL_ORIGINAL(closefrom, vf_alias_closefrom)(first);
}
VF_EXPORT("closefrom", vf_alias_closefrom);

/* ---- Formatting. Inside libc, these would call its own malloc and write. ---- */

VF_ORIGINAL(vasprintf, "vasprintf");
VF_ORIGINAL(vdprintf, "vdprintf");

static int vf_alias_vasprintf(char **out, const char *format, va_list arguments) {
    char *text = NULL;
    const int length = VF_CALL_ORIGINAL(vasprintf, vf_alias_vasprintf)(&text, format, arguments);
    if (length < 0) return length;
    if (!vf_call_is_watched()) {
        *out = text;
        return length;
    }
    char *copy = vf_entry_malloc((size_t)length + 1);
    if (copy) *out = memcpy(copy, text, (size_t)length + 1);
    vf_pass_free(text);
    return copy ? length : -1;
}
VF_EXPORT("vasprintf", vf_alias_vasprintf);

static int vf_alias_vdprintf(int fd, const char *format, va_list arguments) {
    if (!vf_call_is_watched())
        return VF_CALL_ORIGINAL(vdprintf, vf_alias_vdprintf)(fd, format, arguments);
    char *text = NULL;
    const int length = VF_CALL_ORIGINAL(vasprintf, vf_alias_vasprintf)(&text, format, arguments);
    if (length < 0) return length;
    ssize_t done = 0, count = 0;
    while (done < length && (count = vf_entry_write(fd, text + done, (size_t)(length - done))) > 0)
        done += count;
    vf_pass_free(text);
    return done == length ? length : -1;
}
VF_EXPORT("vdprintf", vf_alias_vdprintf);

#ifdef __GLIBC__
VF_ORIGINAL(backtrace_symbols_fd, "backtrace_symbols_fd");

/* A crash handler calls this, so the text passes through a file in memory and not the heap. */
static void vf_alias_backtrace_symbols_fd(void *const *frames, int count, int fd) {
    const bool is_provided = vf_call_is_watched() && vf_descriptor_is_provided(fd);
    const int real =
        is_provided ? (int)vf_real_syscall(SYS_memfd_create, (long)"vfake", 0, 0, 0, 0, 0) : fd;
    VF_CALL_ORIGINAL(backtrace_symbols_fd, vf_alias_backtrace_symbols_fd)(frames, count, real);
    if (!is_provided) return;
    char text[512];
    ssize_t size = 0;
    for (off_t at = 0; (size = vf_real_pread(real, text, sizeof text, at)) > 0; at += size)
        if ((size = vf_entry_write(fd, text, (size_t)size)) <= 0) break;
    vf_real_close(real);
}
VF_EXPORT("backtrace_symbols_fd", vf_alias_backtrace_symbols_fd);
VF_EXPORT("__backtrace_symbols_fd", vf_alias_backtrace_symbols_fd);
#endif

/* ---- Wide characters, for which glibc's custom streams have no buffers ---- */

#ifdef __GLIBC__
#define WIDE(name)                                                            \
    VF_ALIAS_IF(                                                              \
        int, name, (FILE * stream, const wchar_t *format, va_list arguments), \
        (stream, format, arguments),                                          \
        vf_is_refused(#name, VF_ON_STREAM, (long)(stream = vf_stream_for_wide_call(stream))), -1)
WIDE(vfwprintf);
WIDE(vfwscanf);
WIDE(__isoc99_vfwscanf);
WIDE(__isoc23_vfwscanf);
#endif

// clang-format off

#define VARIADIC(name, listed, target_type, format_type, ...) \
    FORWARD(name, listed, target, target_type target, __VA_ARGS__ format_type format)
#define FORWARD(name, listed, target, ...) \
    static int vf_alias_##name(__VA_ARGS__, ...) { \
        va_list arguments; \
        va_start(arguments, format); \
        const int result = vf_alias_##listed(target, format, arguments); \
        va_end(arguments); \
        return result; \
    } \
    VF_EXPORT(#name, vf_alias_##name)

VARIADIC(asprintf, vasprintf, char **, const char *, );
VARIADIC(dprintf, vdprintf, int, const char *, );

#ifdef __GLIBC__
#define LEVEL VF_DETAIL_UNUSED int level
VARIADIC(__asprintf, vasprintf, char **, const char *, );
VARIADIC(__asprintf_chk, vasprintf, char **, const char *, LEVEL,);
VARIADIC(__dprintf_chk, vdprintf, int, const char *, LEVEL,);
VARIADIC(fwprintf, vfwprintf, FILE *, const wchar_t *, );
VARIADIC(__fwprintf_chk, vfwprintf, FILE *, const wchar_t *, LEVEL,);
VARIADIC(fwscanf, vfwscanf, FILE *, const wchar_t *, );
VARIADIC(__isoc99_fwscanf, __isoc99_vfwscanf, FILE *, const wchar_t *, );
VARIADIC(__isoc23_fwscanf, __isoc23_vfwscanf, FILE *, const wchar_t *, );

/* The same, on a standard stream. */
#define STANDARD(name, listed_name, on_stream, stream, ...) \
    VF_ALIAS(int, listed_name, (__VA_ARGS__ const wchar_t *format, va_list arguments), vf_alias_##on_stream(stream, format, arguments)); \
    FORWARD(name, on_stream, stream, __VA_ARGS__ const wchar_t *format)
STANDARD(wprintf, vwprintf, vfwprintf, stdout, );
STANDARD(__wprintf_chk, __vwprintf_chk, vfwprintf, stdout, LEVEL,);
STANDARD(wscanf, vwscanf, vfwscanf, stdin, );
STANDARD(__isoc99_wscanf, __isoc99_vwscanf, __isoc99_vfwscanf, stdin, );
STANDARD(__isoc23_wscanf, __isoc23_vwscanf, __isoc23_vfwscanf, stdin, );

VF_ALIAS(int, __vasprintf_chk, (char **out, LEVEL, const char *format, va_list arguments), vf_alias_vasprintf(out, format, arguments));
VF_ALIAS(int, __vdprintf_chk, (int fd, LEVEL, const char *format, va_list arguments), vf_alias_vdprintf(fd, format, arguments));
#endif

// clang-format on

/* ---- Time and C11's threads, which glibc and musl both build on the types of pthreads ---- */

static int as_thread_status(int error) {
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

static int as_sleep_status(int error) { return error == 0 ? 0 : error == EINTR ? -1 : -2; }

// clang-format off

#if VF_HAS_NARROW_OFFSETS
#define TIMED_ALIAS(name, ...) VF_WATCHED_ALIAS(int, __##name##64, __VA_ARGS__)
#else
#define TIMED_ALIAS(name, ...) VF_WATCHED_ALIAS(int, name, __VA_ARGS__)
#endif

TIMED_ALIAS(thrd_sleep, (const struct timespec *time, struct timespec *left), (time, left),
             as_sleep_status(vf_entry_clock_nanosleep(CLOCK_REALTIME, 0, time, left)));
VF_ALIAS(int, cnd_signal, (pthread_cond_t *condition), as_thread_status(vf_entry_pthread_cond_signal(condition)));
VF_ALIAS(int, cnd_broadcast, (pthread_cond_t *condition), as_thread_status(vf_entry_pthread_cond_broadcast(condition)));
VF_WATCHED_ALIAS(int, cnd_wait, (pthread_cond_t *condition, pthread_mutex_t *mutex), (condition, mutex),
             as_thread_status(vf_entry_pthread_cond_wait(condition, mutex)));
TIMED_ALIAS(cnd_timedwait, (pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline),
             (condition, mutex, deadline),
             as_thread_status(vf_entry_pthread_cond_timedwait(condition, mutex, deadline)));
TIMED_ALIAS(mtx_timedlock, (pthread_mutex_t *mutex, const struct timespec *deadline), (mutex, deadline),
             as_thread_status(vf_entry_pthread_mutex_timedlock(mutex, deadline)));

VF_WATCHED_ALIAS(int, sigwaitinfo, (const void *wanted, void *details), (wanted, details),
             vf_entry_sigtimedwait(wanted, details, NULL));

// clang-format on

static unsigned vf_alias_ualarm(unsigned first, unsigned interval) {
    struct itimerval setting = {{0, (suseconds_t)interval}, {0, (suseconds_t)first}}, before;
    if (vf_entry_setitimer(ITIMER_REAL, &setting, &before) != 0) return (unsigned)-1;
    return (unsigned)(before.it_value.tv_sec * 1000000 + before.it_value.tv_usec);
}
VF_EXPORT("ualarm", vf_alias_ualarm);

/* This is struct timeb, whose header is on its way out. */
typedef struct {
    long seconds;
    unsigned short milliseconds;
    short zone, is_summer;
} coarse_time;

static int vf_alias_ftime(coarse_time *out) {
    struct timespec now;
    vf_entry_clock_gettime(CLOCK_REALTIME, &now);
    *out = (coarse_time){(long)now.tv_sec, (unsigned short)(now.tv_nsec / VF_MILLISECOND), 0, 0};
    return 0;
}
VF_EXPORT("ftime", vf_alias_ftime);

/* ---- libstdc++'s random_device, which asks the processor. The name is weak, since a static
 * libstdc++ has it in one object with the constructor. ---- */

#define DRAW_SYMBOL "_ZNSt13random_device9_M_getvalEv"
VF_ORIGINAL(random_device, DRAW_SYMBOL);

static unsigned vf_alias_random_device(void *device) {
    if (vf_call_is_watched()) {
        const vf_served_call call = vf_begin_serving("std::random_device", VF_NOT_CANCELLED);
        const int64_t served = vf_end_serving(vf_serve_arc4random(), call, 0);
        if (served != VF_PASS) return (unsigned)served;
    }
    unsigned bits = VF_CALL_ORIGINAL(random_device, vf_alias_random_device)(device);

    /* The original can't be found if only a library that dlopen loaded has brought libstdc++. */
    if (bits == UINT_MAX && errno == ENOSYS) vf_real_getentropy(&bits, sizeof bits);
    return bits;
}
VF_EXPORT(DRAW_SYMBOL, vf_alias_random_device) __attribute__((weak));

/* ---- The ends of a process that run no handlers. The names are weak, so that a function mock of
 * one still links. ---- */

// clang-format off

#define ENDING(name, parameters, arguments, function) \
    VF_ORIGINAL(name, #name); \
    static void vf_alias_##name parameters { \
        if (vf_call_is_watched()) vf_mappings_store_at_death(); \
        (function) arguments; \
    } \
    VF_EXPORT(#name, vf_alias_##name) __attribute__((weak))

ENDING(abort, (void), (), VF_CALL_ORIGINAL(abort, vf_alias_abort));
ENDING(__assert_fail, (const char *text, const char *file, unsigned line, const char *caller), (text, file, line, caller),
       VF_CALL_ORIGINAL(__assert_fail, vf_alias___assert_fail));

/* A signal handler, or a static program, can't look for the original. */
ENDING(_exit, (int status), (status), vf_interceptor__exit ? VF_CALL_ORIGINAL(_exit, vf_alias__exit) : _Exit);

VF_ORIGINAL(raise, "raise");
VF_ALIAS(int, raise, (int number), (vf_before_signal(), VF_CALL_ORIGINAL(raise, vf_alias_raise)(number))) __attribute__((weak));

// clang-format on

/* A handler of a crash calls raise, and can't look for the original. */
__attribute__((constructor)) static void find_raise(void) { vf_original_function(&original_raise); }
