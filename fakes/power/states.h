/* The distinct crash states of a journal, one after another. Hold the lock. */
#ifndef VFAKE_FAKES_POWER_STATES_H
#define VFAKE_FAKES_POWER_STATES_H

#include "../fs/volume.h"
#include "stretch.h"

/* stretch.number and `attempt` name a state, for a replay. */
typedef struct crash_states {
    VF_ARRAY(const fs_step *) steps;
    power_disk disk;
    power_stretch stretch;
    size_t share;
    uint64_t seed;
    bool took_sample;
    vf_table seen; /* It holds the fingerprints since the latest acknowledgement. */

    /* These describe the current stretch. */
    bool is_sampled;
    size_t attempt, found;
} crash_states;

/* With `end_acknowledges`, the journal is read as if an acknowledgement followed it. */
void vf_crash_states_begin(crash_states *states, const fs_journal *journal, bool end_acknowledges,
                           size_t limit, size_t sector);
void vf_crash_states_end(crash_states *states);

/* Each gives a new tree, or NULL if there is no such state. Free it before the next call. */
fs_tree *vf_crash_states_next(crash_states *states);
fs_tree *vf_crash_states_seek(crash_states *states, size_t stretch, size_t attempt);
fs_tree *vf_crash_states_again(const crash_states *states);

#endif
