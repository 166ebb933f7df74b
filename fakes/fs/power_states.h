/* The distinct crash states of a journal, one after another. Hold the fake's lock. */
#ifndef VFAKE_FAKES_FS_POWER_STATES_H
#define VFAKE_FAKES_FS_POWER_STATES_H

#include "power.h"

/* stretch.number and `attempt` name a state, for a replay. */
typedef struct vf_crash_states {
    vf_disk disk;
    vf_stretch stretch;
    size_t share;
    uint64_t seed;
    bool took_sample;
    vf_table seen; /* fingerprints, since the latest acknowledgement */

    /* In this stretch: */
    bool is_sampled;
    size_t attempt, found;
} vf_crash_states;

void vf_crash_states_begin(vf_crash_states *states, const vf_journal *journal, size_t limit,
                           size_t sector);
void vf_crash_states_end(vf_crash_states *states);

/* Each gives a new tree, or NULL if there is no such state. Free it before the next call. */
vf_tree *vf_crash_states_next(vf_crash_states *states);
vf_tree *vf_crash_states_seek(vf_crash_states *states, size_t stretch, size_t attempt);
vf_tree *vf_crash_states_again(const vf_crash_states *states);

#endif
