/* The other names under which a compiler, or an older glibc, calls a listed function. */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <unistd.h>

#include "redirect/entry/aliases.h"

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
