/* sync and syncfs. A provider syncs one file at a time, so these visit them all. */
#include "redirect/files/mappings.h"
#include "redirect/files/rare.h"

typedef struct {
    vf_fs fs;
    vf_text path;
} sync_walk;

/* A folder is synced after what it holds. */
static int sync_tree(const char *name, void *context) {
    sync_walk *walk = context;
    const size_t length = walk->path.count;
    vf_text_add(&walk->path, name);
    vf_stat status = {0};
    vf_fs_lstat(walk->fs, walk->path.items, &status);
    if (status.type == VF_FOLDER) {
        vf_text folder = {0};
        vf_text_add(&folder, walk->path.items);
        if (*name != '/') vf_text_add(&walk->path, "/");
        vf_fs_list(walk->fs, folder.items, sync_tree, walk);
        vf_text_free(&folder);
    }
    vf_file file;
    if ((status.type == VF_FOLDER || status.type == VF_REGULAR_FILE) &&
        vf_fs_open(walk->fs, walk->path.items, VF_OPEN_READ, &file) == 0) {
        vf_file_sync(file);
        vf_file_close(file);
    }
    vf_text_truncate(&walk->path, length);
    return 0;
}

/* The root of a provider other than the fake may be the real one, with all that lies below it. */
static vf_reply sync_provider(vf_fs fs) {
    sync_walk walk = {.fs = vf_fs_bypass(fs)};
    vf_mappings_store_all();
    VF_QUIETLY(sync_tree(vf_fs_equal(walk.fs, fs) ? "." : "/", &walk));
    vf_text_free(&walk.path);
    return 0;
}

vf_reply vf_serve_sync(void) {
    const vf_fs fs = vf_redirected()->to.fs;
    return !fs.impl ? VF_PASS : vf_files_are_gone() ? 0 : sync_provider(fs);
}

vf_reply vf_serve_syncfs(int fd) {
    return VF_WITH_FILE(opened, fd, vf_is_host_fs(opened->fs) ? 0 : sync_provider(opened->fs));
}
