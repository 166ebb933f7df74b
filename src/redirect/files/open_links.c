/* A symlink that is itself open, by O_PATH. No provider opens one, so this file stands in. */
#include <string.h>

#include "redirect/files/files.h"

typedef struct {
    vf_fs fs;
    vf_stat status;
    char name[VF_PATH_SIZE], target[VF_PATH_SIZE];
} open_link;

static open_link *open_link_of(vf_handle handle) { return vf_handle_to_pointer(handle); }

static const char *name_of_open_link(vf_resource self) { return open_link_of(self.handle)->name; }

static int close_open_link(vf_file self) { return vf_heap_free(open_link_of(self.handle)), 0; }

static vf_status dispose_open_link(vf_resource self) {
    return vf_heap_free(open_link_of(self.handle)), VF_OK;
}

/* A link that has lost its name keeps the status that it had. */
static int stat_open_link(vf_file self, vf_stat *out) {
    const open_link *link = open_link_of(self.handle);
    if (vf_peek_at_path(link->fs, link->name, false, out) != 0 || out->id != link->status.id)
        *out = link->status;
    return 0;
}

static const vf_file_impl open_link_methods = {
    .base = {.dispose = dispose_open_link, .name = name_of_open_link},
    .close = close_open_link,
    .stat = stat_open_link};

int vf_link_open(const vf_path *path, vf_file *out) {
    open_link *link = vf_heap_allocate(sizeof *link);
    link->fs = path->fs;
    snprintf(link->name, sizeof link->name, "%s", path->text);
    if (vf_peek_at_path(path->fs, path->text, false, &link->status) != 0 ||
        VF_QUIETLY(vf_fs_readlink(vf_fs_bypass(path->fs), path->text, link->target,
                                  sizeof link->target)) < 0)
        return vf_heap_free(link), -ELOOP;
    *out = vf_file_create_custom(vf_handle_from_pointer(link), &open_link_methods);
    return 0;
}

const char *vf_link_target(const vf_opened *opened) {
    return opened->file.impl == &open_link_methods ? open_link_of(opened->file.handle)->target
                                                   : NULL;
}
