/* The spy on libc. A program that never asks for it does not link this file. */
#include <vfake/redirect.h>

#include <limits.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#include "mock/relatives.h"
#include "port/port.h"
#include "redirect/files/files.h"

static vf_libc_spy *libc_spy;

typedef struct {
    int folder; /* for the next path */
    size_t count;
    struct {
        int folder;
        const char *text;
    } items[2];
} path_arguments;

static inline void add_path(path_arguments *paths, const char *text) {
    paths->items[paths->count].folder = paths->folder;
    paths->items[paths->count++].text = text;
}

__attribute__((noinline)) static void note_used_paths(const path_arguments *paths) {
    if (!vf_files_are_redirected() || vf_files_are_gone()) return;
    const int saved_errno = errno;
    vf_path found;
    vf_own_enter();
    for (size_t i = 0; i < paths->count; i++)
        vf_path_find(&found, paths->items[i].folder, paths->items[i].text, VF_TO_LOOK);
    vf_own_leave();
    errno = saved_errno;
}

/* A path counts as used even if a stub answers the call. */
static inline bool enter_spy(const path_arguments *paths, vf_detail_function route,
                             vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    const bool forwards = vf_detail_call_function(member, call, to);
    if (paths->count && !(forwards && to->function == route)) note_used_paths(paths);
    return forwards;
}

// clang-format off

/* The list's names tell which parameters are paths. A folder's descriptor comes before its path. */
#define NOTE_PATH(id, type, name, ...) VF_DETAIL_SECOND(NOTE_##name, (void)0);
#define NOTE_fd ~, paths.folder = fd_
#define NOTE_from_fd ~, paths.folder = from_fd_
#define NOTE_to_fd ~, paths.folder = to_fd_
#define NOTE_path ~, add_path(&paths, path_)
#define NOTE_from ~, add_path(&paths, from_)
#define NOTE_to ~, add_path(&paths, to_)
#define NOTE_PATHS(n, ...) VF_DETAIL_EACH_##n(NOTE_PATH, __VA_ARGS__)
#define ENTER_SPY(...) enter_spy(&paths, route, __VA_ARGS__)

#define THUNK(...) VF_DETAIL_WITH_LIBC_ID(THUNK_, __VA_ARGS__)
#define THUNK_(result, id, name, ...) \
    VF_DETAIL_PARAMETERS(id, result, VF_DETAIL_NOTHING, __VA_ARGS__) \
    static result vf_spied_##name(VF_DETAIL_PARAMS(__VA_ARGS__)) { \
        const vf_detail_function route = (vf_detail_function)vf_route_##name; \
        path_arguments paths = {.folder = AT_FDCWD}; \
        NOTE_PATHS(__VA_ARGS__) \
        VF_DETAIL_FUNCTION_BODY(ENTER_SPY, &libc_spy->name.vf_detail, result, id, __VA_ARGS__) \
    }
VF_DETAIL_LIBC(THUNK)

