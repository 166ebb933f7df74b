#include "backups.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[VF_PATH_SIZE];
} stored_path;

static stored_path in_store(const backup_store *store, const char *path, const char *suffix) {
    const char *slash = strrchr(path, '/');
    stored_path stored;
    snprintf(stored.text, sizeof stored.text, "%s/%s%s", store->folder, slash ? slash + 1 : path,
             suffix);
    return stored;
}

static int copy(vf_fs fs, const char *from, const char *to) {
    vf_contents contents;
    int error = vf_fs_read_file(fs, from, &contents);
    if (error) return error;
    error = vf_fs_make_parents(fs, to);
    if (!error) error = vf_fs_write_file(fs, to, contents.bytes, contents.size);
    free(contents.bytes);
    return error;
}

backup_result backup_if_due(const backup_service *service, const char *path) {
    const vf_fs fs = service->store->fs;
    const stored_path kept = in_store(service->store, path, ""),
                      draft = in_store(service->store, path, ".new");
    vf_stat old;
    if (vf_fs_stat(fs, kept.text, &old) == 0 &&
        vf_clock_wall(service->policy->clock) - old.modified < service->policy->interval)
        return BACKUP_NOT_DUE;
    if (copy(fs, path, draft.text) == 0 && vf_fs_rename(fs, draft.text, kept.text) == 0)
        return BACKUP_MADE;
    vf_fs_unlink(fs, draft.text);
    return BACKUP_FAILED;
}

int backup_restore(const backup_service *service, const char *path) {
    return copy(service->store->fs, in_store(service->store, path, "").text, path);
}
