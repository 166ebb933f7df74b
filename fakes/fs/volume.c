/* The fake's beginning and end, and its controls. */
#include "call.h"

#include <string.h>

#include <vfake/check/scope.h>

static bool fake_fs_is_disposed(vf_resource self) {
    const vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    vf_fakes_lock();
    const bool live = volume_is_live(fake, self.handle);
    vf_fakes_unlock();
    return !live;
}

static vf_status fake_fs_dispose(vf_resource self) {
    vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    vf_fakes_lock();
    const bool live = volume_is_live(fake, self.handle), in_use = fake->files.by_serial.count > 0;
    if (live && !in_use) fake->generation++;
    vf_fakes_unlock();
    if (!live) return vf_error(VF_ERR_DISPOSED, "cannot dispose a fake vf_fs: it is disposed");
    if (in_use)
        return vf_error(VF_ERR_IN_USE, "cannot dispose a fake vf_fs: close its files first");
    return VF_OK;
}

static const char *fake_fs_name(vf_resource self) {
    (void)self;
    return "fake";
}

vf_fake_fs *vf_volume_behind(vf_fs fs) {
    const bool is_ours = fs.impl && fs.impl->base.name == fake_fs_name;
    return is_ours ? VF_PROVIDER(vf_fake_fs, fs) : NULL;
}

vf_fs vf_fs_bypass(vf_fs fs) {
    if (vf_volume_behind(fs)) fs.handle |= FS_BYPASS;
    return fs;
}

vf_fake_fs *vf_volume_new(void) {
    vf_fake_fs *fake = VF_NEW(vf_fake_fs);
    fake->impl.base = (vf_impl){
        .dispose = fake_fs_dispose, .is_disposed = fake_fs_is_disposed, .name = fake_fs_name};
    vf_volume_provide_open(fake);
    vf_volume_provide_contents(fake);
    vf_volume_provide_names(fake);
    vf_volume_provide_attributes(fake);
    vf_volume_provide_paths(fake);
    fake->failures = (vf_failures)VF_FAILURES(vf_fscall_operations);
    fake->born = vf_death_depth();
    vf_list_init(&fake->files.oldest_first);
    return fake;
}

void vf_volume_unmount(vf_fake_fs *fake) {
    vf_files_close_leaks(&fake->files, fake->tree);
    vf_fakes_lock();
    vf_journal_clear(&fake->journal);
    for (fs_tree *tree = fake->tree, *below; tree && tree != fake->borrowed; tree = below) {
        below = tree->below;
        vf_tree_free(tree);
    }
    fake->tree = NULL;
    fake->generation++;
    vf_fakes_unlock();
}

static void tear_down_fake_fs(void *fake) { vf_volume_unmount(fake); }

static void start_in_folder(vf_fake_fs *fake, const char *folder) {
    const vf_fs fs = vf_fake_fs_direct(fake);
    vf_file file;
    int result = vf_fs_make_parents(fs, vf_format("%s/", folder));
    if (result == 0) result = vf_fs_open(fs, folder, VF_OPEN_READ, &file);
    if (result != 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_fs_new cannot make the .folder \"%s\": %s", folder,
                 strerror(-result));
    fake->folder = find_open_file(&fake->files, file.handle)->inode;
    fake->folder->opens++;
    vf_file_close(file);
}

vf_fake_fs *vf_fake_fs_new(const vf_fake_fs_options *options) {
    vf_fake_fs *fake = vf_volume_new();
    vf_fake_fs_options *own = &fake->options;
    if (options) *own = *options;
    fake->status.quota = own->quota ? own->quota : UINT64_MAX;
    if (!own->max_open) own->max_open = SIZE_MAX;
    if (!own->max_read) own->max_read = SIZE_MAX;
    if (!own->max_write) own->max_write = SIZE_MAX;

    const int64_t now = vf_volume_now(fake);
    fake->tree = vf_tree_new(NULL);
    fs_inode *root = vf_tree_add(fake->tree, 1, VF_FOLDER, 0755, NULL);
    root->links = 1;
    root->modified = fake->first_time = now;
    fake->root = fake->folder = root->parent = root;
    vf_at_teardown(tear_down_fake_fs, fake);
    if (own->folder) start_in_folder(fake, own->folder);
    return fake;
}

static vf_fs fake_fs_handle(vf_fake_fs *fake, bool direct) {
    vf_fakes_lock();
    const vf_handle handle = fake->generation * 2 + direct;
    vf_fakes_unlock();
    return vf_fs_create_custom(handle, &fake->impl);
}

vf_fs vf_fake_fs_resource(vf_fake_fs *fake) { return fake_fs_handle(fake, false); }

vf_fs vf_fake_fs_direct(vf_fake_fs *fake) { return fake_fs_handle(fake, true); }

vf_failures *vf_fake_fs_failures(vf_fake_fs *fake) { return &fake->failures; }

uint64_t vf_fake_fs_used(vf_fake_fs *fake) {
    vf_fakes_lock();
    fake->status.was_used = true;
    vf_volume_log_status(fake);
    const uint64_t used = fake->tree ? fake->tree->used : 0;
    vf_fakes_unlock();
    return used;
}

void vf_fake_fs_set_quota(vf_fake_fs *fake, uint64_t quota) {
    vf_fakes_lock();
    fake->status.quota = quota;
    vf_volume_log_status(fake);
    vf_fakes_unlock();
}
