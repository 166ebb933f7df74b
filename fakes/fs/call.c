/* What every method does first and last: it takes the lock, reads the clock, meets planned
 * failures, walks its path, and tells the listener. */
#include <string.h>

#include <vfake/check/scope.h>

#include "volume.h"

const vf_operation vf_fscall_operations[FS_OP_COUNT] = {
    [FS_OP_READ] = {"fs.read", EIO, true},
    [FS_OP_SEEK] = {"fs.seek", EIO, true},
    [FS_OP_SYNC] = {"fs.sync", EIO, true},
    [FS_OP_CLOSE] = {"fs.close", EIO, true},
    [FS_OP_STAT] = {"fs.stat", EIO, true},
    [FS_OP_READLINK] = {"fs.readlink", EIO, true},
    [FS_OP_LIST] = {"fs.list", EIO, true},
    [FS_OP_CHMOD] = {"fs.chmod", EIO, true},
    [FS_OP_SET_MODIFIED] = {"fs.set_modified", EIO, true},
    [FS_OP_OPEN] = {"fs.open", EIO, true},
    [FS_OP_WRITE] = {"fs.write", ENOSPC, true},
    [FS_OP_TRUNCATE] = {"fs.truncate", EIO, true},
    [FS_OP_MKDIR] = {"fs.mkdir", ENOSPC, true},
    [FS_OP_RMDIR] = {"fs.rmdir", EIO, true},
    [FS_OP_UNLINK] = {"fs.unlink", EIO, true},
    [FS_OP_RENAME] = {"fs.rename", EIO, true},
    [FS_OP_LINK] = {"fs.link", ENOSPC, true},
    [FS_OP_SYMLINK] = {"fs.symlink", ENOSPC, true}};

int64_t vf_volume_now(const vf_fake_fs *fake) {
    const int64_t year_2000 = 946684800 * VF_SECOND;
    return fake->options.clock.impl ? vf_clock_wall(fake->options.clock) : year_2000;
}

const vf_detail_file_clock *vf_detail_file_clock_now;

/* Moves the volume on to the redirect's clock, and shifts its files' times to match. A time that
 * the volume's old clock can't have given was set by hand, and stays as it is. */
static void take_redirects_clock(vf_fake_fs *fake) {
    const vf_detail_file_clock *source = vf_detail_file_clock_now;
    const vf_clock clock = vf_clock_create_custom(0, &source->impl);
    const int64_t before = vf_volume_now(fake), now = vf_clock_wall(clock);
    const bool is_real = source->is_real();
    vf_fakes_lock();
    for (fs_tree *tree = fake->tree; tree && tree != fake->borrowed && now != before;
         tree = tree->below) {
        tree->real_times_from = is_real ? now : 0;
        for (vf_entry *entry = NULL; (entry = vf_table_next(&tree->by_id, entry));) {
            fs_inode *inode = (fs_inode *)entry;
            if (fake->first_time <= inode->modified && inode->modified <= before)
                inode->modified += now - before;
        }
    }
    fake->options.clock = clock;
    vf_fakes_unlock();
}

static bool lacks_redirects_clock(const vf_fake_fs *fake) {
    const vf_detail_file_clock *source = vf_detail_file_clock_now;
    return source && fake->options.clock.impl != &source->impl;
}

int vf_detail_fs_take_clock(vf_fs fs) {
    vf_fake_fs *fake = vf_volume_behind(fs);
    if (fake && lacks_redirects_clock(fake)) take_redirects_clock(fake);
    return fake ? 0 : VF_DETAIL_NOT_FAKE;
}

static inline void enter_fs_call(fs_call *call, vf_fake_fs *fake, fs_op op) {
    call->fake = fake;
    call->file = NULL;
    call->change.kind = 0;
    call->now = op >= FS_OP_OPEN ? vf_volume_now(fake) : 0;
    vf_fakes_lock();
    fake->status.was_used = true;
}

static const char *fs_op_name(fs_op op) {
    return vf_fscall_operations[op].label + sizeof "fs." - 1;
}

int vf_fscall_begin(fs_call *call, vf_fs self, fs_op op, const char *path, const char *other) {
    vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    if (lacks_redirects_clock(fake) && vf_detail_file_clock_now->is_caller_redirected())
        take_redirects_clock(fake);
    enter_fs_call(call, fake, op);
    if (!volume_is_live(fake, self.handle)) {
        vf_fakes_unlock();
        vf_panic(VF_ERR_DISPOSED, "%s on a fake vf_fs, which is disposed%s", fs_op_name(op),
                 fake->borrowed ? ": a crash state lasts for one round of its loop" : "");
    }
    call->direct = self.handle & FS_BYPASS;
    return call->direct ? 0 : vf_failures_check_paths(&fake->failures, op, path, other);
}

int vf_fscall_begin_on_file(fs_call *call, vf_file self, fs_op op) {
    vf_fake_fs *fake = volume_of_file(vf_file_as_resource(self));
    enter_fs_call(call, fake, op);
    call->file = find_open_file(&fake->files, self.handle);
    if (!call->file) {
        vf_fakes_unlock();
        vf_panic(VF_ERR_DISPOSED, "%s on a fake vf_file, which is disposed: it was closed",
                 fs_op_name(op));
    }
    call->direct = call->file->direct || (self.handle & FS_BYPASS);
    if (call->direct) return 0;
    return vf_failures_check_paths(&fake->failures, op, call->file->path, NULL);
}

fs_inode *vf_fscall_change(fs_call *call, fs_inode *inode, fs_step *step) {
    step->time = call->now;
    if (call->fake->options.on_change && !call->direct && !step->has_failed)
        call->change = step->change;
    return vf_volume_take_step(call->fake, step, inode);
}

static void tell_fs_listener(void *context) {
    const fs_call *call = context;
    call->fake->options.on_change(&call->change, call->fake->options.context);
}

int vf_fscall_end(fs_call *call, int result) {
    vf_fake_fs *fake = call->fake;
    if (volume_is_in_child(fake)) vf_volume_tell_parent(fake, call->file);
    vf_fakes_unlock();
    if (call->change.kind) vf_call_out(tell_fs_listener, call);
    return result;
}

/* ---- Walking a path ---- */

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

int vf_place_create(fs_call *call, fs_place *place, vf_fs_change change, unsigned mode) {
    enum { SET_GROUP_ID = 02000 };
    const int error = permit_change(call, place);
    if (error) return error;
    const vf_file_type type = change.kind == VF_FS_CREATE  ? VF_REGULAR_FILE
                              : change.kind == VF_FS_MKDIR ? VF_FOLDER
                                                           : VF_SYMLINK;
    if (type == VF_FOLDER) mode |= place->folder->mode & SET_GROUP_ID;
    place->inode = vf_fscall_change(call, NULL,
                                    &(fs_step){.change = change,
                                               .inode = call->fake->tree->last_id + 1,
                                               .type = type,
                                               .mode = (uint16_t)mode,
                                               .added = place_step_name(place)});
    return 0;
}
