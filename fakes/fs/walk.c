#include "walk.h"

#include <string.h>

enum { MOST_SYMLINKS = 40 };

static int resolve_last_part(const fs_call *call, fs_place *place, bool follow, bool is_folder);

int vf_path_check(const char *path) {
    if (!path) return -EFAULT;
    if (!*path) return -ENOENT;
    return strlen(path) < VF_PATH_SIZE ? 0 : -ENAMETOOLONG;
}

int vf_path_check_for_open(const fs_call *call, const char *path) {
    vf_fake_fs *fake = call->fake;
    if (fake->files.limited_count < fake->options.max_open || call->direct) return 0;
    const int error = vf_path_check(path);
    if (error) return error;
    fake->status.limit_was_hit = true;
    return -EMFILE;
}

static const char *skip_slashes(const char *path) {
    while (*path == '/') path++;
    return path;
}

/* Gives what follows the part and its slashes. */
static const char *take_part(const char *path, fs_place *place) {
    size_t length = 1;
    while (path[length] && path[length] != '/') length++;
    place->name = (fs_filename){path, length, (size_t)vf_hash_bytes(path, length)};
    place->last = FS_LAST_NAME;
    if (path[0] == '.' && length == 1) place->last = FS_LAST_DOT;
    if (path[0] == '.' && length == 2 && path[1] == '.') place->last = FS_LAST_DOTS;
    place->has_slash = path[length] == '/';
    return skip_slashes(path + length);
}

/* A relative path starts at place->folder. */
static int walk_to_last_part(const fs_call *call, const char *path, fs_place *place) {
    if (*path == '/') {
        place->folder = call->fake->root;
        place->last = FS_LAST_ROOT;
        place->has_slash = false;
        path = skip_slashes(path);
    }
    while (*path) {
        int error = permit_access(call, place->folder, FS_MAY_SEARCH);
        if (error) return error;
        path = take_part(path, place);
        if (!*path) break;
        error = resolve_last_part(call, place, true, true);
        if (error) return error;
        place->folder = place->inode;
    }
    return 0;
}

int vf_place_find(const fs_call *call, const char *path, fs_place *place) {
    place->folder = call->fake->folder;
    place->symlinks_followed = 0;
    const int error = vf_path_check(path);
    return error ? error : walk_to_last_part(call, path, place);
}

int vf_place_look(const fs_call *call, fs_place *place) {
    fs_inode *folder = place->folder;
    if (place->last == FS_LAST_DOT || place->last == FS_LAST_ROOT) {
        place->inode = folder;
        return 0;
    }
    if (folder->links == 0) return -ENOENT;
    if (place->name.length > VF_NAME_MAX) return -ENAMETOOLONG;
    place->inode = place->last == FS_LAST_DOTS
                       ? folder->parent
                       : vf_folder_get(call->fake->tree, folder, &place->name);
    return 0;
}

int vf_place_follow(const fs_call *call, fs_place *place) {
    if (place->symlinks_followed++ == MOST_SYMLINKS) return -ELOOP;
    return walk_to_last_part(call, place->inode->target, place);
}

static int resolve_last_part(const fs_call *call, fs_place *place, bool follow, bool is_folder) {
    for (;;) {
        if (place->has_slash) follow = is_folder = true;
        int error = vf_place_look(call, place);
        if (error) return error;
        if (!place->inode) return -ENOENT;
        if (!follow || place->inode->type != VF_SYMLINK)
            return is_folder && place->inode->type != VF_FOLDER ? -ENOTDIR : 0;
        error = vf_place_follow(call, place);
        if (error) return error;
    }
}

int vf_path_resolve(const fs_call *call, const char *path, bool follow, fs_place *place) {
    const int error = vf_place_find(call, path, place);
    return error ? error : resolve_last_part(call, place, follow, false);
}

int vf_fscall_begin_at(fs_call *call, vf_fs self, fs_op op, const char *path, bool follow,
                       fs_place *place) {
    const int error = vf_fscall_begin(call, self, op, path, NULL);
    return error ? error : vf_path_resolve(call, path, follow, place);
}
