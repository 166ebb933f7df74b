/* Files, as resources: give a library a vf_fs, and its tests need no disk. C11 and C++17.
 *
 * Each call acts as the POSIX call of its name does on Linux, except that a failure is a negative
 * errno (-ENOENT) and leaves the outputs alone. Providers are safe from several threads, but don't
 * close a file while another thread is using it. */
#ifndef VFAKE_FS_H
#define VFAKE_FS_H

#include <errno.h>

#include <vfake/detail/platform.h>
#include <vfake/factory.h>

VF_DETAIL_BEGIN_C

typedef enum VF_DETAIL_ENUM32 vf_file_type {
    VF_REGULAR_FILE = 1,
    VF_FOLDER,
    VF_SYMLINK,
    VF_SPECIAL_FILE /* a device, a pipe or a socket */
} vf_file_type;

typedef struct vf_stat {
    vf_file_type type;
    unsigned mode;    /* the permission bits, such as 0644 */
    int64_t size;     /* 0 for a folder; for a symlink, the length of its target */
    uint64_t links;   /* how many names it has; a folder has 1, or 0 once removed */
    uint64_t id;      /* the inode number */
    int64_t modified; /* nanoseconds since 1970, as vf_clock_wall gives */
} vf_stat;

/* The size of a file system, and what the caller may still use of it, in bytes. */
typedef struct vf_space {
    uint64_t total, available;
} vf_space;

/* ---- An open file, or folder ---- */

typedef enum VF_DETAIL_ENUM32 vf_seek_origin {
    VF_SEEK_SET,
    VF_SEEK_CUR,
    VF_SEEK_END
} vf_seek_origin;

/* read, write    The count, which may be short; a read gives 0 at the end of the file.
 * pread, pwrite  The same at an offset, leaving the position. With VF_OPEN_APPEND, pwrite appends.
 * seek           The new position.
 * sync           Makes a file's contents, or a folder's names, survive a power cut.
 * close          Disposes the file even if it fails; any later call panics with VF_ERR_DISPOSED.
 *                vf_file_dispose closes too, and drops the error. A real file that other resources
 *                use stays open, with -EBUSY.
 * folder_path    vf_fs_real_path of an open folder, wherever it has moved to; -ENOENT once it is
 *                removed. Put a name after it to do what openat and its like do.
 *
 * vf_file_name is the path that it was opened by. */
// clang-format off
#define VF_FILE_METHODS                                                                            \
    (ptrdiff_t, read, (void *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size)),                   \
    (ptrdiff_t, write, (const void *, bytes, VF_BYTES(size)), (size_t, size)),                     \
    (ptrdiff_t, pread, (void *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size),                   \
          (int64_t, offset)),                                                                      \
    (ptrdiff_t, pwrite, (const void *, bytes, VF_BYTES(size)), (size_t, size), (int64_t, offset)), \
    (int64_t, seek, (int64_t, offset), (vf_seek_origin, origin)),                                  \
    (int, truncate, (int64_t, size)),                                                              \
    (int, sync),                                                                                   \
    (int, stat, (vf_stat *, out, VF_OUT(VF_POINTEE))),                                             \
    (int, close),                                                                                  \
    (int, chmod, (unsigned, mode)),                                                                \
    (int, set_modified, (int64_t, time)),                                                          \
    (int, folder_path, (char *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size))
// clang-format on
VF_RESOURCE(vf_file, VF_FILE_METHODS);

/* ---- A file system ---- */

/* Flags need VF_OPEN_READ or VF_OPEN_WRITE, and no unknown bit: -EINVAL. */
enum {
    VF_OPEN_READ = 1,
    VF_OPEN_WRITE = 2,
    VF_OPEN_CREATE = 4, /* with mode 0666, less the umask */
    VF_OPEN_EXCLUSIVE = 8,
    VF_OPEN_TRUNCATE = 16,
    VF_OPEN_APPEND = 32,
    VF_OPEN_PRIVATE = 64, /* create with mode 0600 instead */

    /* Only vf_fs_open_with takes these. */
    VF_OPEN_NO_FOLLOW = 128, /* -ELOOP if the last part is a symlink */
    VF_OPEN_FOLDER = 256     /* -ENOTDIR unless it is a folder; not with VF_OPEN_CREATE */
};

VF_DETAIL_INLINE bool vf_open_flags_are_valid(int flags) {
    return (flags & (VF_OPEN_READ | VF_OPEN_WRITE)) && flags > 0 && flags < 2 * VF_OPEN_PRIVATE;
}

