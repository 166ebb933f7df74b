/* Asking about a path, and changing its mode or time. */
#include "walk.h"

#include <stdlib.h>
#include <string.h>

vf_stat vf_inode_stat(const vf_inode *inode) {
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

static int begin_at_inode(vf_fs_call *call, vf_fs self, vf_fs_op op, const char *path, bool follow,
                          vf_place *place) {
    const int error = vf_fs_call_begin(call, self, op, path, NULL);
    return error ? error : vf_path_resolve(call, path, follow, place);
}

static int stat_path(vf_fs self, const char *path, bool follow, vf_stat *out) {
    vf_fs_call call;
    vf_place place;
    const int error = begin_at_inode(&call, self, VF_FS_OP_STAT, path, follow, &place);
    if (!error) *out = vf_inode_stat(place.inode);
    return vf_fs_call_end(&call, error);
}

static int fake_stat(vf_fs self, const char *path, vf_stat *out) {
    return stat_path(self, path, true, out);
}

static int fake_lstat(vf_fs self, const char *path, vf_stat *out) {
    return stat_path(self, path, false, out);
}

static int copy_target(const vf_inode *inode, char *buffer, size_t size) {
    if (inode->type != VF_SYMLINK) return -EINVAL;
    const size_t length = strlen(inode->target);
    if (length >= size) return -ERANGE;
    memcpy(buffer, inode->target, length + 1);
    return (int)length;
}

static int fake_readlink(vf_fs self, const char *path, char *buffer, size_t size) {
    vf_fs_call call;
    vf_place place;
    const int error = begin_at_inode(&call, self, VF_FS_OP_READLINK, path, false, &place);
    return vf_fs_call_end(&call, error ? error : copy_target(place.inode, buffer, size));
}

static void set_inode_mode(vf_fs_call *call, vf_inode *inode, const char *path, unsigned mode) {
    inode->mode = mode & 07777;
    VF_FS_NOTE(call, inode, .change = {VF_FS_CHMOD, .path = path});
}

static void set_inode_time(vf_fs_call *call, vf_inode *inode, const char *path, int64_t time) {
    inode->modified = call->now = time;
    VF_FS_NOTE(call, inode, .change = {VF_FS_SET_MODIFIED, .path = path});
}

static int fake_chmod(vf_fs self, const char *path, unsigned mode) {
    vf_fs_call call;
    vf_place place;
    const int error = begin_at_inode(&call, self, VF_FS_OP_CHMOD, path, true, &place);
    if (!error) set_inode_mode(&call, place.inode, path, mode);
    return vf_fs_call_end(&call, error);
}

static int fake_set_modified(vf_fs self, const char *path, int64_t time) {
    vf_fs_call call;
    vf_place place;
    const int error = begin_at_inode(&call, self, VF_FS_OP_SET_MODIFIED, path, true, &place);
    if (!error) set_inode_time(&call, place.inode, path, time);
    return vf_fs_call_end(&call, error);
}

static int fake_file_chmod(vf_file self, unsigned mode) {
    vf_fs_call call;
    const int error = vf_file_call_begin(&call, self, VF_FS_OP_CHMOD);
    if (!error) set_inode_mode(&call, call.file->inode, call.file->path.items, mode);
    return vf_fs_call_end(&call, error);
}

static int fake_file_set_modified(vf_file self, int64_t time) {
    vf_fs_call call;
    const int error = vf_file_call_begin(&call, self, VF_FS_OP_SET_MODIFIED);
    if (!error) set_inode_time(&call, call.file->inode, call.file->path.items, time);
    return vf_fs_call_end(&call, error);
}

static int fake_space(vf_fs self, const char *path, vf_space *out) {
    vf_fs_call call;
    vf_place place;
    const int error = begin_at_inode(&call, self, VF_FS_OP_STAT, path, true, &place);
    const uint64_t quota = call.fake->options.quota, used = call.fake->tree->used;
    const uint64_t total = quota == UINT64_MAX ? UINT64_C(1) << 40 : quota;
    if (!error) *out = (vf_space){total, total > used ? total - used : 0};
    return vf_fs_call_end(&call, error);
}

static int compare_listed_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* One block: the pointers, a NULL, then the names. */
static char **sorted_names(vf_tree *tree, vf_inode *folder) {
    size_t size = (folder->name_count + 1) * sizeof(char *), count = 0;
    for (const vf_folder_entry *entry = NULL; (entry = vf_folder_next(tree, folder, entry));)
        size += entry->length + 1U;
    char **names = vf_heap_allocate(size), *end = (char *)(names + folder->name_count + 1);
    for (const vf_folder_entry *entry = NULL; (entry = vf_folder_next(tree, folder, entry));) {
        names[count++] = memcpy(end, entry->name, entry->length + 1U);
        end += entry->length + 1U;
    }
    names[count] = NULL;
    qsort(names, count, sizeof *names, compare_listed_names);
    return names;
}

static int fake_list(vf_fs self, const char *path, vf_name_visitor visit, void *context) {
    vf_fs_call call;
    vf_place place;
    int result = vf_fs_call_begin(&call, self, VF_FS_OP_LIST, path, NULL);
    if (!result) result = vf_path_check_for_open(&call, path);
    if (!result) result = vf_path_resolve(&call, path, true, &place);
    if (!result && place.inode->type != VF_FOLDER) result = -ENOTDIR;
    if (!result) result = vf_fs_permit(&call, place.inode, VF_MAY_READ);
    if (result) return vf_fs_call_end(&call, result);
    char **names = sorted_names(call.fake->tree, place.inode);
    vf_fs_call_end(&call, 0);
    for (char **name = names; *name && result == 0; name++) result = visit(*name, context);
    vf_heap_free(names);
    return result;
}

void vf_fake_fs_provide_attributes(vf_fake_fs *fake) {
    fake->impl.stat = fake_stat;
    fake->impl.lstat = fake_lstat;
    fake->impl.readlink = fake_readlink;
    fake->impl.chmod = fake_chmod;
    fake->impl.set_modified = fake_set_modified;
    fake->impl.list = fake_list;
    fake->impl.space = fake_space;
    fake->files.impl.chmod = fake_file_chmod;
    fake->files.impl.set_modified = fake_file_set_modified;
}
