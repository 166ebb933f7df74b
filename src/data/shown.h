/* The list of generated values that follows a failed test's report. Hold the lock. */
#ifndef VFAKE_DATA_SHOWN_H
#define VFAKE_DATA_SHOWN_H

#include "scope/scope.h"

/* Where the list has got to. A copy of it lets vf_shown_rewind take back later values. */
typedef struct vf_shown {
    const char *site;
    size_t value_start, value_end; /* These are the last value's offsets in the test's appendix. */
    size_t repeats;
} vf_shown;

bool vf_shown_has_room(void);
void vf_shown_add(vf_shown *shown, const char *site, const char *value);
void vf_shown_rewind(const vf_shown *shown);

#endif
