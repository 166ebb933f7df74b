/* What serves the calls of entry/file_aliases.c. */
#ifndef VFAKE_REDIRECT_RARE_H
#define VFAKE_REDIRECT_RARE_H

#include <ftw.h>
#ifdef __GLIBC__
#include <fts.h>
#endif

#include <vfake/check/text.h>

#include "redirect/files/paths.h"

/* A provider's files have no extended attributes. Each gives `answer` once the file is found. */
vf_reply vf_serve_xattr(const char *path, bool follows, vf_intent intent, vf_reply answer);
vf_reply vf_serve_fxattr(int fd, vf_intent intent, vf_reply answer);

/* The redirected descriptor that a path such as /proc/self/fd/3 names, or -1. */
int vf_descriptor_named(const char *path);

/* Whether the program has called setrlimit or prlimit for the size of files. */
extern atomic_bool vf_may_limit_file_size;

/* Gives how many of `size` bytes RLIMIT_FSIZE allows from `start` on. If that is none, it raises
 * SIGXFSZ and gives -EFBIG. */
vf_reply vf_size_within_limit(int64_t start, size_t size);

/* These invent a name that the provider lacks. `buffer` may be NULL. */
vf_reply vf_serve_mktemp(char *path);
vf_reply vf_serve_tmpnam(char *buffer);
vf_reply vf_serve_tempnam(const char *folder, const char *prefix);

/* This is preadv2, or pwritev2. */
vf_reply vf_serve_transfer_with_flags(int fd, const struct iovec *parts, int count, int64_t offset,
                                      int flags, bool writes);

vf_reply vf_serve_splice(int from_fd, int64_t *from_offset, int to_fd, int64_t *to_offset,
                         size_t size);
vf_reply vf_serve_sync(void);
vf_reply vf_serve_syncfs(int fd);
vf_reply vf_serve_mremap(void *address, size_t size, size_t new_size, int flags);
vf_reply vf_serve_madvise(void *address, size_t size, int advice);
vf_reply vf_serve_getdents(int fd, void *buffer, size_t size);
vf_reply vf_serve_opendirat(int fd, const char *path);
vf_reply vf_serve_scandirat(int fd, const char *path, struct dirent ***out,
                            vf_detail_entry_filter filter, vf_detail_entry_order compare);

/* ---- Walking trees. These run without the mark, and give what libc's functions give. ---- */

/* Adds each of the folder's names, with its NUL. Gives 0 or an errno. */
int vf_read_folder(const char *path, vf_text *names);

static inline bool vf_is_dots(const char *name) {
    return name[0] == '.' && (!name[1] || (name[1] == '.' && !name[2]));
}

typedef int (*vf_plain_visitor)(const char *path, const struct stat *status, int type);
typedef int (*vf_tree_visitor)(const char *path, const struct stat *status, int type,
                               struct FTW *place);

/* This is ftw or nftw, by which visitor is given. */
int vf_walk_tree(const char *path, vf_plain_visitor visit_plainly, vf_tree_visitor visit,
                 int flags);

#ifdef __GLIBC__
typedef int (*vf_fts_order)(const FTSENT **a, const FTSENT **b);

bool vf_fts_is_provided(const FTS *walk);
FTS *vf_fts_open(char *const *roots, int options, vf_fts_order compare);
FTSENT *vf_fts_read(FTS *walk);
FTSENT *vf_fts_children(FTS *walk, int options);
int vf_fts_close(FTS *walk);
#endif

#endif
