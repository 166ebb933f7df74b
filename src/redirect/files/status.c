/* Looking at files. */
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "redirect/files/rare.h"
#include "redirect/files/socket_files.h"
#include "redirect/time/time.h"
#include "scope/scope.h"

enum { DEVICE_NUMBER = 0x76, SECTOR_SIZE = 512 };

typedef struct {
    bool is_known;
    uid_t user;
    gid_t group;
} file_owner;

VF_TEST_STATE(file_owner, owner_of_files);

/* The caller owns every file. */
static file_owner find_owner(void) {
    vf_lock_library();
    file_owner *owner = owner_of_files();
    if (!owner->is_known) *owner = (file_owner){true, geteuid(), getegid()};
    const file_owner copy = *owner;
    vf_unlock_library();
    return copy;
}

/* vf_stat has no type for a socket, so the mode carries it. */
static vf_reply look_at_path(const vf_path *path, int flags, vf_stat *out) {
    const int error =
        (flags & AT_SYMLINK_NOFOLLOW ? vf_fs_lstat : vf_fs_stat)(path->fs, path->text, out);
    if (!error && vf_is_socket_file(path, out)) out->mode |= S_IFSOCK, out->size = 0;
    return error;
}

static vf_reply look_at(int fd, const char *path, int flags, vf_stat *out) {
    const int named = flags & AT_SYMLINK_NOFOLLOW ? -1 : vf_descriptor_named(path);
    if (named >= 0) fd = named, path = "", flags |= AT_EMPTY_PATH;
    if ((flags & AT_EMPTY_PATH) && (!path || !*path)) {
        if (fd != AT_FDCWD)
            return VF_WITH_FILE_OR_PATH(opened, fd, vf_file_stat(opened->file, out));
        path = ".";
    }
    return VF_WITH_PATH(found, fd, path, VF_TO_LOOK, look_at_path(&found, flags, out));
}

static vf_reply look_at_real_file(int fd, const char *path, struct stat *out, int flags) {
    if (!vf_real_files_have_other_times()) return VF_PASS;
    if (fstatat(fd, path, out, flags) != 0) return -errno;
    struct timespec *times[] = {&out->st_atim, &out->st_mtim, &out->st_ctim};
    const struct timespec modified = out->st_mtim;
    const struct timespec shown = vf_shown_file_time(out->st_dev, out->st_ino, modified);
    for (size_t i = 0; i < 3 && vf_nanoseconds_of(shown) != vf_nanoseconds_of(modified); i++)
        *times[i] = shown;
    return 0;
}

vf_reply vf_serve_fstatat(int fd, const char *path, struct stat *out, int flags) {
    static const mode_t types[] = {[VF_REGULAR_FILE] = S_IFREG,
                                   [VF_FOLDER] = S_IFDIR,
                                   [VF_SYMLINK] = S_IFLNK,
                                   [VF_SPECIAL_FILE] = S_IFCHR};
    vf_stat status = {0};
    const vf_reply error = look_at(fd, path, flags, &status);
    if (error) return error == VF_PASS ? look_at_real_file(fd, path, out, flags) : error;
    const struct timespec modified = vf_timespec_of(status.modified);
    const file_owner owner = find_owner();
    *out = (struct stat){.st_dev = DEVICE_NUMBER,
                         .st_ino = status.id,
                         .st_mode = (S_ISSOCK(status.mode) ? 0 : types[status.type]) | status.mode,
                         .st_nlink = (nlink_t)status.links,
                         .st_uid = owner.user,
                         .st_gid = owner.group,
                         .st_size = status.size,
                         .st_blksize = VF_BLOCK_SIZE,
                         .st_blocks = status.size / SECTOR_SIZE + (status.size % SECTOR_SIZE > 0),
                         .st_atim = modified,
                         .st_mtim = modified,
                         .st_ctim = modified};
    return 0;
}

vf_reply vf_serve_stat(const char *path, struct stat *out) {
    return vf_serve_fstatat(AT_FDCWD, path, out, 0);
}

vf_reply vf_serve_lstat(const char *path, struct stat *out) {
    return vf_serve_fstatat(AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW);
}

vf_reply vf_serve_fstat(int fd, struct stat *out) {
    return fd < 0 ? VF_PASS : vf_serve_fstatat(fd, "", out, AT_EMPTY_PATH);
}

#ifdef STATX_BASIC_STATS
vf_reply vf_serve_statx(int fd, const char *path, int flags, unsigned mask, struct statx *out) {
    (void)mask;
    struct stat status;
    const vf_reply error = vf_serve_fstatat(fd, path, &status, flags & ~AT_STATX_SYNC_TYPE);
    if (error) return error;
    const struct statx_timestamp modified = {.tv_sec = status.st_mtim.tv_sec,
                                             .tv_nsec = (uint32_t)status.st_mtim.tv_nsec};
    *out = (struct statx){.stx_mask = STATX_BASIC_STATS,
                          .stx_dev_major = major(status.st_dev),
                          .stx_dev_minor = minor(status.st_dev),
                          .stx_rdev_major = major(status.st_rdev),
                          .stx_rdev_minor = minor(status.st_rdev),
                          .stx_ino = status.st_ino,
                          .stx_mode = (uint16_t)status.st_mode,
                          .stx_nlink = (uint32_t)status.st_nlink,
                          .stx_uid = status.st_uid,
                          .stx_gid = status.st_gid,
                          .stx_size = (uint64_t)status.st_size,
                          .stx_blksize = (uint32_t)status.st_blksize,
                          .stx_blocks = (uint64_t)status.st_blocks,
                          .stx_atime = modified,
                          .stx_mtime = modified,
                          .stx_ctime = modified};
    return 0;
}
#else
/* This libc has no statx, so its callers are ready for ENOSYS. */
vf_reply vf_serve_statx(int fd, const char *path, int flags, unsigned mask, struct statx *out) {
    (void)fd, (void)path, (void)flags, (void)mask, (void)out;
    return vf_files_are_redirected() ? -ENOSYS : VF_PASS;
}
#endif

/* The devices among the host paths can be written. */
static bool is_only_for_reading(int fd, const char *path) {
    if (!vf_files_are_redirected() || !path || !*path || strncmp(path, "/dev/", 5) == 0)
        return false;
    vf_path found;
    const vf_reply error = vf_path_find(&found, fd, path, VF_TO_LOOK);
    return error == VF_PASS || (!error && vf_is_host_fs(found.fs));
}

vf_reply vf_serve_faccessat(int fd, const char *path, int mode, int flags) {
    vf_stat status = {0};
    const vf_reply error = look_at(fd, path, flags, &status);
    if ((mode & W_OK) && (!error || error == VF_PASS) && is_only_for_reading(fd, path))
        return !error || faccessat(fd, path, F_OK, flags) == 0 ? -EACCES : -errno;
    if (error) return error;
    if (mode & ~(R_OK | W_OK | X_OK)) return -EINVAL;
    return (unsigned)mode & ~(status.mode >> 6) ? -EACCES : 0;
}

vf_reply vf_serve_access(const char *path, int mode) {
    return vf_serve_faccessat(AT_FDCWD, path, mode, 0);
}
