/* The fake file system's insides, shared by its source files. */
#ifndef VFAKE_FAKES_FS_FAKE_H
#define VFAKE_FAKES_FS_FAKE_H

#include <vfake/fakes/fs.h>

#include "check/own.h"
#include "check/text.h"
#include "journal.h"
#include "tree.h"

/* A file's handle is its slot's index under a serial number, so it never comes back. */
enum { VF_FILE_SLOT_BITS = 24, VF_FILE_SLOTS = 1 << VF_FILE_SLOT_BITS };

/* This bit is set in the handles that vf_file_bypass gives. */
#define VF_FILE_BYPASS (UINT64_C(1) << 63)

typedef struct vf_open_file {
    vf_handle handle;
    vf_inode *inode; /* NULL in a free slot */
    int64_t position;
    int flags;
    bool direct;
    size_t next_free; /* its index plus one */
    FILE *stream;     /* if vf_fake_fs_fopen opened it */
    vf_text path;
} vf_open_file;

typedef struct vf_open_files {
    vf_file_impl impl;
    VF_ARRAY(vf_open_file) slots;
    size_t first_free, open_count, limited_count;
    uint64_t serial;
} vf_open_files;

/* A vf_fs's handle is the generation, times two, plus one if it is direct. */
struct vf_fake_fs {
    vf_fs_impl impl;
    vf_open_files files;
    vf_fake_fs_options options; /* with each limit of 0 turned into its type's greatest value */
    vf_failures failures;
    vf_lock own_lock, *lock; /* a crash state shares its source's inodes, and so its lock */
    uint64_t generation;
    bool was_used;
    vf_tree *tree;     /* NULL once freed */
    vf_tree *borrowed; /* the first tree below that is not its own */
    vf_inode *root, *folder;
    vf_journal journal;
};

/* ---- fake.c ---- */

/* NULL for any other provider. */
vf_fake_fs *vf_fake_fs_behind(vf_fs fs);

/* With no tree and no teardown. */
vf_fake_fs *vf_fake_fs_shell(const vf_fake_fs_options *options);

/* Makes `tree`, which has both inodes, the fake's. Hold the lock. */
void vf_fake_fs_mount(vf_fake_fs *fake, vf_tree *tree, uint64_t root, uint64_t folder);

/* Reports and closes the open files, frees the tree and disposes the resources. Hold no lock. */
void vf_fake_fs_unmount(vf_fake_fs *fake);

/* ---- call.c: what every operation begins and ends with ---- */

/* Those from VF_FS_OP_OPEN on read the clock. */
typedef enum vf_fs_op {
    VF_FS_OP_READ,
    VF_FS_OP_SEEK,
    VF_FS_OP_SYNC,
    VF_FS_OP_CLOSE,
    VF_FS_OP_STAT,
    VF_FS_OP_READLINK,
    VF_FS_OP_LIST,
    VF_FS_OP_CHMOD,
    VF_FS_OP_SET_MODIFIED,
    VF_FS_OP_OPEN,
    VF_FS_OP_WRITE,
    VF_FS_OP_TRUNCATE,
    VF_FS_OP_MKDIR,
    VF_FS_OP_RMDIR,
    VF_FS_OP_UNLINK,
    VF_FS_OP_RENAME,
    VF_FS_OP_LINK,
    VF_FS_OP_SYMLINK,
    VF_FS_OP_COUNT
} vf_fs_op;

extern const vf_operation vf_fs_operations[VF_FS_OP_COUNT];

typedef struct vf_fs_call {
    vf_fake_fs *fake;
    vf_open_file *file;
    bool direct;
    int64_t now;
    vf_fs_change change; /* for the listener, if it has a kind */
} vf_fs_call;

/* Each panics on a disposed resource. Otherwise it takes the lock, and gives 0 or the error that
 * the call must fail with. vf_fs_call_end must follow. */
int vf_fs_call_begin(vf_fs_call *call, vf_fs self, vf_fs_op op, const char *path,
                     const char *other);
int vf_file_call_begin(vf_fs_call *call, vf_file self, vf_fs_op op);

/* Releases the lock, tells the listener, and gives `result`. */
int vf_fs_call_end(vf_fs_call *call, int result);

static inline bool vf_fs_call_is_watched(const vf_fs_call *call) {
    return call->fake->journal.start || call->fake->options.on_change;
}

/* Tells the journal and the listener of a change to `inode`: the rest are a vf_step's members. */
#define VF_FS_NOTE(call, inode, ...) \
    (vf_fs_call_is_watched(call) ? vf_fs_note(call, inode, &(vf_step){__VA_ARGS__}) : (void)0)
void vf_fs_note(vf_fs_call *call, const vf_inode *inode, vf_step *step);

enum { VF_MAY_READ = 0400, VF_MAY_WRITE = 0200, VF_MAY_SEARCH = 0100 };

static inline int vf_fs_permit(const vf_fs_call *call, const vf_inode *inode, unsigned rights) {
    return (inode->mode & rights) == rights || call->direct ? 0 : -EACCES;
}

int64_t vf_fake_fs_now(const vf_fake_fs *fake);

static inline bool vf_fake_fs_is_live(const vf_fake_fs *fake, vf_handle handle) {
    return fake->tree && handle / 2 == fake->generation;
}

static inline vf_fake_fs *vf_fake_fs_of_file(vf_resource file) {
    return VF_CONTAINER(vf_fake_fs, files, VF_PROVIDER(vf_open_files, file));
}

/* NULL if it is closed. Hold the lock. */
static inline vf_open_file *vf_open_file_find(const vf_fake_fs *fake, vf_handle handle) {
    const size_t index = handle % VF_FILE_SLOTS;
    if (index >= fake->files.slots.count) return NULL;
    vf_open_file *file = &fake->files.slots.items[index];
    return file->inode && file->handle == (handle & ~VF_FILE_BYPASS) ? file : NULL;
}

/* ---- Each of these files fills in its share of the methods ---- */

void vf_fake_fs_provide_open(vf_fake_fs *fake);
void vf_fake_fs_provide_contents(vf_fake_fs *fake);
void vf_fake_fs_provide_names(vf_fake_fs *fake);
void vf_fake_fs_provide_attributes(vf_fake_fs *fake);
void vf_fake_fs_provide_paths(vf_fake_fs *fake);

/* open.c. Hold no lock. */
void vf_fake_fs_close_leaks(vf_fake_fs *fake);

/* contents.c */
void vf_fs_resize(vf_fs_call *call, vf_inode *inode, const char *path, int64_t size);

/* attributes.c */
vf_stat vf_inode_stat(const vf_inode *inode);

/* print.c: the top of the tree, indented. Hold no lock. */
void vf_fake_fs_add_tree(vf_fake_fs *fake, vf_text *report);

#endif
