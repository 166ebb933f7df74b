/* Looking at file systems. */
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "redirect/files/paths.h"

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
    return VF_WITH_PATH(found, AT_FDCWD, path, VF_TO_LOOK, measure(found.fs, found.text, out));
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
