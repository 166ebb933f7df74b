/* Random steps on a twin of the kernel's file system and the fake.
 *
 * They cannot leave their temporary folder, whatever the fake does. Steps run at the bottom of a
 * well of folders named "w". No step holds that name, so none can move them. Resolving a path
 * climbs only by "..": those in the path, and those in the targets of the 40 symlinks that Linux
 * follows at most. Together they are fewer than the well is deep. stays_in_the_well checks each
 * step before the kernel sees it. */
#ifndef VFAKE_TESTS_FS_COMPARE_H
#define VFAKE_TESTS_FS_COMPARE_H

#include "step.h"

enum { ROUND_STEPS = 400 };

typedef struct {
    void (*tamper)(vf_fs fake); /* If it is set, it gets each new fake. */
    bool never_climbs;          /* Steps that hold ".." are left out, so the well is shallow. */
    const char *top_path, *well;
    vf_factory *factory;
    player player;
    vf_text line, history, errors_seen;
    size_t steps, failed_steps;
} comparison;

/* The comparison lasts until the test ends. */
comparison *begin_comparison(bool never_climbs);

/* Takes that many steps from empty folders. A difference ends the test, and lists the steps. */
void compare_round(comparison *self, int64_t steps);

bool stays_in_the_well(char *const *words, size_t count);

#endif
