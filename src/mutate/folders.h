/* Copying and removing what is in folders. Unless it returns a bool, a function gives up if it
 * can't do its job. */
#ifndef VFAKE_MUTATE_FOLDERS_H
#define VFAKE_MUTATE_FOLDERS_H

#include <dirent.h>
#include <sys/stat.h>

#include "port/platform.h"
#include "tools/files.h"

/* Returns the next name other than "." and "..", or NULL. */
const char *next_name(DIR *folder);

/* Makes a new file in place of the old, which may be read-only. */
void replace_file(const char *path, const char *bytes, size_t size);

/* Makes the new file `to`, with the mode and modification time in `like`. */
void copy_file(const char *from, const char *to, const struct stat *like);

void set_modified(const char *path, struct timespec time);

/* Follows no link. Returns false and sets errno if anything is left. */
bool remove_tree(const char *path);

#endif