VF_DETAIL_INLINE bool vf_open_with_flags_are_valid(int flags) {
    return vf_open_flags_are_valid(flags & ~(VF_OPEN_NO_FOLLOW | VF_OPEN_FOLDER)) &&
           !((flags & VF_OPEN_FOLDER) && (flags & VF_OPEN_CREATE));
}

/* The name lasts until it returns. It may use the file system. Anything but 0 ends the listing. */
typedef int (*vf_name_visitor)(const char *name, void *context);

/* open          Read-only, it opens a folder too, to sync it.
 * mkdir         With mode 0777, less the umask.
 * link          Does not follow a symlink at `from`.
 * readlink      Stores the target and a NUL, and gives its length; -ERANGE if they don't fit.
 * set_modified  Follows a symlink.
 * list          Visits a folder's names in strcmp order, without "." and "..", and gives 0 or what
 *               the visitor ended it with.
 * open_with     open, creating with `mode` less the umask, whatever VF_OPEN_PRIVATE says.
 * mkdir_with    mkdir, with `mode` less the umask.
 * real_path     Stores the absolute path with no symlink, "." or "..", as readlink stores a target.
 * space         Of the file system that holds `path`.
 *
 * A provider may leave out the methods that follow `list` here, and `close` in a file.
 * <vfake/redirect.h> then does without them. */
// clang-format off
#define VF_FS_METHODS                                                                              \
    (int, open, (const char *, path, VF_STRING), (int, flags),                                     \
          (vf_file *, out, VF_OUT(VF_POINTEE))),                                                   \
    (int, stat, (const char *, path, VF_STRING), (vf_stat *, out, VF_OUT(VF_POINTEE))),            \
    (int, lstat, (const char *, path, VF_STRING), (vf_stat *, out, VF_OUT(VF_POINTEE))),           \
    (int, mkdir, (const char *, path, VF_STRING)),                                                 \
    (int, rmdir, (const char *, path, VF_STRING)),                                                 \
    (int, unlink, (const char *, path, VF_STRING)),                                                \
    (int, rename, (const char *, from, VF_STRING), (const char *, to, VF_STRING)),                 \
    (int, link, (const char *, from, VF_STRING), (const char *, to, VF_STRING)),                   \
    (int, symlink, (const char *, target, VF_STRING), (const char *, path, VF_STRING)),            \
    (int, readlink, (const char *, path, VF_STRING), (char *, buffer, VF_OUT(VF_BYTES(size))),     \
          (size_t, size)),                                                                         \
    (int, chmod, (const char *, path, VF_STRING), (unsigned, mode)),                               \
    (int, set_modified, (const char *, path, VF_STRING), (int64_t, time)),                         \
    (int, list, (const char *, path, VF_STRING), (vf_name_visitor, visit), (void *, context)),       \
    (int, open_with, (const char *, path, VF_STRING), (int, flags), (unsigned, mode),              \
                     (vf_file *, out, VF_OUT(VF_POINTEE))),                                        \
    (int, mkdir_with, (const char *, path, VF_STRING), (unsigned, mode)),                          \
    (int, real_path, (const char *, path, VF_STRING),                                              \
          (char *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size)),                               \
    (int, space, (const char *, path, VF_STRING), (vf_space *, out, VF_OUT(VF_POINTEE)))
// clang-format on
VF_RESOURCE(vf_fs, VF_FS_METHODS);

/* The longest name, and the room that any path or symlink target fits in with its NUL. */
enum { VF_NAME_MAX = 255, VF_PATH_SIZE = 4096 };

/* The kernel's file system, with relative paths starting at `folder`. It is no sandbox: ".." and
 * absolute paths lead out. Gives 0 or a negative errno; -EINVAL for a null factory.
 *
 * It and its files are resources of the factory. Dispose it after its files, or free the factory.
 * Descriptors are closed on exec. */
int vf_system_fs_open(vf_factory *factory, const char *folder, vf_fs *out) VF_DETAIL_NEEDS_POSIX;

/* ---- Helpers, for any provider. Each gives 0 or a negative errno, and retries after -EINTR. ----
 */

typedef struct vf_contents {
    char *bytes; /* followed by a NUL; release it with free */
    size_t size;
} vf_contents;

int vf_fs_read_file(vf_fs fs, const char *path, vf_contents *out);

/* Creates or overwrites the file in place. It does not sync. */
int vf_fs_write_file(vf_fs fs, const char *path, const void *bytes, size_t size);

/* Makes the missing folders on the way to `path`, but not `path` itself: "a/b/c" makes a and a/b,
 * and so does "a/b/". */
int vf_fs_make_parents(vf_fs fs, const char *path);

/* Carries on after short writes. */
int vf_file_write_all(vf_file file, const void *bytes, size_t size);

VF_DETAIL_END_C

#endif
