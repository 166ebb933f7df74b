/* Asking about a file, and changing its mode or time. */
#include "walk.h"

#include <string.h>

static vf_stat stat_of_inode(const fs_inode *inode) {
    int64_t size = 0;
    if (inode->type == VF_REGULAR_FILE) size = inode->data.size;
    if (inode->type == VF_SYMLINK) size = (int64_t)strlen(inode->target);
    return (vf_stat){.type = inode->type,
                     .mode = inode->mode,
                     .size = size,
                     .links = inode->links,
                     .id = inode->id,
                     .modified = inode->modified};
}

static int stat_path(vf_fs self, const char *path, bool follow, vf_stat *out) {
    fs_call call;
    fs_place place;
    const int error = vf_fscall_begin_at(&call, self, FS_OP_STAT, path, follow, &place);
    if (!error) *out = stat_of_inode(place.inode);
    return vf_fscall_end(&call, error);
}

static int fake_stat(vf_fs self, const char *path, vf_stat *out) {
    return stat_path(self, path, true, out);
}

static int fake_lstat(vf_fs self, const char *path, vf_stat *out) {
    return stat_path(self, path, false, out);
}

static int fake_fstat(vf_file self, vf_stat *out) {
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, self, FS_OP_STAT);
    if (!error) *out = stat_of_inode(call.file->inode);
    return vf_fscall_end(&call, error);
}

static void set_inode_mode(fs_call *call, fs_inode *inode, const char *path, unsigned mode) {
    vf_fscall_change(call, inode,
                     &(fs_step){.change = {VF_FS_CHMOD, .path = path}, .mode = mode & 07777});
}

static void set_inode_time(fs_call *call, fs_inode *inode, const char *path, int64_t time) {
    call->now = time;
    vf_fscall_change(call, inode, &(fs_step){.change = {VF_FS_SET_MODIFIED, .path = path}});
}

static int fake_chmod(vf_fs self, const char *path, unsigned mode) {
    fs_call call;
    fs_place place;
    const int error = vf_fscall_begin_at(&call, self, FS_OP_CHMOD, path, true, &place);
    if (!error) set_inode_mode(&call, place.inode, path, mode);
    return vf_fscall_end(&call, error);
}

static int set_path_time(vf_fs self, const char *path, bool follow, int64_t time) {
    fs_call call;
    fs_place place;
    const int error = vf_fscall_begin_at(&call, self, FS_OP_SET_MODIFIED, path, follow, &place);
    if (!error) set_inode_time(&call, place.inode, path, time);
    return vf_fscall_end(&call, error);
}

static int fake_set_modified(vf_fs self, const char *path, int64_t time) {
    return set_path_time(self, path, true, time);
}

int vf_detail_fs_set_symlink_time(vf_fs fs, const char *path, int64_t time) {
    return vf_volume_behind(fs) ? set_path_time(fs, path, false, time) : VF_DETAIL_NOT_FAKE;
}

static int fake_file_chmod(vf_file self, unsigned mode) {
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, self, FS_OP_CHMOD);
    if (!error) set_inode_mode(&call, call.file->inode, call.file->path, mode);
    return vf_fscall_end(&call, error);
}

static int fake_file_set_modified(vf_file self, int64_t time) {
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, self, FS_OP_SET_MODIFIED);
    if (!error) set_inode_time(&call, call.file->inode, call.file->path, time);
    return vf_fscall_end(&call, error);
}

static int fake_space(vf_fs self, const char *path, vf_space *out) {
    fs_call call;
    fs_place place;
    const int error = vf_fscall_begin_at(&call, self, FS_OP_STAT, path, true, &place);
    if (!error) *out = volume_space(call.fake);
    return vf_fscall_end(&call, error);
}

void vf_volume_provide_attributes(vf_fake_fs *fake) {
    fake->impl.stat = fake_stat;
    fake->impl.lstat = fake_lstat;
    fake->impl.chmod = fake_chmod;
    fake->impl.set_modified = fake_set_modified;
    fake->impl.space = fake_space;
    fake->files.impl.stat = fake_fstat;
    fake->files.impl.chmod = fake_file_chmod;
    fake->files.impl.set_modified = fake_file_set_modified;
}
