/* From a path to an inode, with Linux's errors in Linux's order. Each function gives 0 or a
 * negative errno. */
#ifndef VFAKE_FAKES_FS_WALK_H
#define VFAKE_FAKES_FS_WALK_H

#include "call.h"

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

/* Calls vf_fscall_begin, and then vf_path_resolve. */
int vf_fscall_begin_at(fs_call *call, vf_fs self, fs_op op, const char *path, bool follow,
                       fs_place *place);

/* Makes the checks of vf_path_check, then that of the limit on open files. */
int vf_path_check_for_open(const fs_call *call, const char *path);

/* Makes a new inode at an empty place, if its folder allows that. It is in names.c. */
int vf_place_create(fs_call *call, fs_place *place, vf_fs_change change, unsigned mode);

#endif