#define SIGNATURE(...) VF_DETAIL_WITH_LIBC_ID(SIGNATURE_, __VA_ARGS__)
#define SIGNATURE_(result, id, name, ...) \
    {#name, VF_DETAIL_SIGNATURE(id), 0, (vf_detail_function)vf_route_##name},
static const vf_detail_signature signatures[] = {VF_DETAIL_LIBC(SIGNATURE)};

#define THUNK_ADDRESS(result, ...) VF_DETAIL_CAT(vf_spied_, VF_DETAIL_FIRST(__VA_ARGS__)),
static vf_spy_thunks thunks = {VF_DETAIL_LIBC(THUNK_ADDRESS) NULL, NULL};

// clang-format on

/* The kernel reads 32 bits of a request, and of an argument that is an int. The upper half depends
 * on the caller's types, and an argument that the caller did not pass is noise. */
static int vf_spied_ioctl_as_read(int fd, unsigned long request, void *argument) {
    switch ((uint32_t)request) {
    case FIOCLEX:
    case FIONCLEX:
    case TIOCCBRK:
    case TIOCCONS:
    case TIOCEXCL:
    case TIOCNOTTY:
    case TIOCNXCL:
    case TIOCSBRK: argument = NULL; break;
    case TCFLSH:
    case TCSBRK:
    case TCSBRKP:
    case TCXONC:
    case TIOCGPTPEER:
    case TIOCMIWAIT:
    case TIOCSCTTY: argument = vf_handle_to_pointer((uintptr_t)(int)(intptr_t)argument); break;
    default: break;
    }
    return vf_spied_ioctl(fd, (uint32_t)request, argument);
}

static void spy_on_free(void *block) {
    const uintptr_t address = (uintptr_t)block;
    const bool is_runners =
        block && (address == vf_blocks_of_runner.object || address == vf_blocks_of_runner.part);
    (is_runners ? vf_route_free : vf_spied_free)(block);
}

/* Code that closes a file has not leaked it, even if a stub answers in the provider's place. */
static int vf_spied_close_in_any_case(int fd) {
    vf_descriptor_excuse(fd);
    return vf_spied_close(fd);
}

static int vf_spied_fclose_in_any_case(FILE *stream) {
    if (vf_stream_is_provided(stream)) vf_descriptor_excuse((int)vf_serve_fileno(stream));
    return vf_spied_fclose(stream);
}

static int vf_spied_closedir_in_any_case(DIR *folder) {
    if (vf_folder_is_provided(folder)) vf_descriptor_excuse((int)vf_serve_dirfd(folder));
    return vf_spied_closedir(folder);
}

/* ---- Relatives. Each job restates its call for every member but the one that was called. ---- */

static VF_THREAD_LOCAL unsigned prohibitions_broken;

static bool restate(vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    prohibitions_broken += vf_note_call_of_relative(member, call, to);
    return false;
}

// clang-format off

#define RESTATING(...) VF_DETAIL_WITH_LIBC_ID(RESTATING_, __VA_ARGS__)
#define RESTATING_(result, id, name, ...) \
    __attribute__((unused)) static inline result vf_restate_as_##name(VF_DETAIL_PARAMS(__VA_ARGS__)) { \
        VF_DETAIL_FUNCTION_BODY(restate, &libc_spy->name.vf_detail, result, id, __VA_ARGS__) \
    }
VF_DETAIL_LIBC(RESTATING)

#define AS(name, ...) (called == &libc_spy->name.vf_detail ? (void)0 : (void)vf_restate_as_##name(__VA_ARGS__))
#define JOB(name, ...) static void name(const vf_detail_mocked *called, __VA_ARGS__)

// clang-format on

JOB(removing, int fd, const char *path, int flags) {
    flags &AT_REMOVEDIR ? AS(rmdir, path) : AS(unlink, path);
    AS(unlinkat, fd, path, flags), AS(remove, path);
}

JOB(renaming, int from_fd, const char *from, int to_fd, const char *to, unsigned flags) {
    AS(rename, from, to), AS(renameat, from_fd, from, to_fd, to);
    AS(renameat2, from_fd, from, to_fd, to, flags);
}

JOB(looking, int fd, const char *path, struct stat *out, int flags) {
    AS(fstatat, fd, path, out, flags);
    if (path && !*path && (flags & AT_EMPTY_PATH))
        AS(fstat, fd, out);
    else
        flags &AT_SYMLINK_NOFOLLOW ? AS(lstat, path, out) : AS(stat, path, out);
}

/* Gives no bytes unless several parts have some. A signal handler may write, so this takes pages
 * from the kernel. */
static struct iovec join_parts(const struct iovec *parts, size_t count) {
    size_t total = 0, filled = 0;
    for (size_t i = 0; parts && i < count && count <= IOV_MAX; i++) {
        if (parts[i].iov_len == 0) continue;
        if (!parts[i].iov_base || parts[i].iov_len > SSIZE_MAX - total) return (struct iovec){0};
        total += parts[i].iov_len, filled++;
    }
    if (filled < 2) return (struct iovec){0};
    vf_own_enter();
    char *whole = vf_pages_new(total);
    vf_own_leave();
    for (size_t i = 0, at = 0; whole && i < count; at += parts[i++].iov_len)
        if (parts[i].iov_len) memcpy(whole + at, parts[i].iov_base, parts[i].iov_len);
    return (struct iovec){whole, total};
}

static void free_joined(struct iovec whole) {
    vf_own_enter();
    vf_pages_free(whole.iov_base, whole.iov_len);
    vf_own_leave();
}

JOB(writing, int fd, const struct iovec *parts, int count) {
    const unsigned broken_before = prohibitions_broken;
    for (int i = 0; parts && i < count && count <= IOV_MAX; i++)
        if (parts[i].iov_len <= SSIZE_MAX) AS(write, fd, parts[i].iov_base, parts[i].iov_len);
    if (prohibitions_broken != broken_before) return;
    const struct iovec whole = join_parts(parts, (size_t)count);
    if (whole.iov_base) AS(write, fd, whole.iov_base, whole.iov_len), free_joined(whole);
}

