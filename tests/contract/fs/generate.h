/* Random steps for the differential test. */
#ifndef VFAKE_TESTS_FS_GENERATE_H
#define VFAKE_TESTS_FS_GENERATE_H

#include "step.h"

/* The most ".." parts in a path, and in a symlink's target. No text starts with "/". */
enum { MOST_PATH_CLIMBS = 4, MOST_TARGET_CLIMBS = 1 };

/* One step that suits the player's slots, in the words of scenarios.txt. */
void generate_step(const player *state, vf_text *line);

#endif
