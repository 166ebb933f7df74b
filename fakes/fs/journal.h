/* The changes made since vf_power_watch, in order. */
#ifndef VFAKE_FAKES_FS_JOURNAL_H
#define VFAKE_FAKES_FS_JOURNAL_H

#include <vfake/fakes/fs.h>

#include "check/containers.h"
#include "tree.h"

/* A name in a folder. No folder has the id 0. */
typedef struct vf_step_name {
    uint64_t folder;
    vf_filename name;
} vf_step_name;

/* A change, or with a kind of 0, an acknowledgement. */
typedef struct vf_step {
    vf_fs_change change;
    int64_t time;
    uint64_t inode;
    vf_file_type type;
    unsigned mode; /* afterwards */
    vf_step_name added, removed;
    uint64_t replaced; /* the inode that lost the added name, or 0 */
    const void *bytes; /* a write's */
    int64_t old_size;  /* of the file, before a write */
} vf_step;

typedef struct vf_journal {
    vf_tree *start; /* the fake's tree now lies over it */
    VF_ARRAY(vf_step *) steps;
    struct vf_cut_loop *loop; /* the one that is running */
} vf_journal;

/* Copies the step and all that it points at. */
void vf_journal_add(vf_journal *journal, const vf_step *step);
void vf_journal_clear(vf_journal *journal);

#endif