JOB(reading, int fd, const struct iovec *parts, int count) {
    for (int i = 0; parts && i < count && count <= IOV_MAX; i++)
        AS(read, fd, parts[i].iov_base, parts[i].iov_len);
}

static bool forbids_transfer(int fd, const struct iovec *parts, int count, int64_t at,
                             bool writes) {
    const vf_detail_mocked *called = NULL;
    const unsigned broken_before = prohibitions_broken;
    (writes ? writing : reading)(called, fd, parts, count);
    if (at == -1)
        writes ? AS(writev, fd, parts, count) : AS(readv, fd, parts, count);
    else
        writes ? AS(pwritev, fd, parts, count, at) : AS(preadv, fd, parts, count, at);
    return prohibitions_broken != broken_before;
}

static bool forbids_scan(const char *path, struct dirent ***out, vf_detail_entry_filter filter,
                         vf_detail_entry_order compare) {
    const unsigned broken_before = prohibitions_broken;
    vf_restate_as_scandir(path, out, filter, compare);
    return prohibitions_broken != broken_before;
}

JOB(sending, int fd, const struct msghdr *message, int flags) {
    const unsigned broken_before = prohibitions_broken;
    for (size_t i = 0; message && i < (size_t)message->msg_iovlen; i++)
        AS(send, fd, message->msg_iov[i].iov_base, message->msg_iov[i].iov_len, flags);
    if (!message || prohibitions_broken != broken_before) return;
    const struct iovec whole = join_parts(message->msg_iov, (size_t)message->msg_iovlen);
    if (whole.iov_base) AS(send, fd, whole.iov_base, whole.iov_len, flags), free_joined(whole);
}

JOB(receiving, int fd, const struct msghdr *message, int flags) {
    for (size_t i = 0; message && i < (size_t)message->msg_iovlen; i++)
        AS(recv, fd, message->msg_iov[i].iov_base, message->msg_iov[i].iov_len, flags);
}

JOB(sleeping, const struct timespec *time) {
    if (!time) return;
    AS(sleep, (unsigned)time->tv_sec), AS(nanosleep, time, NULL);
    AS(usleep, (unsigned)time->tv_sec * 1000000 + (unsigned)time->tv_nsec / 1000);
}

static int in_milliseconds(const struct timespec *timeout) {
    return timeout ? (int)(timeout->tv_sec * 1000 + timeout->tv_nsec / 1000000) : -1;
}

JOB(dating, int fd, const char *path) {
    AS(utime, path, NULL), AS(utimes, path, NULL), AS(utimensat, fd, path, NULL, 0);
}

static int flags_for_removing(const char *path) {
    vf_path found;
    vf_stat provided = {0};
    struct stat real = {0};
    const int saved_errno = errno;
    vf_own_enter();
    const vf_reply error = path ? vf_path_find(&found, AT_FDCWD, path, VF_TO_LOOK) : -EFAULT;
    if (!error) vf_peek_at_path(found.fs, found.text, false, &provided);
    if (error == VF_PASS) lstat(path, &real);
    vf_own_leave();
    errno = saved_errno;
    return provided.type == VF_FOLDER || S_ISDIR(real.st_mode) ? AT_REMOVEDIR : 0;
}

// clang-format off

