/* What began under a redirect of files never reaches the real disk, however long it lives.
 *
 * A thread that was started then, or a handler that was registered then, is confined for good. A
 * destructor that is older may still hold a path that redirected code gave it, so at exit those
 * paths are missing for all code. */
#ifndef VFAKE_REDIRECT_SURVIVORS_H
#define VFAKE_REDIRECT_SURVIVORS_H

#include "redirect/redirect.h"

/* Redirected code has made or changed something at this path. */
void vf_note_changed_path(const char *path);

/* Whether this thread must not have the real file at this path, though no files are redirected. */
bool vf_path_is_guarded(const char *path);

/* Has the exit handlers and destructors that exist now run with VF_CLEANING_UP. */
void vf_guard_exit(void);

/* Tells the user, once, why code that has outlived its redirect finds no files. */
void vf_explain_confinement(void);

/* Whether the process has begun to exit, and this is where it saves its coverage. */
bool vf_is_coverage_data(const char *path);

#endif
