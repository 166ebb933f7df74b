/* The fake's beginning and end, and its controls. */
#include "fake.h"

#include <string.h>

#include <vfake/check/scope.h>

static bool fake_fs_is_disposed(vf_resource self) {
    const vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    vf_own_lock(fake->lock);
    const bool live = vf_fake_fs_is_live(fake, self.handle);
    vf_own_unlock(fake->lock);
    return !live;
}

static vf_status fake_fs_dispose(vf_resource self) {
    vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    vf_own_lock(fake->lock);
    const bool live = vf_fake_fs_is_live(fake, self.handle), in_use = fake->files.open_count > 0;
    if (live && !in_use) fake->generation++;
    vf_own_unlock(fake->lock);
    if (!live) return vf_error(VF_ERR_DISPOSED, "cannot dispose a fake vf_fs: it is disposed");
    if (in_use)
        return vf_error(VF_ERR_IN_USE, "cannot dispose a fake vf_fs: close its files first");
    return VF_OK;
}

static const char *fake_fs_name(vf_resource self) {
    (void)self;
    return "fake";
}

vf_fake_fs *vf_fake_fs_behind(vf_fs fs) {
    const bool is_ours = fs.impl && fs.impl->base.name == fake_fs_name;
    return is_ours ? VF_PROVIDER(vf_fake_fs, fs) : NULL;
}

vf_fs vf_fs_bypass(vf_fs fs) {
    if (vf_fake_fs_behind(fs)) fs.handle |= 1;
    return fs;
}

vf_fake_fs *vf_fake_fs_shell(const vf_fake_fs_options *options) {
    vf_fake_fs *fake = VF_NEW(vf_fake_fs);
    fake->impl.base = (vf_impl){
        .dispose = fake_fs_dispose, .is_disposed = fake_fs_is_disposed, .name = fake_fs_name};
    vf_fake_fs_provide_open(fake);
    vf_fake_fs_provide_contents(fake);
    vf_fake_fs_provide_names(fake);
    vf_fake_fs_provide_attributes(fake);
    vf_fake_fs_provide_paths(fake);
    fake->failures = (vf_failures)VF_FAILURES(vf_fs_operations);
    fake->own_lock = (vf_lock)VF_LOCK_INIT;
    fake->lock = &fake->own_lock;
    if (options) fake->options = *options;
    return fake;
}

void vf_fake_fs_mount(vf_fake_fs *fake, vf_tree *tree, uint64_t root, uint64_t folder) {
    fake->tree = tree;
    fake->root = vf_tree_inode(tree, root);
    fake->folder = vf_tree_inode(tree, folder);
    fake->folder->opens++;
}

void vf_fake_fs_unmount(vf_fake_fs *fake) {
    vf_fake_fs_close_leaks(fake);
    vf_own_lock(fake->lock);
    vf_journal_clear(&fake->journal);
    for (vf_tree *tree = fake->tree, *below; tree && tree != fake->borrowed; tree = below) {
        below = tree->below;
        vf_tree_free(tree);
    }
    fake->tree = NULL;
    fake->generation++;
    vf_own_unlock(fake->lock);
}

static void tear_down_fake_fs(void *fake) { vf_fake_fs_unmount(fake); }

static void start_in_folder(vf_fake_fs *fake, const char *folder) {
    const vf_fs fs = vf_fake_fs_direct(fake);
    vf_file file;
    int result = vf_fs_make_parents(fs, vf_format("%s/", folder));
    if (result == 0) result = vf_fs_open(fs, folder, VF_OPEN_READ, &file);
    if (result != 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_fs_new cannot make the .folder \"%s\": %s", folder,
                 strerror(-result));
    fake->folder = vf_open_file_find(fake, file.handle)->inode;
    fake->folder->opens++;
    vf_file_close(file);
}

vf_fake_fs *vf_fake_fs_new(const vf_fake_fs_options *options) {
    vf_fake_fs *fake = vf_fake_fs_shell(options);
    vf_fake_fs_options *own = &fake->options;
    if (!own->quota) own->quota = UINT64_MAX;
    if (!own->max_open) own->max_open = SIZE_MAX;
    if (!own->max_read) own->max_read = SIZE_MAX;
    if (!own->max_write) own->max_write = SIZE_MAX;

    const int64_t now = vf_fake_fs_now(fake);
    fake->tree = vf_tree_new(NULL);
    vf_inode *root = vf_tree_add(fake->tree, 1, VF_FOLDER, 0755, NULL);
    root->links = 1;
    root->modified = now;
    fake->root = fake->folder = root->parent = root;
    vf_at_teardown(tear_down_fake_fs, fake);
    if (own->folder) start_in_folder(fake, own->folder);
    return fake;
}

static vf_fs fake_fs_handle(vf_fake_fs *fake, bool direct) {
    vf_own_lock(fake->lock);
    const vf_handle handle = fake->generation * 2 + direct;
    vf_own_unlock(fake->lock);
    return vf_fs_create_custom(handle, &fake->impl);
}

vf_fs vf_fake_fs_resource(vf_fake_fs *fake) { return fake_fs_handle(fake, false); }

vf_fs vf_fake_fs_direct(vf_fake_fs *fake) { return fake_fs_handle(fake, true); }

vf_failures *vf_fake_fs_failures(vf_fake_fs *fake) { return &fake->failures; }

void vf_fake_fs_put_bytes(vf_fake_fs *fake, const char *path, const void *bytes, size_t size) {
    if (!path || (!bytes && size))
        vf_panic(VF_ERR_INVALID, "vf_fake_fs_put was given a null path or null contents");
    const vf_fs fs = vf_fake_fs_direct(fake);
    const bool only_folders = size == 0 && *path && path[strlen(path) - 1] == '/';
    int result = vf_fs_make_parents(fs, path);
    if (result == 0 && !only_folders) result = vf_fs_write_file(fs, path, bytes, size);
    if (result < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_fs_put cannot write \"%s\": %s", path, strerror(-result));
}

void vf_fake_fs_put(vf_fake_fs *fake, const char *path, const char *text) {
    vf_fake_fs_put_bytes(fake, path, text, text ? strlen(text) : 0);
}

uint64_t vf_fake_fs_used(vf_fake_fs *fake) {
    vf_own_lock(fake->lock);
    fake->was_used = true;
    const uint64_t used = fake->tree ? fake->tree->used : 0;
    vf_own_unlock(fake->lock);
    return used;
}

void vf_fake_fs_set_quota(vf_fake_fs *fake, uint64_t quota) {
    vf_own_lock(fake->lock);
    fake->options.quota = quota;
    vf_own_unlock(fake->lock);
}