/* X(name, (parameters), (arguments), what restates the call) */
#define PATH const char *path
#define FROM const char *from
#define TO const char *to
#define RELATIVES(X) \
    X(open, (PATH, int flags, mode_t mode), (path, flags, mode), AS(openat, AT_FDCWD, path, flags, mode)) \
    X(openat, (int fd, PATH, int flags, mode_t mode), (fd, path, flags, mode), AS(open, path, flags, mode)) \
    X(unlink, (PATH), (path), removing(called, AT_FDCWD, path, 0)) \
    X(rmdir, (PATH), (path), removing(called, AT_FDCWD, path, AT_REMOVEDIR)) \
    X(remove, (PATH), (path), removing(called, AT_FDCWD, path, flags_for_removing(path))) \
    X(unlinkat, (int fd, PATH, int flags), (fd, path, flags), removing(called, fd, path, flags)) \
    X(rename, (FROM, TO), (from, to), renaming(called, AT_FDCWD, from, AT_FDCWD, to, 0)) \
    X(renameat, (int a, FROM, int b, TO), (a, from, b, to), renaming(called, a, from, b, to, 0)) \
    X(renameat2, (int a, FROM, int b, TO, unsigned flags), (a, from, b, to, flags), renaming(called, a, from, b, to, flags)) \
    X(mkdir, (PATH, mode_t mode), (path, mode), AS(mkdirat, AT_FDCWD, path, mode)) \
    X(mkdirat, (int fd, PATH, mode_t mode), (fd, path, mode), AS(mkdir, path, mode)) \
    X(link, (FROM, TO), (from, to), AS(linkat, AT_FDCWD, from, AT_FDCWD, to, 0)) \
    X(linkat, (int a, FROM, int b, TO, int flags), (a, from, b, to, flags), AS(link, from, to)) \
    X(symlink, (TO, PATH), (to, path), AS(symlinkat, to, AT_FDCWD, path)) \
    X(symlinkat, (TO, int fd, PATH), (to, fd, path), AS(symlink, to, path)) \
    X(readlink, (PATH, char *out, size_t size), (path, out, size), AS(readlinkat, AT_FDCWD, path, out, size)) \
    X(readlinkat, (int fd, PATH, char *out, size_t size), (fd, path, out, size), AS(readlink, path, out, size)) \
    X(stat, (PATH, struct stat *out), (path, out), looking(called, AT_FDCWD, path, out, 0)) \
    X(lstat, (PATH, struct stat *out), (path, out), looking(called, AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW)) \
    X(fstatat, (int fd, PATH, struct stat *out, int flags), (fd, path, out, flags), looking(called, fd, path, out, flags)) \
    X(statx, (int fd, PATH, int flags, unsigned mask, struct statx *out), (fd, path, flags, mask, out), looking(called, fd, path, NULL, flags)) \
    X(access, (PATH, int mode), (path, mode), AS(faccessat, AT_FDCWD, path, mode, 0)) \
    X(faccessat, (int fd, PATH, int mode, int flags), (fd, path, mode, flags), AS(access, path, mode)) \
    X(chmod, (PATH, mode_t mode), (path, mode), AS(fchmodat, AT_FDCWD, path, mode, 0)) \
    X(fchmodat, (int fd, PATH, mode_t mode, int flags), (fd, path, mode, flags), AS(chmod, path, mode)) \
    X(chown, (PATH, unsigned user, unsigned group), (path, user, group), AS(fchownat, AT_FDCWD, path, user, group, 0)) \
    X(lchown, (PATH, unsigned user, unsigned group), (path, user, group), AS(fchownat, AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW)) \
    X(fchownat, (int fd, PATH, unsigned user, unsigned group, int flags), (fd, path, user, group, flags), \
      flags & AT_SYMLINK_NOFOLLOW ? AS(lchown, path, user, group) : AS(chown, path, user, group)) \
    X(utime, (PATH, const struct utimbuf *times), (path, times), dating(called, AT_FDCWD, path)) \
    X(utimes, (PATH, const struct timeval *times), (path, times), dating(called, AT_FDCWD, path)) \
    X(utimensat, (int fd, PATH, const struct timespec *times, int flags), (fd, path, times, flags), dating(called, fd, path)) \
    X(ppoll, (struct pollfd *fds, nfds_t count, const struct timespec *timeout, const void *signals), (fds, count, timeout, signals), \
      AS(poll, fds, count, in_milliseconds(timeout))) \
    X(pselect, (int count, fd_set *a, fd_set *b, fd_set *c, const struct timespec *timeout, const void *signals), \
      (count, a, b, c, timeout, signals), AS(select, count, a, b, c, timeout ? &(struct timeval){timeout->tv_sec, timeout->tv_nsec / 1000} : NULL)) \
    X(epoll_pwait, (int fd, struct epoll_event *events, int count, int timeout, const void *signals), (fd, events, count, timeout, signals), \
      AS(epoll_wait, fd, events, count, timeout)) \
    X(epoll_pwait2, (int fd, struct epoll_event *events, int count, const struct timespec *timeout, const void *signals), \
      (fd, events, count, timeout, signals), AS(epoll_wait, fd, events, count, in_milliseconds(timeout))) \
    X(dup3, (int fd, int to_fd, int flags), (fd, to_fd, flags), AS(dup2, fd, to_fd)) \
    X(fdatasync, (int fd), (fd), AS(fsync, fd)) \
    X(pwrite, (int fd, const void *bytes, size_t size, int64_t at), (fd, bytes, size, at), AS(write, fd, bytes, size)) \
    X(writev, (int fd, const struct iovec *parts, int count), (fd, parts, count), writing(called, fd, parts, count)) \
    X(pwritev, (int fd, const struct iovec *parts, int count, int64_t at), (fd, parts, count, at), writing(called, fd, parts, count)) \
    X(pread, (int fd, void *out, size_t size, int64_t at), (fd, out, size, at), AS(read, fd, out, size)) \
    X(readv, (int fd, const struct iovec *parts, int count), (fd, parts, count), reading(called, fd, parts, count)) \
    X(preadv, (int fd, const struct iovec *parts, int count, int64_t at), (fd, parts, count, at), reading(called, fd, parts, count)) \
    X(sendto, (int fd, const void *bytes, size_t size, int flags, const struct sockaddr *to, socklen_t length), \
      (fd, bytes, size, flags, to, length), AS(send, fd, bytes, size, flags)) \
    X(sendmsg, (int fd, const struct msghdr *message, int flags), (fd, message, flags), sending(called, fd, message, flags)) \
    X(recvfrom, (int fd, void *out, size_t size, int flags, struct sockaddr *from, socklen_t *length), \
      (fd, out, size, flags, from, length), AS(recv, fd, out, size, flags)) \
    X(recvmsg, (int fd, struct msghdr *message, int flags), (fd, message, flags), receiving(called, fd, message, flags)) \
    X(accept4, (int fd, struct sockaddr *from, socklen_t *length, int flags), (fd, from, length, flags), AS(accept, fd, from, length))

