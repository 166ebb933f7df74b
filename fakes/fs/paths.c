/* From an inode back to its absolute path. */
#include "walk.h"

#include <string.h>

/* Stores the path of `name` in `folder`, or of the folder itself if the name is empty. */
static int store_path(const vf_inode *folder, vf_filename name, char *buffer, size_t size) {
    char path[VF_PATH_SIZE], *const end = path + sizeof path - 1, *start = end;
    if (folder->links == 0) return -ENOENT;
    for (;; folder = folder->parent) {
        if (name.length > 0) {
            if ((size_t)(start - path) <= name.length) return -ENAMETOOLONG;
            start = memcpy(start - name.length, name.chars, name.length);
            *--start = '/';
        }
        if (folder == folder->parent) break;
        name = vf_entry_filename(folder->own_name);
    }
    if (start == end) *--start = '/';
    *end = '\0';
    const size_t length = (size_t)(end - start);
    if (length >= size) return -ERANGE;
    memcpy(buffer, start, length + 1);
    return (int)length;
}

static int fake_real_path(vf_fs self, const char *path, char *buffer, size_t size) {
    vf_fs_call call;
    vf_place place;
    int result = vf_fs_call_begin(&call, self, VF_FS_OP_STAT, path, NULL);
    if (!result) result = vf_path_resolve(&call, path, true, &place);
    if (!result)
        result = place.inode->type == VF_FOLDER
                     ? store_path(place.inode, (vf_filename){0}, buffer, size)
                     : store_path(place.folder, place.name, buffer, size);
    return vf_fs_call_end(&call, result);
}

static int fake_folder_path(vf_file self, char *buffer, size_t size) {
    vf_fs_call call;
    int result = vf_file_call_begin(&call, self, VF_FS_OP_STAT);
    const vf_inode *inode = call.file->inode;
    if (!result)
        result =
            inode->type == VF_FOLDER ? store_path(inode, (vf_filename){0}, buffer, size) : -ENOTDIR;
    return vf_fs_call_end(&call, result);
}

void vf_fake_fs_provide_paths(vf_fake_fs *fake) {
    fake->impl.real_path = fake_real_path;
    fake->files.impl.folder_path = fake_folder_path;
}
