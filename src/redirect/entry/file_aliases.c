/* The rarer calls on files and sockets, which are covered but have no member in the spy. */
#include <glob.h>
#include <limits.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

const char vf_has_file_aliases;

static bool has_redirected_files(void) { return vf_call_is_watched() && vf_files_are_redirected(); }

#define SPY_FORBIDS(job, ...)                                 \
    __extension__({                                           \
        const vf_spy_thunks *spy = vf_spy_here();             \
        spy &&VF_AS_PROGRAM(spy->forbids_##job(__VA_ARGS__)); \
    })

// clang-format off

/* `answer` is a vf_reply, and `like` is the function's name for VF_CANCELLATION_OF. A result of
 * uintptr_t stands for a pointer that is NULL on failure. */
#define SERVED_LIKE(like, result, name, parameters, arguments, answer) \
    VF_ORIGINAL(name, #name); \
    static result vf_alias_##name parameters { \
        if (VF_IS_WATCHED(name)) { \
            const vf_served_call call = vf_begin_serving(#name, VF_CANCELLATION_OF(like) & VF_CANCELLED_AT_START); \
            const int64_t served = vf_end_serving(answer, call, _Generic((result)0, uintptr_t: 1, default: 0) ? 0 : -1); \
            if (served != VF_PASS) return (result)served; \
        } \
        return VF_CALL_ORIGINAL(name, vf_alias_##name) arguments; \
    } \
    VF_EXPORT(#name, vf_alias_##name)
#define SERVED(result, name, ...) SERVED_LIKE(name, result, name, __VA_ARGS__)

/* `value` is the function's result while files are redirected, and runs as the user's code does. */
#define COMPOSED(result, name, parameters, arguments, value) \
    VF_ALIAS_IF(result, name, parameters, arguments, has_redirected_files(), value)

/* ---- Extended attributes ---- */

#define XATTR(result, name, parameters, arguments, intent, answer) \
    SERVED(result, name, (const char *subject, VF_UNWRAP parameters), (subject, VF_UNWRAP arguments), vf_serve_xattr(subject, true, intent, answer)); \
    SERVED(result, l##name, (const char *subject, VF_UNWRAP parameters), (subject, VF_UNWRAP arguments), vf_serve_xattr(subject, false, intent, answer)); \
    SERVED(result, f##name, (int subject, VF_UNWRAP parameters), (subject, VF_UNWRAP arguments), vf_serve_fxattr(subject, intent, answer))
#define VF_UNWRAP(...) __VA_ARGS__

XATTR(ssize_t, getxattr, (const char *key, void *value, size_t size), (key, value, size), VF_TO_LOOK, -ENOTSUP);
XATTR(ssize_t, listxattr, (char *keys, size_t size), (keys, size), VF_TO_LOOK, 0);
XATTR(int, setxattr, (const char *key, const void *value, size_t size, int flags), (key, value, size, flags), VF_TO_CHANGE, -ENOTSUP);
XATTR(int, removexattr, (const char *key), (key), VF_TO_CHANGE, -ENOTSUP);

/* ---- Descriptors and mappings ---- */

#define WITH_FLAGS(like, name, offset_type, writes) \
    SERVED_LIKE(like, ssize_t, name, (int fd, const struct iovec *parts, int count, offset_type offset, int flags), \
                (fd, parts, count, offset, flags), \
                SPY_FORBIDS(transfer, fd, parts, count, offset, writes) ? -EPERM : vf_serve_transfer_with_flags(fd, parts, count, offset, flags, writes))
WITH_FLAGS(preadv2, preadv2, long, false); WITH_FLAGS(preadv2, preadv64v2, int64_t, false);
WITH_FLAGS(pwritev2, pwritev2, long, true); WITH_FLAGS(pwritev2, pwritev64v2, int64_t, true);

SERVED(int, sync, (void), (), vf_serve_sync());
SERVED(int, syncfs, (int fd), (fd), vf_serve_syncfs(fd));
SERVED(ssize_t, splice, (int from_fd, int64_t *from_offset, int to_fd, int64_t *to_offset, size_t size, unsigned flags),
       (from_fd, from_offset, to_fd, to_offset, size, flags), vf_serve_splice(from_fd, from_offset, to_fd, to_offset, size, flags));
SERVED(intptr_t, mremap, (void *address, size_t size, size_t new_size, int flags, void *target),
       (address, size, new_size, flags, target), vf_serve_mremap(address, size, new_size, flags, target));
SERVED(int, madvise, (void *address, size_t size, int advice), (address, size, advice), vf_serve_madvise(address, size, advice));

/* The first two are hints, and make nothing durable. No file on a disk can be waited for. */
SERVED(int, sync_file_range, (int fd, int64_t offset, int64_t size, unsigned flags), (fd, offset, size, flags), VF_WITH_FILE(opened, fd, 0));
SERVED(ssize_t, readahead, (int fd, int64_t offset, size_t size), (fd, offset, size), VF_WITH_FILE(opened, fd, 0));
SERVED(int, epoll_ctl, (int set, int operation, int fd, void *event), (set, operation, fd, event), VF_WITH_FILE(opened, fd, -EPERM));

/* Asking the kernel for the limit would slow every write of every program. */
static void note_limit(int resource, const void *limit) {
    if (resource == RLIMIT_FSIZE && limit) vf_may_limit_file_size = true;
}

#define NOTES_LIMIT(name, parameters, arguments) \
    VF_ORIGINAL(name, #name); \
    VF_ALIAS(int, name, parameters, (note_limit(resource, limit), \
                                     VF_CALL_ORIGINAL(name, vf_alias_##name) arguments))
#define LIMITS(setrlimit, prlimit) \
    NOTES_LIMIT(setrlimit, (int resource, const void *limit), (resource, limit)); \
    NOTES_LIMIT(prlimit, (pid_t process, int resource, const void *limit, void *before), (process, resource, limit, before))
#undef setrlimit
#undef prlimit
LIMITS(setrlimit, prlimit);
#ifdef __GLIBC__
LIMITS(setrlimit64, prlimit64);
#endif

/* ---- Paths and times ---- */

SERVED(uintptr_t, mktemp, (char *path), (path), vf_serve_mktemp(path));
SERVED(uintptr_t, tmpnam, (char *buffer), (buffer), vf_serve_tmpnam(buffer));
SERVED(uintptr_t, tmpnam_r, (char *buffer), (buffer), buffer ? vf_serve_tmpnam(buffer) : VF_PASS);
SERVED(uintptr_t, tempnam, (const char *folder, const char *prefix), (folder, prefix), vf_serve_tempnam(folder, prefix));

SERVED(int, shm_open, (const char *name, int flags, mode_t mode), (name, flags, mode), vf_serve_shm_open(name, flags, mode));
SERVED(int, shm_unlink, (const char *name), (name), vf_serve_shm_unlink(name));

/* ---- Sockets ---- */

SERVED(int, sockatmark, (int fd), (fd), VF_WITH_FILE(opened, fd, -ENOTTY));

/* ---- Terminals. libc makes its own ioctl for each. The names are weak, so that a function mock of
 * one still links. ---- */

#define TERMINAL(result, name, parameters, arguments) \
    SERVED(result, name, parameters, arguments, VF_WITH_FILE(opened, fd, -ENOTTY)) __attribute__((weak))
#define TERMINAL_NAME(name) \
    TERMINAL(uintptr_t, name, (int fd), (fd)); \
    SERVED(int, name##_r, (int fd, char *buffer, size_t size), (fd, buffer, size), \
           vf_reply_as_number(VF_WITH_FILE(opened, fd, -ENOTTY))) __attribute__((weak))

TERMINAL(int, tcgetattr, (int fd, void *out), (fd, out));
TERMINAL(int, tcsetattr, (int fd, int when, const void *settings), (fd, when, settings));
TERMINAL(int, tcdrain, (int fd), (fd));
TERMINAL(int, tcflush, (int fd, int queue), (fd, queue));
TERMINAL(int, tcflow, (int fd, int action), (fd, action));
TERMINAL(int, tcsendbreak, (int fd, int length), (fd, length));
TERMINAL(pid_t, tcgetpgrp, (int fd), (fd));
TERMINAL(int, tcsetpgrp, (int fd, pid_t group), (fd, group));
TERMINAL(pid_t, tcgetsid, (int fd), (fd));
TERMINAL_NAME(ttyname);
TERMINAL_NAME(ptsname);
#ifndef __GLIBC__
TERMINAL(int, tcgetwinsize, (int fd, void *out), (fd, out));
TERMINAL(int, tcsetwinsize, (int fd, const void *size), (fd, size));
#endif

/* ---- The environment ---- */

VF_ALIAS_IF(char *, secure_getenv, (const char *name), (name), vf_call_is_watched() && !getauxval(AT_SECURE), vf_entry_getenv(name));

// clang-format on

static int set_coarse_times(int fd, const char *path, const struct timeval *times, int flags) {
    struct timespec exact[2];
    for (size_t i = 0; times && i < 2; i++) exact[i] = vf_timespec_from_timeval(times[i]);
    return path ? vf_entry_utimensat(fd, path, times ? exact : NULL, flags)
                : vf_entry_futimens(fd, times ? exact : NULL);
}

/* glibc and musl both make a key in this way. */
static int key_of_file(const char *path, int project) {
    struct stat status;
    if (vf_route_stat(path, &status) != 0) return -1;
    return (int)((unsigned)project << 24 | (status.st_dev & 0xFF) << 16 | (status.st_ino & 0xFFFF));
}

static int read_entry_into(DIR *folder, struct dirent *entry, struct dirent **out) {
    const int saved_errno = errno;
    errno = 0;
    const struct dirent *next = vf_entry_readdir(folder);
    const int error = next ? 0 : errno;
    *out = next ? memcpy(entry, next, offsetof(struct dirent, d_name) + strlen(next->d_name) + 1)
                : NULL;
    errno = saved_errno;
    return error;
}

// clang-format off

COMPOSED(char *, get_current_dir_name, (void), (), vf_entry_getcwd(NULL, 0));
COMPOSED(char *, getwd, (char *buffer), (buffer), vf_entry_getcwd(buffer, PATH_MAX));
COMPOSED(char *, __getwd_chk, (char *buffer, size_t room), (buffer, room), vf_entry_getcwd(buffer, room));
COMPOSED(int, ftok, (const char *path, int project), (path, project), key_of_file(path, project));
VF_WATCHED_ALIAS(FILE *, setmntent, (const char *path, const char *mode), (path, mode), vf_route_fopen(path, mode));
VF_EXPORT("__setmntent", vf_alias_setmntent);

#define TIMES(lutimes, futimesat) \
    VF_WATCHED_ALIAS(int, lutimes, (const char *path, const struct timeval *times), (path, times), set_coarse_times(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW)); \
    VF_WATCHED_ALIAS(int, futimesat, (int fd, const char *path, const struct timeval *times), (fd, path, times), set_coarse_times(fd, path, times, 0))

/* ---- Folders and trees ---- */

#define FOLDERS(readdir_r, scandirat) \
    VF_WATCHED_ALIAS(int, readdir_r, (DIR *folder, struct dirent *entry, struct dirent **out), (folder, entry, out), read_entry_into(folder, entry, out)); \
    SERVED(int, scandirat, (int fd, const char *path, struct dirent ***out, vf_detail_entry_filter filter, vf_detail_entry_order compare), \
           (fd, path, out, filter, compare), SPY_FORBIDS(scan, path, out, filter, compare) ? -EPERM : vf_serve_scandirat(fd, path, out, filter, compare))

/* libc's own walks would show real files with their real times. */
#define WALK(result, name, parameters, arguments, value) \
    VF_ALIAS_IF(result, name, parameters, arguments, has_redirected_files() || (vf_call_is_watched() && vf_real_files_have_other_times()), value)
#define WALKS(ftw, nftw) \
    WALK(int, ftw, (const char *path, vf_plain_visitor visit, int most_open), (path, visit, most_open), vf_walk_tree(path, visit, NULL, 0)); \
    WALK(int, nftw, (const char *path, vf_tree_visitor visit, int most_open, int flags), (path, visit, most_open, flags), vf_walk_tree(path, NULL, visit, flags))

#define ON_FTS(result, name, parameters, arguments, function) \
    VF_ALIAS_IF(result, name, parameters, arguments, vf_fts_is_provided(walk), function arguments)
#define FTS_CALLS(open, read, children, close) \
    WALK(FTS *, open, (char *const *roots, int options, vf_fts_order compare), (roots, options, compare), vf_fts_open(roots, options, compare)); \
    ON_FTS(FTSENT *, read, (FTS *walk), (walk), vf_fts_read); \
    ON_FTS(FTSENT *, children, (FTS *walk, int options), (walk, options), vf_fts_children); \
    ON_FTS(int, close, (FTS *walk), (walk), vf_fts_close)

#undef getdents64
SERVED(ssize_t, getdents64, (int fd, void *buffer, size_t size), (fd, buffer, size), vf_serve_getdents(fd, buffer, size));

#if VF_HAS_NARROW_OFFSETS
TIMES(__lutimes64, __futimesat64);
FOLDERS(readdir64_r, scandirat64);
WALKS(__ftw64_time64, __nftw64_time64);
FTS_CALLS(__fts64_open_time64, __fts64_read_time64, __fts64_children_time64, __fts64_close_time64);
#else
TIMES(lutimes, futimesat);
FOLDERS(readdir_r, scandirat);
WALKS(ftw, nftw);
#ifdef __GLIBC__
FOLDERS(readdir64_r, scandirat64);
WALKS(ftw64, nftw64);
FTS_CALLS(fts_open, fts_read, fts_children, fts_close);
FTS_CALLS(fts64_open, fts64_read, fts64_children, fts64_close);
#else
SERVED(int, getdents, (int fd, void *buffer, size_t size), (fd, buffer, size), vf_serve_getdents(fd, buffer, size));
#endif
#endif

// clang-format on

/* ---- glob. glibc's takes the functions to look with, under the names that its caller uses. ----
 */

#ifdef __GLIBC__
typedef int glob_function(const char *pattern, int flags, int (*on_error)(const char *, int),
                          glob_t *out);

static void *open_for_glob(const char *path) { return vf_route_opendir(path); }

static void close_for_glob(void *folder) { vf_route_closedir(folder); }

static struct dirent *read_for_glob(void *folder) { return vf_route_readdir(folder); }

// clang-format off

#define NARROW_GLOB(name, readdir_symbol, stat_symbol, lstat_symbol) \
    extern struct dirent *vf_readdir_for_##name(void *folder) __asm__(readdir_symbol); \
    extern int vf_stat_for_##name(const char *path, struct stat *out) __asm__(stat_symbol); \
    extern int vf_lstat_for_##name(const char *path, struct stat *out) __asm__(lstat_symbol); \
    GLOB_WITH(name, vf_readdir_for_##name, vf_stat_for_##name, vf_lstat_for_##name)
#define GLOB(name) GLOB_WITH(name, read_for_glob, vf_route_stat, vf_route_lstat)
#define GLOB_WITH(name, read_entry, look, look_at_link) \
    VF_ORIGINAL(name, #name); \
    static int vf_alias_##name(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *out) { \
        glob_function *const original = VF_CALL_ORIGINAL(name, vf_alias_##name); \
        if (!has_redirected_files() || !out || (flags & GLOB_ALTDIRFUNC)) return original(pattern, flags, on_error, out); \
        out->gl_opendir = open_for_glob, out->gl_closedir = close_for_glob, out->gl_readdir = read_entry; \
        out->gl_stat = look, out->gl_lstat = look_at_link; \
        const int result = original(pattern, flags | GLOB_ALTDIRFUNC, on_error, out); \
        out->gl_flags &= ~GLOB_ALTDIRFUNC; \
        return result; \
    } \
    VF_EXPORT(#name, vf_alias_##name)

#if VF_HAS_NARROW_OFFSETS
NARROW_GLOB(glob, "readdir", "stat", "lstat");
NARROW_GLOB(glob64, "readdir64", "stat64", "lstat64");
GLOB(__glob64_time64);
#else
GLOB(glob);
GLOB(glob64);
#endif

// clang-format on
#endif