/* These change nothing, and their callers can't all take a failure. */
#define HARMLESS_RELATIVES(X) \
    X(sleep, (unsigned seconds), (seconds), sleeping(called, &(struct timespec){.tv_sec = seconds})) \
    X(usleep, (unsigned micro), (micro), sleeping(called, &(struct timespec){.tv_sec = micro / 1000000, .tv_nsec = (long)(micro % 1000000) * 1000})) \
    X(nanosleep, (const struct timespec *time, struct timespec *left), (time, left), sleeping(called, time)) \
    X(clock_nanosleep, (int id, int flags, const struct timespec *time, struct timespec *left), (id, flags, time, left), sleeping(called, time)) \
    X(calloc, (size_t count, size_t size), (count, size), AS(malloc, count * size)) \
    X(realloc, (void *block, size_t size), (block, size), block ? (void)0 : AS(malloc, size)) \
    X(aligned_alloc, (size_t alignment, size_t size), (alignment, size), AS(malloc, size)) \
    X(posix_memalign, (void **out, size_t alignment, size_t size), (out, alignment, size), AS(malloc, size))

#define WITH_RELATIVES(name, parameters, arguments, restating, refuse) \
    static __typeof__(((void)0, libc_spy->name.calls->vf_result)) vf_spied_##name##_and_relatives parameters { \
        const vf_detail_mocked *called = &libc_spy->name.vf_detail; \
        VF_DETAIL_UNUSED const unsigned broken_before = prohibitions_broken; \
        restating; \
        refuse; \
        return vf_spied_##name arguments; \
    }
#define REFUSING(...) WITH_RELATIVES(__VA_ARGS__, if (prohibitions_broken != broken_before) return (errno = EPERM, -1))
#define GOING_ON(...) WITH_RELATIVES(__VA_ARGS__, (void)0)
RELATIVES(REFUSING)
HARMLESS_RELATIVES(GOING_ON)

#define USE_RELATIVES(name, ...) thunks.name = vf_spied_##name##_and_relatives;

// clang-format on

__attribute__((constructor(101))) static void complete_thunks(void) {
    thunks.ioctl = vf_spied_ioctl_as_read;
    thunks.free = spy_on_free;
    thunks.close = vf_spied_close_in_any_case;
    thunks.fclose = vf_spied_fclose_in_any_case;
    thunks.closedir = vf_spied_closedir_in_any_case;
    thunks.forbids_transfer = forbids_transfer;
    thunks.forbids_scan = forbids_scan;
    RELATIVES(USE_RELATIVES)
    HARMLESS_RELATIVES(USE_RELATIVES)
}

static void forget_spy(void *unused) {
    (void)unused;
    libc_spy = NULL;
}

vf_libc_spy *vf_spy_on_libc(void) {
    static const vf_detail_mock_type type = {.name = "libc",
                                             .place = VF_HERE,
                                             .source = __FILE__,
                                             .signatures = signatures,
                                             .signature_count =
                                                 sizeof signatures / sizeof *signatures,
                                             .impl_size = sizeof(vf_impl)};
    if (!libc_spy) {
        static vf_detail_mock_type type_of_relatives;
        type_of_relatives = type;
        type_of_relatives.name = "a relative of libc";
        void *spy = vf_detail_mock_new(&type);
        vf_mock_keep_relatives(spy, vf_detail_mock_new(&type_of_relatives));
        libc_spy = spy;
        vf_at_teardown(forget_spy, NULL);
    }
    vf_redirect_add_spy(&thunks);
    return libc_spy;
}
