/* Random steps for the differential test. */
#ifndef VFAKE_TESTS_FS_GENERATE_H
#define VFAKE_TESTS_FS_GENERATE_H

#include "step.h"

/* The most ".." parts in a path, and in a symlink's target. No text starts with "/". */
enum { MOST_PATH_CLIMBS = 4, MOST_TARGET_CLIMBS = 1 };

/* Every random choice goes through this. Both ends are included; the low one is the simplest. */
int64_t choose(int64_t low, int64_t high);
void seed_choices(uint64_t seed);

/* One step that suits the player's slots, in the words of scenarios.txt. */
void generate_step(const player *state, vf_text *line);

#endif
