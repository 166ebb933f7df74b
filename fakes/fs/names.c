/* The methods that add, remove and move names. The order of the checks is Linux's, and decides the
 * errno. */
#include "volume.h"

static int find_empty_place(const fs_call *call, const char *path, bool for_folder,
                            fs_place *place) {
    int error = vf_place_find(call, path, place);
    if (!error) error = vf_place_look(call, place);
    if (error) return error;
    if (place->inode) return -EEXIST;
    return place->has_slash && !for_folder ? -ENOENT : 0;
}

static int fake_mkdir_with(vf_fs self, const char *path, unsigned mode) {
    fs_call call;
    fs_place place;
    int error = vf_fscall_begin(&call, self, FS_OP_MKDIR, path, NULL);
    if (!error) error = find_empty_place(&call, path, true, &place);
    if (!error)
        error =
            vf_place_create(&call, &place, (vf_fs_change){VF_FS_MKDIR, .path = path}, mode & 01755);
    return vf_fscall_end(&call, error);
}

static int fake_mkdir(vf_fs self, const char *path) { return fake_mkdir_with(self, path, 0777); }

static int fake_symlink(vf_fs self, const char *target, const char *path) {
    fs_call call;
    fs_place place;
    int error = vf_fscall_begin(&call, self, FS_OP_SYMLINK, path, NULL);
    if (!error) error = vf_path_check(target);
    if (!error) error = find_empty_place(&call, path, false, &place);
    if (!error)
        error = vf_place_create(&call, &place, (vf_fs_change){VF_FS_SYMLINK, path, .from = target},
                                0777);
    return vf_fscall_end(&call, error);
}

static int add_link(fs_call *call, fs_inode *inode, const char *from, const char *to) {
    fs_place place;
    int error = find_empty_place(call, to, false, &place);
    if (!error) error = permit_change(call, &place);
    if (!error && inode->type == VF_FOLDER) error = -EPERM;
    if (!error)
        vf_fscall_change(
            call, inode,
            &(fs_step){.change = {VF_FS_LINK, to, .from = from}, .added = place_step_name(&place)});
    return error;
}

static int fake_link(vf_fs self, const char *from, const char *to) {
    fs_call call;
    fs_place source;
    int error = vf_fscall_begin(&call, self, FS_OP_LINK, from, to);
    if (!error) error = vf_path_resolve(&call, from, false, &source);
    if (!error) error = add_link(&call, source.inode, from, to);
    return vf_fscall_end(&call, error);
}

int vf_detail_file_link(vf_file file, vf_fs fs, const char *path) {
    if (!vf_volume_has_file(file) ||
        vf_volume_behind(fs) != volume_of_file(vf_file_as_resource(file)))
        return VF_DETAIL_NOT_FAKE;
    fs_call call;
    int error = vf_fscall_begin(&call, fs, FS_OP_LINK, path, NULL);
    const fs_open_file *source = find_open_file(&call.fake->files, file.handle);
    if (!error) error = source ? add_link(&call, source->inode, source->path, path) : -EBADF;
    return vf_fscall_end(&call, error);
}

static int look_for_existing(const fs_call *call, fs_place *place) {
    const int error = vf_place_look(call, place);
    return error || place->inode ? error : -ENOENT;
}

static int permit_removal(const fs_call *call, const fs_place *place, bool as_folder) {
    const int error = permit_change(call, place);
    if (error || (place->inode->type == VF_FOLDER) == as_folder) return error;
    return as_folder ? -ENOTDIR : -EISDIR;
}

static int require_no_names(const fs_inode *inode) {
    return inode && inode->type == VF_FOLDER && inode->name_count > 0 ? -ENOTEMPTY : 0;
}

static int remove_name(vf_fs self, const char *path, bool as_folder) {
    static const int rmdir_errors[] = {
        [FS_LAST_DOT] = -EINVAL, [FS_LAST_DOTS] = -ENOTEMPTY, [FS_LAST_ROOT] = -EBUSY};
    fs_call call;
    fs_place place;
    int error = vf_fscall_begin(&call, self, as_folder ? FS_OP_RMDIR : FS_OP_UNLINK, path, NULL);
    if (!error) error = vf_place_find(&call, path, &place);
    if (!error && place.last != FS_LAST_NAME)
        error = as_folder ? rmdir_errors[place.last] : -EISDIR;
    if (!error) error = look_for_existing(&call, &place);
    if (!error && !as_folder && place.has_slash)
        error = place.inode->type == VF_FOLDER ? -EISDIR : -ENOTDIR;
    if (!error) error = permit_removal(&call, &place, as_folder);
    if (!error) error = require_no_names(place.inode);
    if (!error)
        vf_fscall_change(
            &call, place.inode,
            &(fs_step){.change = {as_folder ? VF_FS_RMDIR : VF_FS_UNLINK, .path = path},
                       .removed = place_step_name(&place)});
    return vf_fscall_end(&call, error);
}

static int fake_rmdir(vf_fs self, const char *path) { return remove_name(self, path, true); }

static int fake_unlink(vf_fs self, const char *path) { return remove_name(self, path, false); }

static bool lies_within(const fs_inode *folder, const fs_inode *ancestor) {
    if (!ancestor || ancestor->type != VF_FOLDER) return false;
    while (folder != ancestor && folder != folder->parent) folder = folder->parent;
    return folder == ancestor;
}

static int check_rename(const fs_call *call, fs_place *from, fs_place *to) {
    if (from->last != FS_LAST_NAME || to->last != FS_LAST_NAME) return -EBUSY;
    int error = look_for_existing(call, from);
    if (!error) error = vf_place_look(call, to);
    if (error) return error;
    const bool is_folder = from->inode->type == VF_FOLDER;
    if (lies_within(to->folder, from->inode)) return -EINVAL;
    if (lies_within(from->folder, to->inode)) return -ENOTEMPTY;
    if (!is_folder && (from->has_slash || to->has_slash)) return -ENOTDIR;
    if (from->inode == to->inode) return 0;

    error = permit_change(call, from);
    if (!error) error = to->inode ? permit_removal(call, to, is_folder) : permit_change(call, to);
    if (!error && is_folder && from->folder != to->folder) /* Its ".." changes. */
        error = permit_access(call, from->inode, FS_MAY_WRITE);
    return error ? error : require_no_names(to->inode);
}

static int fake_rename(vf_fs self, const char *from_path, const char *to_path) {
    fs_call call;
    fs_place from, to;
    int error = vf_fscall_begin(&call, self, FS_OP_RENAME, from_path, to_path);
    if (!error) error = vf_place_find(&call, from_path, &from);
    if (!error) error = vf_place_find(&call, to_path, &to);
    if (!error) error = check_rename(&call, &from, &to);
    if (!error && from.inode != to.inode)
        vf_fscall_change(&call, from.inode,
                         &(fs_step){.change = {VF_FS_RENAME, to_path, .from = from_path},
                                    .added = place_step_name(&to),
                                    .removed = place_step_name(&from),
                                    .replaced = to.inode ? to.inode->id : 0});
    return vf_fscall_end(&call, error);
}

void vf_volume_provide_names(vf_fake_fs *fake) {
    fake->impl.mkdir = fake_mkdir;
    fake->impl.mkdir_with = fake_mkdir_with;
    fake->impl.symlink = fake_symlink;
    fake->impl.link = fake_link;
    fake->impl.rmdir = fake_rmdir;
    fake->impl.unlink = fake_unlink;
    fake->impl.rename = fake_rename;
}
