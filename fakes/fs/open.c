/* Opening and closing. */
#include "walk.h"

#include <vfake/check/scope.h>

enum { MOST_LEAKS_NAMED = 10 };

int vf_path_check_for_open(const vf_fs_call *call, const char *path) {
    const vf_open_files *files = &call->fake->files;
    if (files->open_count < VF_FILE_SLOTS &&
        (files->limited_count < call->fake->options.max_open || call->direct))
        return 0;
    const int error = vf_path_check(path);
    return error ? error : -EMFILE;
}

/* Ends on what exists, or on the empty place that a dangling symlink names. */
static int find_place_to_create(const vf_fs_call *call, const char *path, int flags,
                                vf_place *place) {
    int error = vf_place_find(call, path, place);
    for (; !error; error = vf_place_follow(call, place)) {
        if (place->last == VF_LAST_NAME && place->has_slash) return -EISDIR;
        error = vf_place_look(call, place);
        if (error || !place->inode) return error;
        if (flags & VF_OPEN_EXCLUSIVE) return -EEXIST;
        if (place->inode->type != VF_SYMLINK) return place->inode->type == VF_FOLDER ? -EISDIR : 0;
        if (flags & VF_OPEN_NO_FOLLOW) return -ELOOP;
    }
    return error;
}

static int open_inode(vf_fs_call *call, const char *path, int flags, unsigned mode,
                      vf_place *place) {
    int error = flags & VF_OPEN_CREATE
                    ? find_place_to_create(call, path, flags, place)
                    : vf_path_resolve(call, path, !(flags & VF_OPEN_NO_FOLLOW), place);
    if (error) return error;
    if (!place->inode)
        return vf_place_create(call, place, (vf_fs_change){VF_FS_CREATE, .path = path},
                               mode & 07755);
    if ((flags & VF_OPEN_FOLDER) && place->inode->type != VF_FOLDER) return -ENOTDIR;
    if (place->inode->type == VF_SYMLINK) return -ELOOP;
    const unsigned rights = (flags & VF_OPEN_READ ? VF_MAY_READ : 0U) |
                            (flags & (VF_OPEN_WRITE | VF_OPEN_TRUNCATE) ? VF_MAY_WRITE : 0U);
    if (place->inode->type == VF_FOLDER && (rights & VF_MAY_WRITE)) return -EISDIR;
    error = vf_fs_permit(call, place->inode, rights);
    if (!error && (flags & VF_OPEN_TRUNCATE)) vf_fs_resize(call, place->inode, path, 0);
    return error;
}

static vf_file take_file_slot(const vf_fs_call *call, vf_inode *inode, const char *path,
                              int flags) {
    vf_open_files *files = &call->fake->files;
    if (!files->first_free) {
        VF_PUSH(files->slots, (vf_open_file){0});
        files->first_free = files->slots.count;
    }
    const size_t index = files->first_free - 1;
    vf_open_file *file = &files->slots.items[index];
    files->first_free = file->next_free;
    files->open_count++;
    files->limited_count += !call->direct;
    inode->opens++;
    *file = (vf_open_file){.handle = files->serial++ << VF_FILE_SLOT_BITS | index,
                           .inode = inode,
                           .flags = flags,
                           .direct = call->direct,
                           .path = file->path};
    file->path.count = 0;
    vf_text_add(&file->path, path);
    return vf_file_create_custom(file->handle, &files->impl);
}

static int fake_open_with(vf_fs self, const char *path, int flags, unsigned mode, vf_file *out) {
    vf_fs_call call;
    vf_place place;
    int error = vf_fs_call_begin(&call, self, VF_FS_OP_OPEN, path, NULL);
    if (!error && !vf_open_with_flags_are_valid(flags)) error = -EINVAL;
    if (!error) error = vf_path_check_for_open(&call, path);
    if (!error) error = open_inode(&call, path, flags, mode, &place);
    if (!error) *out = take_file_slot(&call, place.inode, path, flags);
    return vf_fs_call_end(&call, error);
}

