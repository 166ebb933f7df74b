/* Reading and changing the attributes of files and file systems. */
#include <string.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

/* ---- Looking at a file ---- */

enum { DEVICE_NUMBER = 0x76 };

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
    return VF_WITH_PATH(
        found, fd, path, VF_TO_LOOK,
        VF_THROUGH_LINKS(&found, !(flags & AT_SYMLINK_NOFOLLOW), look_at_path(&found, flags, out)));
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
                         .st_blocks =
                             status.size / VF_SECTOR_SIZE + (status.size % VF_SECTOR_SIZE > 0),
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
static bool is_only_for_reading(int fd, const char *path, int flags) {
    if (!vf_files_are_redirected() || !path || !*path || strncmp(path, "/dev/", 5) == 0)
        return false;
    vf_path found;
    const vf_reply error = vf_path_find(&found, fd, path, VF_TO_LOOK);
    if (!error && vf_path_move_to_host(&found, !(flags & AT_SYMLINK_NOFOLLOW)))
        return strncmp(found.text, "/dev/", 5) != 0;
    return error == VF_PASS || (!error && vf_is_host_fs(found.fs));
}

vf_reply vf_serve_faccessat(int fd, const char *path, int mode, int flags) {
    vf_stat status = {0};
    const vf_reply error = look_at(fd, path, flags, &status);
    if ((mode & W_OK) && (!error || error == VF_PASS) && is_only_for_reading(fd, path, flags))
        return !error || faccessat(fd, path, F_OK, flags) == 0 ? -EACCES : -errno;
    if (error) return error;
    if (mode & ~(R_OK | W_OK | X_OK)) return -EINVAL;
    return (unsigned)mode & ~(status.mode >> 6) ? -EACCES : 0;
}

vf_reply vf_serve_access(const char *path, int mode) {
    return vf_serve_faccessat(AT_FDCWD, path, mode, 0);
}

/* ---- Looking at a file system ---- */

enum { MANY_FILES = 1 << 24 };

static vf_reply measure(vf_fs fs, const char *path, struct statvfs *out) {
    vf_space space = {UINT64_C(1) << 40, UINT64_C(1) << 40};
    const int error =
        fs.impl->space ? vf_fs_space(fs, path, &space) : vf_fs_stat(fs, path, &(vf_stat){0});
    if (error) return error;
    *out = (struct statvfs){.f_bsize = VF_BLOCK_SIZE,
                            .f_frsize = VF_BLOCK_SIZE,
                            .f_blocks = space.total / VF_BLOCK_SIZE,
                            .f_bfree = space.available / VF_BLOCK_SIZE,
                            .f_bavail = space.available / VF_BLOCK_SIZE,
                            .f_files = MANY_FILES,
                            .f_ffree = MANY_FILES,
                            .f_favail = MANY_FILES,
                            .f_namemax = VF_NAME_MAX};
    return 0;
}

vf_reply vf_serve_statvfs(const char *path, struct statvfs *out) {
    return VF_WITH_PATH(found, AT_FDCWD, path, VF_TO_LOOK,
                        VF_THROUGH_LINKS(&found, true, measure(found.fs, found.text, out)));
}

vf_reply vf_serve_fstatvfs(int fd, struct statvfs *out) {
    return VF_WITH_FILE_OR_PATH(opened, fd, measure(opened->fs, ".", out));
}

static vf_reply as_statfs(vf_reply error, const struct statvfs *space, struct statfs *out) {
    enum { TMPFS = 0x01021994 };
    if (error) return error;
    *out = (struct statfs){.f_type = TMPFS,
                           .f_bsize = VF_BLOCK_SIZE,
                           .f_frsize = VF_BLOCK_SIZE,
                           .f_blocks = space->f_blocks,
                           .f_bfree = space->f_bfree,
                           .f_bavail = space->f_bavail,
                           .f_files = MANY_FILES,
                           .f_ffree = MANY_FILES,
                           .f_namelen = VF_NAME_MAX};
    return 0;
}

