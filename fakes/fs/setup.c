/* Putting files in place for a test. */
#include <vfake/fakes/fs.h>

#include <string.h>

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

void vf_detail_fs_put_text(vf_fake_fs *fake, const char *path, const char *text,
                           vf_detail_extent extent) {
    vf_fake_fs_put_bytes(fake, path, text, vf_detail_text_size(text, extent));
}

void(vf_fake_fs_put)(vf_fake_fs *fake, const char *path, const char *text) {
    vf_fake_fs_put(fake, path, text);
}
