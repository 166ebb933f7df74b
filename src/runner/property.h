/* What the runner shares with the process that carries out a property's runs. */
#ifndef VFAKE_RUNNER_PROPERTY_H
#define VFAKE_RUNNER_PROPERTY_H

#include "data/data.h"
#include "runner/run.h"

typedef struct vf_property_record {
    uint64_t wanted, passed, discarded;
    bool any_asserted, failed_in_a_run, sections_differ;
    vf_sections sections; /* These are from the run that met the most. */
    vf_choice_log choice_log;
    vf_choice playback[VF_DETAIL_HAS_OS ? VF_MOST_CHOICES : 1]; /* A child reads its case here. */
} vf_property_record;

/* A property may discard 19 runs for each that it wants, which is 95%. */
static inline bool vf_property_discards_too_many(const vf_property_record *tally) {
    return tally->discarded > 19 * (tally->wanted + 1);
}

#endif
