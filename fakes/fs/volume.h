/* The state of one fake file system, here called a volume.
 *
 * The folder reads from the top down: assert, print, setup and stream use a volume from outside.
 * volume.c makes one, and gathers its methods from open, names, contents, attributes and paths.
 * Those stand on walk and call, then history, then files and step, then folder, tree, sparse and
 * chunk. */
#ifndef VFAKE_FAKES_FS_VOLUME_H
#define VFAKE_FAKES_FS_VOLUME_H

#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/text.h>
#include <vfake/fakes/fs.h>

#include "files.h"
#include "step.h"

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
    uint64_t version;  /* It grows with each step, and is odd after a step of a death test's. */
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

/* ---- print.c ---- */

/* Adds the first lines of the tree, indented. Hold no lock. */
void vf_volume_add_tree(vf_fake_fs *fake, vf_text *report);

/* ---- volume.c ---- */

/* Gives NULL for any other provider. */
vf_fake_fs *vf_volume_behind(vf_fs fs);

/* Gives a volume with no tree and no teardown. */
vf_fake_fs *vf_volume_new(void);

/* Reports and closes the open files, frees the tree and disposes the resources. Hold no lock. */
void vf_volume_unmount(vf_fake_fs *fake);

/* ---- open.c ---- */

/* Says whether the file is, or was, open on some volume. */
bool vf_volume_has_file(vf_file file);

/* ---- Each of these fills in one file's share of the methods ---- */

void vf_volume_provide_open(vf_fake_fs *fake);
void vf_volume_provide_names(vf_fake_fs *fake);
void vf_volume_provide_contents(vf_fake_fs *fake);
void vf_volume_provide_attributes(vf_fake_fs *fake);
void vf_volume_provide_paths(vf_fake_fs *fake);

/* ---- history.c. Hold the lock. ---- */

/* Makes `tree` the volume's, with the root and the starting folder that `model` has. */
void vf_volume_mount(vf_fake_fs *fake, fs_tree *tree, const vf_fake_fs *model);

/* Applies the step and records it. `inode` is NULL for a step that creates one, which it gives
 * back, and for an acknowledgement. */
fs_inode *vf_volume_take_step(vf_fake_fs *fake, fs_step *step, fs_inode *inode);

void vf_journal_clear(fs_journal *journal);

/* In a death test, these tell the parent of the volume's status, and of a file that it has open. */
void vf_volume_log_status(vf_fake_fs *fake);
void vf_volume_log_file(vf_fake_fs *fake, const fs_open_file *file, bool is_closing);

#endif