static int fake_open(vf_fs self, const char *path, int flags, vf_file *out) {
    return fake_open_with(self, path, vf_open_flags_are_valid(flags) ? flags : 0,
                          flags & VF_OPEN_PRIVATE ? 0600 : 0666, out);
}

static void free_file_slot(vf_fake_fs *fake, vf_open_file *file) {
    file->inode->opens--;
    vf_tree_collect(fake->tree, file->inode);
    file->inode = NULL;
    file->next_free = fake->files.first_free;
    fake->files.first_free = file->handle % VF_FILE_SLOTS + 1;
    fake->files.open_count--;
    fake->files.limited_count -= !file->direct;
}

static int fake_close(vf_file self) {
    vf_fs_call call;
    const int error = vf_file_call_begin(&call, self, VF_FS_OP_CLOSE);
    free_file_slot(call.fake, call.file);
    return vf_fs_call_end(&call, error);
}

static vf_status fake_file_dispose(vf_resource self) {
    vf_fake_fs *fake = vf_fake_fs_of_file(self);
    vf_own_lock(fake->lock);
    vf_open_file *file = vf_open_file_find(fake, self.handle);
    if (file) free_file_slot(fake, file);
    vf_own_unlock(fake->lock);
    return file ? VF_OK
                : vf_error(VF_ERR_DISPOSED, "cannot dispose a fake vf_file: it is disposed");
}

static const char *fake_file_name(vf_resource self) {
    const vf_fake_fs *fake = vf_fake_fs_of_file(self);
    vf_own_lock(fake->lock);
    const vf_open_file *file = vf_open_file_find(fake, self.handle);
    const char *path = file ? file->path.items : NULL;
    vf_own_unlock(fake->lock);
    return path;
}

static bool fake_file_is_disposed(vf_resource self) { return !fake_file_name(self); }

vf_file vf_file_bypass(vf_file file) {
    if (file.impl && file.impl->base.name == fake_file_name) file.handle |= VF_FILE_BYPASS;
    return file;
}

static void describe_leak(vf_text *report, const vf_open_file *file) {
    vf_text_add(report, "the file ");
    vf_text_add_quoted(report, file->path.items, file->path.count);
    vf_text_printf(report, ", opened for %s, was left open; close it with %s\n",
                   file->flags & VF_OPEN_WRITE ? "writing" : "reading",
                   file->stream ? "fclose" : "vf_file_close");
}

/* A stream must go too, or exit would flush it into a freed fake. */
void vf_fake_fs_close_leaks(vf_fake_fs *fake) {
    vf_open_files *files = &fake->files;
    vf_text report = {0};
    size_t leaks = 0;
    vf_own_lock(fake->lock);
    for (size_t i = 0; i < files->slots.count; i++) {
        vf_open_file *file = &files->slots.items[i];
        if (!file->inode) continue;
        if (leaks++ < MOST_LEAKS_NAMED) describe_leak(&report, file);
        FILE *stream = file->stream;
        if (!stream) {
            free_file_slot(fake, file);
            continue;
        }
        files->limited_count -= !file->direct;
        file->direct = true;
        vf_own_unlock(fake->lock);
        fclose(stream);
        vf_own_lock(fake->lock);
    }
    for (size_t i = 0; i < files->slots.count; i++) vf_text_free(&files->slots.items[i].path);
    vf_heap_free(files->slots.items);
    files->slots.items = NULL;
    files->slots.count = files->slots.capacity = files->first_free = 0;
    vf_own_unlock(fake->lock);

    if (leaks > MOST_LEAKS_NAMED)
        vf_text_printf(&report, "and %zu more\n", leaks - MOST_LEAKS_NAMED);
    if (leaks > 0 && !vf_test_cut_short()) vf_record_failure(NULL, "%s", report.items);
    vf_text_free(&report);
}

void vf_fake_fs_provide_open(vf_fake_fs *fake) {
    fake->impl.open = fake_open;
    fake->impl.open_with = fake_open_with;
    fake->files.impl.close = fake_close;
    fake->files.impl.base = (vf_impl){
        .dispose = fake_file_dispose, .is_disposed = fake_file_is_disposed, .name = fake_file_name};
}
