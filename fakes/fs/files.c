#include "files.h"

#include <string.h>

#include <vfake/check/death.h>
#include <vfake/check/expectation.h>
#include <vfake/check/lock.h>
#include <vfake/check/text.h>

enum { MOST_OPEN_FILES_NAMED = 10 };

fs_open_file *vf_files_add(fs_open_files *files, fs_inode *inode, const char *path, int flags,
                           bool direct) {
    const size_t path_size = strlen(path) + 1;
    fs_open_file *file = files->spare;
    files->spare = NULL;
    const size_t room = file && file->path_room > path_size ? file->path_room : path_size;
    if (!file || room > file->path_room) file = vf_heap_resize(file, sizeof *file + room);
    *file = (fs_open_file){.handle = ++files->last_serial * 2,
                           .inode = inode,
                           .path_room = room,
                           .flags = flags,
                           .born = vf_death_depth(),
                           .direct = direct};
    memcpy(file->path, path, path_size);
    vf_table_add(&files->by_serial, &file->by_serial, (size_t)files->last_serial);
    vf_list_append(&files->oldest_first, &file->link);
    files->limited_count += !direct;
    inode->opens++;
    return file;
}

void vf_files_remove(fs_open_files *files, fs_tree *tree, fs_open_file *file) {
    file->inode->opens--;
    vf_tree_collect(tree, file->inode);
    files->limited_count -= !file->direct;
    vf_list_remove(&file->link);
    vf_table_remove(&files->by_serial, &file->by_serial);
    if (files->spare) vf_heap_free(files->spare);
    files->spare = file;
}

static void describe_open_file(vf_text *report, const fs_open_file *file) {
    vf_text_add(report, "the file ");
    vf_text_add_quoted(report, file->path, strlen(file->path));
    vf_text_printf(report, ", opened for %s, was left open; close it with %s\n",
                   file->flags & VF_OPEN_WRITE ? "writing" : "reading",
                   file->stream ? "fclose" : "vf_file_close");
}

/* A stream is closed through stdio, or exit would flush it into a fake that has been freed. */
static void close_leaked_file(fs_open_files *files, fs_tree *tree, fs_open_file *file) {
    FILE *stream = file->stream;
    if (!stream) {
        vf_files_remove(files, tree, file);
        return;
    }
    files->limited_count -= !file->direct;
    file->direct = true;
    vf_fakes_unlock();
    fclose(stream);
    vf_fakes_lock();
}

void vf_files_close_leaks(fs_open_files *files, fs_tree *tree) {
    vf_text report = {0};
    size_t leaks = 0;
    vf_fakes_lock();
    while (!vf_list_is_empty(&files->oldest_first)) {
        fs_open_file *file = VF_CONTAINER(fs_open_file, link, files->oldest_first.next);
        if (!file->closed_in_child && leaks++ < MOST_OPEN_FILES_NAMED)
            describe_open_file(&report, file);
        close_leaked_file(files, tree, file);
    }
    vf_heap_free(files->by_serial.buckets);
    vf_heap_free(files->spare);
    files->by_serial = (vf_table){0};
    files->spare = NULL;
    vf_fakes_unlock();

    if (leaks > MOST_OPEN_FILES_NAMED)
        vf_text_printf(&report, "and %zu more\n", leaks - MOST_OPEN_FILES_NAMED);
    if (leaks > 0) vf_report_unmet(VF_UNMET_RELEASE, NULL, "%s", report.items);
    vf_text_free(&report);
}
