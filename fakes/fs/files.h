/* The files that are open on one fake. Hold the lock, unless a function says otherwise. */
#ifndef VFAKE_FAKES_FS_FILES_H
#define VFAKE_FAKES_FS_FILES_H

#include <stdio.h>

#include "tree.h"

/* A file's handle is its serial number times two, plus this bit if vf_file_bypass gave it. A
 * vf_fs's handle has the same bit, beside the fake's generation. */
enum { FS_BYPASS = 1 };

typedef struct fs_open_file {
    vf_entry by_serial;
    vf_link link;
    vf_handle handle;
    fs_inode *inode;
    int64_t position;
    int flags;
    unsigned born;        /* This is vf_death_depth() when the file was opened. */
    bool direct;          /* No failure, limit or permission applies to the file. */
    bool closed_in_child; /* A death test has closed its copy, so the file is no leak. */
    FILE *stream;         /* vf_file_stream sets this. */
    size_t path_room;
    char path[];
} fs_open_file;

typedef struct fs_open_files {
    vf_file_impl impl;
    vf_table by_serial;
    vf_link oldest_first;
    size_t limited_count; /* These are the files that are not direct. */
    uint64_t last_serial;
    fs_open_file *spare; /* The next open takes the memory of the file that was closed last. */
} fs_open_files;

fs_open_file *vf_files_add(fs_open_files *files, fs_inode *inode, const char *path, int flags,
                           bool direct);
void vf_files_remove(fs_open_files *files, fs_tree *tree, fs_open_file *file);

/* Reports each file as a leak, and closes it. Hold no lock. */
void vf_files_close_leaks(fs_open_files *files, fs_tree *tree);

/* Gives NULL if the file is closed. */
static inline fs_open_file *find_open_file(const fs_open_files *files, vf_handle handle) {
    vf_entry *entry = NULL;
    while ((entry = vf_table_find(&files->by_serial, (size_t)(handle / 2), entry)))
        if (((fs_open_file *)entry)->handle / 2 == handle / 2) break;
    return (fs_open_file *)entry;
}

#endif
