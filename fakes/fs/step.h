/* A step is one change to a tree, as plain data. The fake makes every change by applying a step, so
 * power cuts and death tests can apply the same step again elsewhere. */
#ifndef VFAKE_FAKES_FS_STEP_H
#define VFAKE_FAKES_FS_STEP_H

#include <vfake/fakes/fs.h>

#include "tree.h"

/* A name in the folder with that id. The id is 0 if the step has no such name. */
typedef struct fs_step_name {
    uint64_t folder;
    fs_filename name;
} fs_step_name;

typedef struct fs_step {
    vf_fs_change change; /* The kind is 0 for an acknowledgement. */
    int64_t time;
    uint64_t inode;
    vf_file_type type;
    uint16_t mode;    /* This is the mode that a creation or a chmod gives. */
    bool has_failed;  /* Of all failed calls, only a sync is a step. */
    bool is_nameless; /* The inode had lost its last name before this step. */
    fs_step_name added, removed;
    uint64_t replaced; /* This is the inode that lost the added name, or 0. */
    const void *bytes; /* A write has these, and the size that the file had before. */
    int64_t old_size;
    uint64_t reserved; /* A truncation that reserves space leaves the file this much. */
    uint64_t version;  /* A death test's step applies only to this version of the volume. */
} fs_step;

static inline bool step_creates(const fs_step *step) {
    const vf_fs_change_kind kind = step->change.kind;
    return kind == VF_FS_CREATE || kind == VF_FS_MKDIR || kind == VF_FS_SYMLINK;
}

/* Adds the inode that the step creates, with no name yet. */
fs_inode *vf_step_add_inode(const fs_step *step, fs_tree *tree);

/* Changes the step's inode and folders. It frees no inode, and leaves the tree's `used` alone. */
void vf_step_apply(const fs_step *step, fs_tree *tree, fs_inode *inode);

/* Copies the step and all that it points at into one heap block of `*size` bytes. */
fs_step *vf_step_pack(const fs_step *step, size_t *size);

/* Gives the step in a block that has been copied to another address. It points into that block. */
fs_step vf_step_unpack(const void *block);

#endif
