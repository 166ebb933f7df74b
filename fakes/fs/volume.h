/* The state of one fake file system, here called a volume. Each file calls only those below it:
 *
 *     assert.c, stream.c                assertions and FILE streams, on any provider
 *     fake.c                            makes a volume, and has its controls
 *     files.c, names.c, attributes.c    the methods
 *     call.c                            what every method does first and last
 *     volume.c                          changes a volume, and keeps its open files
 *     step.c, tree.c, sparse.c          one change; inodes and names; a file's bytes
 *
 * Hold the fakes' lock to use a volume's state. A method takes it by calling vf_fscall_begin. */
#ifndef VFAKE_FAKES_FS_VOLUME_H
#define VFAKE_FAKES_FS_VOLUME_H

#include <stdio.h>

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/text.h>
#include <vfake/fakes/fs.h>

#include "step.h"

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
    uint64_t last_serial, serial_before_test;
    fs_open_file *spare; /* The next open takes the memory of the file that was closed last. */
} fs_open_files;

/* Gives NULL if the file is closed. */
static inline fs_open_file *find_open_file(const fs_open_files *files, vf_handle handle) {
    vf_entry *entry = NULL;
    while ((entry = vf_table_find(&files->by_serial, (size_t)(handle / 2), entry)))
        if (((fs_open_file *)entry)->handle / 2 == handle / 2) break;
    return (fs_open_file *)entry;
}

/* The steps since vf_power_watch. */
typedef struct fs_journal {
    fs_tree *start; /* The volume's tree lies over this one. It is NULL until the first watch. */
    VF_ARRAY(fs_step *) steps;
    struct cut_loop *running_loop;
} fs_journal;

/* What a death test's child hands to its parent, besides steps. */
typedef struct fs_status {
    uint64_t quota;
    bool was_used;
    bool limit_was_hit; /* The quota or .max_open has refused a call since the latest watch. */
} fs_status;

struct vf_fake_fs {
    vf_fs_impl impl;
    fs_open_files files;
    vf_fake_fs_options options; /* A limit of 0 has become SIZE_MAX. The quota is in `status`. */
    fs_status status;
    vf_failures failures;
    uint64_t generation;
    int64_t first_time;
    unsigned born;     /* This is vf_death_depth() when the volume was made. */
    uint64_t version;  /* It grows with each step, so that a replay can tell if it missed one. */
    fs_tree *tree;     /* It is NULL while nothing is mounted. */
    fs_tree *borrowed; /* A crash state lies over this tree, but does not own it. */
    fs_inode *root, *folder;
    fs_journal journal;
};

static inline bool volume_is_live(const vf_fake_fs *fake, vf_handle handle) {
    return fake->tree && handle / 2 == fake->generation;
}

/* Whether this process is the child of a death test whose parent has the volume too. */
static inline bool volume_is_in_child(const vf_fake_fs *fake) {
    return vf_death_depth() > fake->born;
}

static inline vf_fake_fs *volume_of_file(vf_resource file) {
    return VF_CONTAINER(vf_fake_fs, files, VF_PROVIDER(fs_open_files, file));
}

/* A volume with no quota says that it holds 1 TiB. */
static inline vf_space volume_space(const vf_fake_fs *fake) {
    const uint64_t quota = fake->status.quota, used = fake->tree->used;
    const uint64_t total = quota == UINT64_MAX ? UINT64_C(1) << 40 : quota;
    return (vf_space){total, total > used ? total - used : 0};
}

/* ---- volume.c ---- */

/* These two need no lock. The first gives NULL for any other provider's vf_fs, and the second says
 * whether the file is, or was, open on some volume. */
vf_fake_fs *vf_volume_behind(vf_fs fs);
bool vf_volume_has_file(vf_file file);

/* Makes `tree` the volume's, with the root and the starting folder that `model` has. */
void vf_volume_mount(vf_fake_fs *fake, fs_tree *tree, const vf_fake_fs *model);

