/* What every method begins and ends with: the clock, the lock, failures and the listener. */
#ifndef VFAKE_FAKES_FS_CALL_H
#define VFAKE_FAKES_FS_CALL_H

#include "volume.h"

/* The operations from FS_OP_OPEN on read the clock. */
typedef enum fs_op {
    FS_OP_READ,
    FS_OP_SEEK,
    FS_OP_SYNC,
    FS_OP_CLOSE,
    FS_OP_STAT,
    FS_OP_READLINK,
    FS_OP_LIST,
    FS_OP_CHMOD,
    FS_OP_SET_MODIFIED,
    FS_OP_OPEN,
    FS_OP_WRITE,
    FS_OP_TRUNCATE,
    FS_OP_MKDIR,
    FS_OP_RMDIR,
    FS_OP_UNLINK,
    FS_OP_RENAME,
    FS_OP_LINK,
    FS_OP_SYMLINK,
    FS_OP_COUNT
} fs_op;

extern const vf_operation vf_fscall_operations[FS_OP_COUNT];

typedef struct fs_call {
    vf_fake_fs *fake;
    fs_open_file *file; /* It is NULL in a call on a path. */
    bool direct;
    int64_t now;
    vf_fs_change change; /* The listener is told of it, if it has a kind. */
} fs_call;

/* Each panics on a disposed resource. Otherwise it takes the lock, and gives 0 or the error that
 * the call must fail with. vf_fscall_end must follow. */
int vf_fscall_begin(fs_call *call, vf_fs self, fs_op op, const char *path, const char *other);
int vf_fscall_begin_on_file(fs_call *call, vf_file self, fs_op op);

/* Makes the call's one change, at the call's time. `inode` is NULL if the step creates it. */
fs_inode *vf_fscall_change(fs_call *call, fs_inode *inode, fs_step *step);

/* Releases the lock, tells the listener, and gives `result`. */
int vf_fscall_end(fs_call *call, int result);

int64_t vf_volume_now(const vf_fake_fs *fake);

enum { FS_MAY_READ = 0400, FS_MAY_WRITE = 0200, FS_MAY_SEARCH = 0100 };

static inline int permit_access(const fs_call *call, const fs_inode *inode, unsigned rights) {
    return (inode->mode & rights) == rights || call->direct ? 0 : -EACCES;
}

#endif
