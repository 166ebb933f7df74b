/* What began under a redirect of files never reaches the real disk, however long it lives.
 *
 * A thread of the test, or a handler that was registered then, is confined for good. files/guard.c
 * keeps older code from the real files whose paths it may have been handed. */
#ifndef VFAKE_REDIRECT_SURVIVORS_H
#define VFAKE_REDIRECT_SURVIVORS_H

#include "redirect/redirect.h"

bool vf_paths_are_guarded(void);

/* Between these two, the paths that forked children use are guarded in this process too. */
void vf_guard_begin(void);
void vf_guard_end(void);

/* Sets how many pauses this thread has made, and gives the old count. A confined handler is not the
 * code that paused, so it runs with none. */
unsigned vf_swap_own_pauses(unsigned count);

/* Whether a shell command that runs at exit names such a path. */
bool vf_command_is_guarded(const char *command);

/* The handler of that signal now counts as one that was registered under the redirect. */
void vf_confine_handler(int number);

/* Has the exit handlers and destructors that exist now run with VF_CLEANING_UP. */
void vf_guard_exit(void);

/* Tells the user, once, why code that has outlived its redirect finds no files. */
void vf_explain_confinement(void);

/* Whether the process has begun to exit, and this is where it saves its coverage. */
bool vf_is_coverage_data(const char *path);

#endif
