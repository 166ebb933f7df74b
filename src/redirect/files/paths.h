/* From a call's folder and path to the path that a provider gets. */
#ifndef VFAKE_REDIRECT_PATHS_H
#define VFAKE_REDIRECT_PATHS_H

#include "redirect/files/descriptors.h"

/* What stat and statfs report. */
enum { VF_BLOCK_SIZE = 4096 };

typedef enum vf_intent { VF_TO_LOOK, VF_TO_CHANGE } vf_intent;

typedef struct vf_path {
    vf_fs fs;
    const char *text; /* the caller's own wherever that will do, so that a test can match it */
    char joined[VF_PATH_SIZE];
} vf_path;

/* `folder` is a descriptor or AT_FDCWD. Gives 0, a negative errno, or VF_PASS if the real file is
 * meant. While files are redirected, it never gives VF_PASS for VF_TO_CHANGE. */
vf_reply vf_path_find(vf_path *out, int folder, const char *path, vf_intent intent);

/* Gives `answer`, in which `name` is a vf_path, unless vf_path_find fails. */
#define VF_WITH_PATH(name, folder, path, intent, answer)                         \
    __extension__({                                                              \
        vf_path name;                                                            \
        const vf_reply name##_error = vf_path_find(&name, folder, path, intent); \
        name##_error ? name##_error : (answer);                                  \
    })

/* A path that leads to the open file now. Gives 0 or a negative errno. */
vf_reply vf_path_of_opened(vf_path *out, const vf_opened *opened);

/* realpath into a buffer of VF_PATH_SIZE bytes. Gives 0 or a negative errno. */
vf_reply vf_path_resolve_fully(vf_fs fs, const char *path, char *out);

/* The working folder follows a rename of itself or of a folder above it. The paths are absolute. */
bool vf_has_changed_folder(vf_fs fs);
void vf_paths_note_rename(vf_fs fs, const char *from, const char *to);

/* Refuses a change to a real file through its descriptor, or gives VF_PASS if files are real. */
vf_reply vf_refuse_real_change(int fd);

/* These two are in guard.c. The second gives VF_PASS, or -EROFS if the real file must be spared. */
void vf_note_used_path(const char *path, vf_intent intent);
vf_reply vf_guard_real_change(int folder, const char *path);

/* Whether the code may read that real path. */
bool vf_is_host_path(const char *path);

/* This serves a host path that the code spells from a working folder which the kernel knows nothing
 * of. Nothing may be changed through it. It is zeroed if it cannot be opened. */
vf_fs vf_host_fs(void);
bool vf_is_host_fs(vf_fs fs);

static inline vf_reply vf_refuse_host_change(void) {
    return vf_refuse_call("its descriptor is of a real file or folder");
}

/* The working folder's path, if it is a host path. */
bool vf_copy_host_folder(vf_path *out);

/* The provider lacks a file that the code wanted to read. If the test fails, its report says so. */
void vf_host_note_missing(const char *path);

/* The mode less the umask. */
mode_t vf_creation_mode(mode_t mode);

#endif
