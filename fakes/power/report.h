/* A running VF_POWER_CUTS loop, and what it adds to the test's report. */
#ifndef VFAKE_FAKES_POWER_REPORT_H
#define VFAKE_FAKES_POWER_REPORT_H

#include <vfake/fakes/power.h>

#include "states.h"

typedef struct cut_loop {
    vf_power_cut cut;
    const char *site;
    vf_fake_fs *source; /* The workload ran on this fake. */
    crash_states states;
    char replay_key[16];
    bool is_running, is_replay;
    bool had_failed; /* The test has failed for a reason that is not a state's fault. */
} cut_loop;

/* Sets the replay key, which tells this loop from the test's others. Hold the lock. */
void vf_cut_loop_name(cut_loop *loop);

/* Tells the story of the current state, and shows its files. Hold no lock. */
void vf_cut_loop_explain(cut_loop *loop);

/* A test gets one remark on how many states all its loops checked. Open the tally before a loop,
 * and add the loop to it when it ends. */
void vf_cut_tally_open(void);
void vf_cut_loop_tally(const cut_loop *loop);

#endif
