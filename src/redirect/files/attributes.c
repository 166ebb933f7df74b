/* Changing modes, owners and times. A provider keeps one time, that of the last modification. */
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include "redirect/files/rare.h"
#include "redirect/time/time.h"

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
    return error ? error : change_by_path(&path, true, change);
}

static vf_reply change_descriptor(int fd, attribute_change change) {
    const vf_reply answer = VF_WITH_FILE(opened, fd, change_opened(opened, change));
    return answer == VF_PASS ? vf_refuse_real_change(fd) : answer;
}

static vf_reply change_at(int fd, const char *path, int flags, attribute_change change) {
    if ((flags & AT_EMPTY_PATH) && path && !*path) return change_descriptor(fd, change);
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
    return VF_WITH_PATH(found, AT_FDCWD, path, intent, change_by_path(&found, follows, nothing));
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
