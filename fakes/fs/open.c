/* Opening and closing. */
#include "walk.h"

/* Ends on what exists, or on the empty place that a dangling symlink names. */
static int find_place_to_create(const fs_call *call, const char *path, int flags, fs_place *place) {
    int error = vf_place_find(call, path, place);
    for (; !error; error = vf_place_follow(call, place)) {
        if (place->last == FS_LAST_NAME && place->has_slash) return -EISDIR;
        error = vf_place_look(call, place);
        if (error || !place->inode) return error;
        if (flags & VF_OPEN_EXCLUSIVE) return -EEXIST;
        if (place->inode->type != VF_SYMLINK) return place->inode->type == VF_FOLDER ? -EISDIR : 0;
        if (flags & VF_OPEN_NO_FOLLOW) return -ELOOP;
    }
    return error;
}

static int open_inode(fs_call *call, const char *path, int flags, unsigned mode, fs_place *place) {
    int error = flags & VF_OPEN_CREATE
                    ? find_place_to_create(call, path, flags, place)
                    : vf_path_resolve(call, path, !(flags & VF_OPEN_NO_FOLLOW), place);
    if (error) return error;
    if (!place->inode)
        return vf_place_create(call, place, (vf_fs_change){VF_FS_CREATE, .path = path},
                               mode & 07755);
    if ((flags & VF_OPEN_FOLDER) && place->inode->type != VF_FOLDER) return -ENOTDIR;
    if (place->inode->type == VF_SYMLINK) return -ELOOP;
    const unsigned rights = (flags & VF_OPEN_READ ? FS_MAY_READ : 0U) |
                            (flags & (VF_OPEN_WRITE | VF_OPEN_TRUNCATE) ? FS_MAY_WRITE : 0U);
    if (place->inode->type == VF_FOLDER && (rights & FS_MAY_WRITE)) return -EISDIR;
    error = permit_access(call, place->inode, rights);
    if (!error && (flags & VF_OPEN_TRUNCATE))
        vf_fscall_change(call, place->inode, &(fs_step){.change = {VF_FS_TRUNCATE, .path = path}});
    return error;
}

static void give_open_file(const fs_call *call, fs_inode *inode, const char *path, int flags,
                           vf_file *out) {
    fs_open_files *files = &call->fake->files;
    *out = vf_file_create_custom(vf_files_add(files, inode, path, flags, call->direct)->handle,
                                 &files->impl);
}

int vf_detail_fs_open_nameless(vf_fs fs, const char *folder, int flags, unsigned mode,
                               vf_file *out) {
    if (!vf_volume_behind(fs)) return VF_DETAIL_NOT_FAKE;
    fs_call call;
    fs_place place;
    int error = vf_fscall_begin_at(&call, fs, FS_OP_OPEN, folder, true, &place);
    if (!error) error = vf_path_check_for_open(&call, folder);
    if (!error && place.inode->type != VF_FOLDER) error = -ENOTDIR;
    if (!error) error = permit_access(&call, place.inode, FS_MAY_WRITE | FS_MAY_SEARCH);
    if (error) return vf_fscall_end(&call, error);
    fs_step step = {.change = {VF_FS_CREATE, .path = folder},
                    .inode = call.fake->tree->last_id + 1,
                    .type = VF_REGULAR_FILE,
                    .mode = (uint16_t)mode};
    give_open_file(&call, vf_fscall_change(&call, NULL, &step), folder, flags, out);
    return vf_fscall_end(&call, 0);
}

static int fake_open_with(vf_fs self, const char *path, int flags, unsigned mode, vf_file *out) {
    fs_call call;
    fs_place place;
    int error = vf_fscall_begin(&call, self, FS_OP_OPEN, path, NULL);
    if (!error && !vf_open_with_flags_are_valid(flags)) error = -EINVAL;
    if (!error) error = vf_path_check_for_open(&call, path);
    if (!error) error = open_inode(&call, path, flags, mode, &place);
    if (!error) give_open_file(&call, place.inode, path, flags, out);
    return vf_fscall_end(&call, error);
}

static int fake_open(vf_fs self, const char *path, int flags, vf_file *out) {
    return fake_open_with(self, path, vf_open_flags_are_valid(flags) ? flags : 0,
                          flags & VF_OPEN_PRIVATE ? 0600 : 0666, out);
}

static void close_fake_file(vf_fake_fs *fake, fs_open_file *file) {
    if (volume_is_in_child(fake)) vf_volume_log_file(fake, file, true);
    vf_files_remove(&fake->files, fake->tree, file);
}

static int fake_close(vf_file self) {
    fs_call call;
    const int error = vf_fscall_begin_on_file(&call, self, FS_OP_CLOSE);
    close_fake_file(call.fake, call.file);
    call.file = NULL;
    return vf_fscall_end(&call, error);
}

static vf_status fake_file_dispose(vf_resource self) {
    vf_fake_fs *fake = volume_of_file(self);
    vf_fakes_lock();
    fs_open_file *file = find_open_file(&fake->files, self.handle);
    if (file) close_fake_file(fake, file);
    vf_fakes_unlock();
    return file ? VF_OK
                : vf_error(VF_ERR_DISPOSED, "cannot dispose a fake vf_file: it is disposed");
}

static const char *fake_file_name(vf_resource self) {
    const vf_fake_fs *fake = volume_of_file(self);
    vf_fakes_lock();
    const fs_open_file *file = find_open_file(&fake->files, self.handle);
    const char *path = file ? file->path : NULL;
    vf_fakes_unlock();
    return path;
}

static bool fake_file_is_disposed(vf_resource self) { return !fake_file_name(self); }

bool vf_volume_has_file(vf_file file) {
    return file.impl && file.impl->base.name == fake_file_name;
}

vf_file vf_file_bypass(vf_file file) {
    if (vf_volume_has_file(file)) file.handle |= FS_BYPASS;
    return file;
}

void vf_volume_provide_open(vf_fake_fs *fake) {
    fake->impl.open = fake_open;
    fake->impl.open_with = fake_open_with;
    fake->files.impl.close = fake_close;
    fake->files.impl.base = (vf_impl){
        .dispose = fake_file_dispose, .is_disposed = fake_file_is_disposed, .name = fake_file_name};
}
