/* Files and paths, for vfake-mutate and vfake-mock. */
#ifndef VFAKE_TOOLS_FILES_H
#define VFAKE_TOOLS_FILES_H

#include <limits.h>

#include <vfake/check/text.h>

typedef struct {
    char chars[PATH_MAX];
} path_buffer;

/* Gives up if the path would be too long. */
path_buffer join(const char *folder, const char *name);

/* Returns the rest of `path` after `folder`, "" if they are the same, or NULL if it is outside. */
const char *path_within(const char *path, const char *folder);

/* Appends the file to `out`. Returns false and sets errno if reading fails, or if the file is
 * larger than 1 GiB. */
bool read_file(const char *path, vf_text *out);

/* Gives up if the file can't be read, or holds a NUL byte. */
vf_text read_text_file(const char *path);

/* Returns the size of the byte order mark that begins the text, or 0. */
size_t bom_size(const char *text);

/* A line ends with LF, or with a CR on its own. */
static inline bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

#endif