vf_reply vf_serve_statfs(const char *path, struct statfs *out) {
    struct statvfs space = {0};
    return as_statfs(vf_serve_statvfs(path, &space), &space, out);
}

vf_reply vf_serve_fstatfs(int fd, struct statfs *out) {
    struct statvfs space = {0};
    return as_statfs(vf_serve_fstatvfs(fd, &space), &space, out);
}

/* A provider has Linux's limits, and so does the real root. */
static vf_reply usual_limit(int name) {
    const long limit = pathconf("/", name);
    return limit < 0 ? VF_MINUS_ONE : limit;
}

vf_reply vf_serve_pathconf(const char *path, int name) {
    const vf_reply error = vf_serve_access(path, F_OK);
    return error ? error : usual_limit(name);
}

vf_reply vf_serve_fpathconf(int fd, int name) {
    return VF_WITH_FILE_OR_PATH(opened, fd, usual_limit(name));
}

/* ---- Changing a file. A provider keeps one time, that of the last modification. ---- */

typedef struct {
    enum { SET_MODE, SET_TIME, SET_NOTHING } what;
    int64_t value;
    vf_reply error; /* given once the file has been found */
} attribute_change;

static vf_reply change_by_path(const vf_path *path, bool follows, attribute_change change) {
    vf_stat status = {0};
    if (change.what == SET_NOTHING || change.error) {
        const int error = (follows ? vf_fs_stat : vf_fs_lstat)(path->fs, path->text, &status);
        return error ? error : change.error;
    }
    if (!follows) vf_peek_at_path(path->fs, path->text, false, &status);
    if (status.type == VF_SYMLINK) {
        if (change.what == SET_MODE) return -EOPNOTSUPP;
        const int error = vf_detail_fs_set_symlink_time(path->fs, path->text, change.value);
        return error == VF_DETAIL_NOT_FAKE
                   ? vf_refuse_call("only the ready-made fake can set the time of a symlink")
                   : error;
    }
    return change.what == SET_MODE ? vf_fs_chmod(path->fs, path->text, (unsigned)change.value)
                                   : vf_fs_set_modified(path->fs, path->text, change.value);
}

static vf_reply change_opened(const vf_opened *opened, attribute_change change) {
    const vf_file file = opened->file;
    if (vf_is_host_fs(opened->fs)) return vf_refuse_host_change();
    if (change.what == SET_NOTHING || change.error) return change.error;
    if (change.what == SET_MODE && file.impl->chmod)
        return vf_file_chmod(file, (unsigned)change.value);
    if (change.what == SET_TIME && file.impl->set_modified)
        return vf_file_set_modified(file, change.value);
    vf_path path;
    const vf_reply error = vf_path_of_opened(&path, opened);
    return error ? error : change_by_path(&path, !vf_link_target(opened), change);
}

static vf_reply change_descriptor(int fd, attribute_change change) {
    const vf_reply answer = VF_WITH_FILE(opened, fd, change_opened(opened, change));
    return answer == VF_PASS ? vf_refuse_real_change(fd) : answer;
}

static vf_reply change_at(int fd, const char *path, int flags, attribute_change change) {
    const bool is_open = (flags & AT_EMPTY_PATH) && path && !*path;
    if (is_open && !vf_descriptor_is_provided(fd)) return change_descriptor(fd, change);
    const int named = is_open ? fd : flags & AT_SYMLINK_NOFOLLOW ? -1 : vf_descriptor_named(path);
    if (named >= 0) return VF_WITH_FILE_OR_PATH(opened, named, change_opened(opened, change));
    return VF_WITH_PATH(found, fd, path, VF_TO_CHANGE,
                        change_by_path(&found, !(flags & AT_SYMLINK_NOFOLLOW), change));
}

/* ---- Modes ---- */

static attribute_change new_mode(mode_t mode) {
    return (attribute_change){SET_MODE, mode & 07777, 0};
}

vf_reply vf_serve_fchmodat(int fd, const char *path, mode_t mode, int flags) {
    return change_at(fd, path, flags, new_mode(mode));
}

