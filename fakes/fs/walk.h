/* From a path to an inode, with Linux's errors in Linux's order. Each gives 0 or a negative errno.
 */
#ifndef VFAKE_FAKES_FS_WALK_H
#define VFAKE_FAKES_FS_WALK_H

#include "fake.h"

typedef enum vf_last_part { VF_LAST_NAME, VF_LAST_DOT, VF_LAST_DOTS, VF_LAST_ROOT } vf_last_part;

/* Where a path's last part is, or would be. */
typedef struct vf_place {
    vf_inode *folder;
    vf_filename name;
    vf_last_part last;
    bool has_slash; /* after the last part */
    unsigned symlinks_followed;
    vf_inode *inode; /* set by vf_place_look; NULL if nothing is there */
} vf_place;

/* What the kernel checks before it looks at any part. */
int vf_path_check(const char *path);

/* Goes as far as the folder of the last part. */
int vf_place_find(const vf_fs_call *call, const char *path, vf_place *place);
int vf_place_look(const vf_fs_call *call, vf_place *place);

/* From the symlink that is there to the place that it names. */
int vf_place_follow(const vf_fs_call *call, vf_place *place);

/* All the way, to something that exists. `follow` is about a symlink in the last part. */
int vf_path_resolve(const vf_fs_call *call, const char *path, bool follow, vf_place *place);

static inline vf_step_name vf_place_name(const vf_place *place) {
    return (vf_step_name){place->folder->id, place->name};
}

/* open.c: vf_path_check, then the limit on open files. */
int vf_path_check_for_open(const vf_fs_call *call, const char *path);

/* names.c: makes a new inode at an empty place, if its folder allows that. */
int vf_place_create(vf_fs_call *call, vf_place *place, vf_fs_change change, unsigned mode);

#endif
