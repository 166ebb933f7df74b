#include "save.h"

#include <string.h>

/* For a file, or a folder. */
static int sync_path(vf_fs fs, const char *path) {
    vf_file file;
    const int opened = vf_fs_open(fs, path, VF_OPEN_READ, &file);
    if (opened != 0) return opened;
    const int synced = vf_file_sync(file), closed = vf_file_close(file);
    return synced ? synced : closed;
}

int save_in_place(vf_fs fs, const char *text) {
    return vf_fs_write_file(fs, "save", text, strlen(text));
}

int save_by_rename(vf_fs fs, const char *text) {
    const int error = vf_fs_write_file(fs, "save.tmp", text, strlen(text));
    return error ? error : vf_fs_rename(fs, "save.tmp", "save");
}

int save_with_file_sync(vf_fs fs, const char *text) {
    int error = vf_fs_write_file(fs, "save.tmp", text, strlen(text));
    if (!error) error = sync_path(fs, "save.tmp");
    return error ? error : vf_fs_rename(fs, "save.tmp", "save");
}

int save_with_folder_sync(vf_fs fs, const char *text) {
    const int error = save_with_file_sync(fs, text);
    return error ? error : sync_path(fs, ".");
}