/* Reports and closes the open files, frees the tree and disposes the resources. Hold no lock. */
void vf_volume_unmount(vf_fake_fs *fake);

/* For vf_detail_watch_tests: a test must close the files that it opened. */
void vf_volume_watch(void *fake, bool has_ended);

vf_file vf_volume_open(vf_fake_fs *fake, fs_inode *inode, const char *path, int flags, bool direct);
void vf_volume_close(vf_fake_fs *fake, fs_open_file *file);

/* Applies the step and records it. `inode` is NULL for a step that creates one, which it gives
 * back, and for an acknowledgement. */
fs_inode *vf_volume_take_step(vf_fake_fs *fake, fs_step *step, fs_inode *inode);

void vf_journal_clear(fs_journal *journal);

/* In a death test, sends the parent the volume's status, and the position of `file` unless that is
 * NULL. */
void vf_volume_tell_parent(vf_fake_fs *fake, const fs_open_file *file);

/* ---- call.c: the beginning and end of a method ---- */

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
    bool direct;        /* No failure, limit or permission applies to the call. */
    int64_t now;
    vf_fs_change change; /* The listener is told of it, if it has a kind. */
} fs_call;

/* These two panic on a disposed resource. Otherwise they take the lock, and give 0 or the error
 * that the call must fail with. vf_fscall_end must follow. */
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

/* ---- call.c: walking a path. Each gives 0, or the negative errno that Linux would. ---- */

typedef enum fs_last_part { FS_LAST_NAME, FS_LAST_DOT, FS_LAST_DOTS, FS_LAST_ROOT } fs_last_part;

/* Where a path's last part is, or would be. */
typedef struct fs_place {
    fs_inode *folder;
    fs_filename name;
    fs_last_part last;
    bool has_slash; /* A slash follows the last part. */
    unsigned symlinks_followed;
    fs_inode *inode; /* vf_place_look sets it, to NULL if nothing is there. */
} fs_place;

/* Makes the checks that come before the kernel looks at any part. */
int vf_path_check(const char *path);

/* Goes as far as the folder of the last part. */
int vf_place_find(const fs_call *call, const char *path, fs_place *place);
int vf_place_look(const fs_call *call, fs_place *place);

/* Goes from the symlink that is there to the place that it names. */
int vf_place_follow(const fs_call *call, fs_place *place);

/* Goes all the way, to something that exists. `follow` applies to a symlink in the last part. */
int vf_path_resolve(const fs_call *call, const char *path, bool follow, fs_place *place);

static inline fs_step_name place_step_name(const fs_place *place) {
    return (fs_step_name){place->folder->id, place->name};
}

static inline int permit_change(const fs_call *call, const fs_place *place) {
    return permit_access(call, place->folder, FS_MAY_WRITE | FS_MAY_SEARCH);
}

/* Calls vf_fscall_begin, and then vf_path_resolve. */
int vf_fscall_begin_at(fs_call *call, vf_fs self, fs_op op, const char *path, bool follow,
                       fs_place *place);

/* Makes the checks of vf_path_check, then that of the limit on open files. */
int vf_path_check_for_open(const fs_call *call, const char *path);

/* Makes a new inode at an empty place, if its folder allows that. */
int vf_place_create(fs_call *call, fs_place *place, vf_fs_change change, unsigned mode);

/* ---- Each of these fills in one file's share of the methods ---- */

void vf_volume_provide_base(vf_fake_fs *fake);
void vf_volume_provide_files(vf_fake_fs *fake);
void vf_volume_provide_names(vf_fake_fs *fake);
void vf_volume_provide_attributes(vf_fake_fs *fake);

/* ---- fake.c. Hold no lock. ---- */

/* Gives a volume with no tree and no teardown. */
vf_fake_fs *vf_volume_new(void);

/* Adds the first lines of the tree, indented. */
void vf_volume_add_tree(vf_fake_fs *fake, vf_text *report);

#endif
