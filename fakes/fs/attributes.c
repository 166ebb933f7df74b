/* The methods that ask about a file or folder, and those that set its mode or time. */
#include <stdlib.h>
#include <string.h>

#include "volume.h"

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

/* ---- Absolute paths, a symlink's target and a folder's list ---- */

static int store_text(const char *text, char *buffer, size_t size) {
    const size_t length = strlen(text);
    if (length >= size) return -ERANGE;
    memcpy(buffer, text, length + 1);
    return (int)length;
}

static int fake_readlink(vf_fs self, const char *path, char *buffer, size_t size) {
    fs_call call;
    fs_place place;
    int result = vf_fscall_begin_at(&call, self, FS_OP_READLINK, path, false, &place);
    if (!result)
        result = place.inode->type == VF_SYMLINK ? store_text(place.inode->target, buffer, size)
                                                 : -EINVAL;
    return vf_fscall_end(&call, result);
}

/* Stores the path of `name` in `folder`, or of the folder itself if the name is empty. */
static int store_path(const fs_inode *folder, fs_filename name, char *buffer, size_t size) {
    char path[VF_PATH_SIZE], *const end = path + sizeof path - 1, *start = end;
    if (folder->links == 0) return -ENOENT;
    for (;; folder = folder->parent) {
        if (name.length > 0) {
            if ((size_t)(start - path) <= name.length) return -ENAMETOOLONG;
            start = memcpy(start - name.length, name.chars, name.length);
            *--start = '/';
        }
        if (folder == folder->parent) break;
        name = entry_filename(folder->own_name);
    }
    if (start == end) *--start = '/';
    *end = '\0';
    return store_text(start, buffer, size);
}

static int fake_real_path(vf_fs self, const char *path, char *buffer, size_t size) {
    fs_call call;
    fs_place place;
    int result = vf_fscall_begin_at(&call, self, FS_OP_STAT, path, true, &place);
    if (!result)
        result = place.inode->type == VF_FOLDER
                     ? store_path(place.inode, (fs_filename){0}, buffer, size)
                     : store_path(place.folder, place.name, buffer, size);
    return vf_fscall_end(&call, result);
}

static int fake_folder_path(vf_file self, char *buffer, size_t size) {
    fs_call call;
    int result = vf_fscall_begin_on_file(&call, self, FS_OP_STAT);
    const fs_inode *inode = call.file->inode;
    if (!result)
        result =
            inode->type == VF_FOLDER ? store_path(inode, (fs_filename){0}, buffer, size) : -ENOTDIR;
    return vf_fscall_end(&call, result);
}

static int compare_listed_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Gives one block that holds the pointers, a NULL, and then the names. */
static char **sorted_names(fs_tree *tree, fs_inode *folder) {
    size_t size = (folder->name_count + 1) * sizeof(char *), count = 0;
    for (const fs_folder_entry *entry = NULL; (entry = vf_folder_next(tree, folder, entry));)
        size += entry->length + 1U;
    char **names = vf_heap_allocate(size), *end = (char *)(names + folder->name_count + 1);
    for (const fs_folder_entry *entry = NULL; (entry = vf_folder_next(tree, folder, entry));) {
        names[count++] = memcpy(end, entry->name, entry->length + 1U);
        end += entry->length + 1U;
    }
    names[count] = NULL;
    qsort(names, count, sizeof *names, compare_listed_names);
    return names;
}

static int fake_list(vf_fs self, const char *path, vf_name_visitor visit, void *context) {
    fs_call call;
    fs_place place;
    int result = vf_fscall_begin(&call, self, FS_OP_LIST, path, NULL);
    if (!result) result = vf_path_check_for_open(&call, path);
    if (!result) result = vf_path_resolve(&call, path, true, &place);
    if (!result && place.inode->type != VF_FOLDER) result = -ENOTDIR;
    if (!result) result = permit_access(&call, place.inode, FS_MAY_READ);
    if (result) return vf_fscall_end(&call, result);
    char **names = sorted_names(call.fake->tree, place.inode);
    vf_fscall_end(&call, 0);
    for (char **name = names; *name && result == 0; name++) result = visit(*name, context);
    vf_heap_free(names);
    return result;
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
    fake->impl.readlink = fake_readlink;
    fake->impl.list = fake_list;
    fake->impl.real_path = fake_real_path;
    fake->files.impl.folder_path = fake_folder_path;
}
