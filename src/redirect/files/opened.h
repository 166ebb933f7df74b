/* An open file, which several descriptors, a mapping and running calls may share. */
#ifndef VFAKE_REDIRECT_OPENED_H
#define VFAKE_REDIRECT_OPENED_H

#include <fcntl.h>

#include <vfake/check/fault.h>
#include <vfake/check/text.h>
#include <vfake/containers/list.h>
#include <vfake/fakes/fs.h>

#include "redirect/redirect.h"

/* A folder's names, as they were when its reading began. */
typedef struct vf_names {
    vf_text names; /* Each has its NUL. It is empty until they are read. */
    size_t next;
} vf_names;

/* Gives the position, or -EINVAL. Going to 0 has the names read again. */
vf_reply vf_names_seek(vf_names *names, int64_t position);

typedef struct vf_opened {
    vf_link link;
    vf_fs fs;
    vf_file file;
    size_t users;
    atomic_int flags;      /* as F_GETFL gives them */
    bool provider_appends; /* it was opened with O_APPEND */
    bool awaits_name;      /* it was opened with O_TMPFILE, and may be linked */
    vf_names listed;       /* for getdents64 */
    int lock;              /* LOCK_SH, LOCK_EX or 0 */
    uint64_t locked_id;
} vf_opened;

/* It has one user. */
vf_opened *vf_opened_new(vf_fs fs, vf_file file, int flags);

/* The caller holds the lock. */
static inline vf_opened *vf_opened_share(vf_opened *opened) { return opened->users++, opened; }

/* The last user closes the file. Gives `answer`, or the error of that close if `answer` is 0. */
vf_reply vf_opened_release(vf_opened *opened, vf_reply answer);

/* Closes every file, whoever uses it. */
void vf_opened_close_all(void);

/* musl's O_ACCMODE includes O_PATH. */
static inline int vf_access_mode(int flags) { return flags & (O_WRONLY | O_RDWR); }

/* Gives `call`, an int or an int64_t, with no fault point. It is for the questions that the
 * redirect asks for itself, on a resource from vf_fs_bypass or vf_file_bypass. */
#define VF_QUIETLY(call) (vf_faults_pause(), vf_end_quietly(call))

static inline int64_t vf_end_quietly(int64_t result) { return vf_faults_resume(), result; }

static inline int64_t vf_peek_at_path(vf_fs fs, const char *path, bool follows, vf_stat *out) {
    return VF_QUIETLY((follows ? vf_fs_stat : vf_fs_lstat)(vf_fs_bypass(fs), path, out));
}

/* A failure gives zeroes. */
static inline vf_stat vf_peek_at(const vf_opened *opened) {
    vf_stat status = {0};
    VF_QUIETLY(vf_file_stat(vf_file_bypass(opened->file), &status));
    return status;
}

#endif