vf_reply vf_serve_chmod(const char *path, mode_t mode) {
    return vf_serve_fchmodat(AT_FDCWD, path, mode, 0);
}

vf_reply vf_serve_fchmod(int fd, mode_t mode) { return change_descriptor(fd, new_mode(mode)); }

/* ---- Owners. The caller is an unprivileged user who owns everything. ---- */

static attribute_change new_owner(uid_t user, gid_t group) {
    const bool is_same =
        (user == (uid_t)-1 || user == geteuid()) && (group == (gid_t)-1 || group == getegid());
    return (attribute_change){SET_NOTHING, 0, is_same ? 0 : -EPERM};
}

vf_reply vf_serve_fchownat(int fd, const char *path, unsigned user, unsigned group, int flags) {
    return change_at(fd, path, flags, new_owner(user, group));
}

vf_reply vf_serve_chown(const char *path, unsigned user, unsigned group) {
    return vf_serve_fchownat(AT_FDCWD, path, user, group, 0);
}

vf_reply vf_serve_lchown(const char *path, unsigned user, unsigned group) {
    return vf_serve_fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}

vf_reply vf_serve_fchown(int fd, unsigned user, unsigned group) {
    return change_descriptor(fd, new_owner(user, group));
}

/* ---- Extended attributes ---- */

vf_reply vf_serve_xattr(const char *path, bool follows, vf_intent intent, vf_reply answer) {
    const attribute_change nothing = {SET_NOTHING, 0, answer};
    return VF_WITH_PATH(
        found, AT_FDCWD, path, intent,
        VF_THROUGH_LINKS(&found, follows, change_by_path(&found, follows, nothing)));
}

vf_reply vf_serve_fxattr(int fd, vf_intent intent, vf_reply answer) {
    answer = VF_WITH_FILE(opened, fd, answer);
    return answer == VF_PASS && intent == VF_TO_CHANGE ? vf_refuse_real_change(fd) : answer;
}

/* ---- Times. Each call takes the time of access first, and NULL for now. ---- */

static attribute_change new_time(const struct timespec *modified) {
    if (!modified || modified->tv_nsec == UTIME_NOW)
        return (attribute_change){SET_TIME, vf_wall_time(vf_time_source()), 0};
    if (modified->tv_nsec == UTIME_OMIT) return (attribute_change){SET_NOTHING, 0, 0};
    return (attribute_change){SET_TIME, vf_nanoseconds_of(*modified),
                              vf_timespec_is_valid(*modified) ? 0 : -EINVAL};
}

static attribute_change new_coarse_time(const struct timeval *times) {
    const struct timespec modified = vf_timespec_from_timeval(times[1]);
    return new_time(&modified);
}

vf_reply vf_serve_utimensat(int fd, const char *path, const struct timespec *times, int flags) {
    if (!times || times[1].tv_nsec == UTIME_NOW) vf_note_real_change(fd, path);
    const attribute_change change = new_time(times ? &times[1] : NULL);
    return path ? change_at(fd, path, flags, change) : change_descriptor(fd, change);
}

vf_reply vf_serve_futimens(int fd, const struct timespec *times) {
    return vf_serve_utimensat(fd, NULL, times, 0);
}

vf_reply vf_serve_utimes(const char *path, const struct timeval *times) {
    if (!times) return vf_serve_utimensat(AT_FDCWD, path, NULL, 0);
    return change_at(AT_FDCWD, path, 0, new_coarse_time(times));
}

vf_reply vf_serve_futimes(int fd, const struct timeval *times) {
    return times ? change_descriptor(fd, new_coarse_time(times)) : vf_serve_futimens(fd, NULL);
}

vf_reply vf_serve_utime(const char *path, const struct utimbuf *times) {
    if (!times) return vf_serve_utimes(path, NULL);
    return change_at(AT_FDCWD, path, 0, new_time(&(struct timespec){.tv_sec = times->modtime}));
}
