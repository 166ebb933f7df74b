/* Files and paths. Each function gives up if it can't do its job. */
#ifndef VFAKE_MUTATE_FILES_H
#define VFAKE_MUTATE_FILES_H

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>

#include "check/text.h"

typedef struct {
    char chars[PATH_MAX];
} path_buffer;

path_buffer join(const char *folder, const char *name);

/* The rest of `path` after `folder`, "" if they are the same, or NULL if it is not inside. */
const char *path_within(const char *path, const char *folder);

/* The next name but "." and "..", or NULL. */
const char *next_name(DIR *folder);

/* Appends the file to `out`; false and errno if it can't be read. */
bool read_file(const char *path, vf_text *out);

/* Makes a new file in place of the old, which may be read-only. */
void replace_file(const char *path, const char *bytes, size_t size);

/* Makes the new file `to`, with the mode and modification time in `like`. */
void copy_file(const char *from, const char *to, const struct stat *like);

void set_modified(const char *path, struct timespec time);

/* Follows no link. False and errno if anything is left. */
bool remove_tree(const char *path);

#endif
