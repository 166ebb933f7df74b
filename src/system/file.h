/* What the real file system and its files share. */
#ifndef VFAKE_SYSTEM_FILE_H
#define VFAKE_SYSTEM_FILE_H

#include <vfake/fs.h>

#include <sys/stat.h>

#include "port/platform.h"

/* Gives a system call's result, with -1 turned into the negative errno. */
static inline int64_t vf_or_errno(int64_t result) { return result < 0 ? -errno : result; }

/* The pool's objects are descriptors, which it closes. */
vf_file_pool *vf_system_file_pool(vf_factory *factory);

/* Takes an int that holds a descriptor, or -1. */
void vf_close_descriptor(void *descriptor);

vf_stat vf_stat_from_system(const struct stat *status);
struct timespec vf_time_to_system(int64_t time);

/* Does what vf_fs_readlink does, for a path relative to a descriptor. */
int vf_read_link(int start, const char *path, char *buffer, size_t size);

/* Does what vf_fs_real_path does, for what a descriptor has open. */
int vf_descriptor_path(int descriptor, char *buffer, size_t size);

#endif
