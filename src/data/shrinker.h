/* What the shrinker's passes share. A pass edits the best case so far, and tries the result. */
#ifndef VFAKE_DATA_SHRINKER_H
#define VFAKE_DATA_SHRINKER_H

#include "data/shrink.h"

/* Passes pair a choice with this many neighbours. Only a short case gets the dearest passes. */
enum { VF_NEARBY = 8, VF_SHORT_CASE = 100 };

typedef struct vf_shrinker {
    vf_choices *best, candidate;
    const vf_tape *tape;
    vf_try_case try_case;
    void *context;
    bool stopped, improved;
    vf_table tried;
    size_t drawn; /* The latest candidate led to this many choices. */
} vf_shrinker;

static inline uint64_t vf_best_at(const vf_shrinker *self, size_t at) {
    return at < self->best->count ? self->best->items[at].value : 0;
}

static inline bool vf_shrink_goes_on(const vf_shrinker *self, size_t at) {
    return at < self->best->count && !self->stopped;
}

/* Makes the candidate a copy of the best case, and returns its choices. */
vf_choice *vf_shrink_edit(vf_shrinker *self);

/* Runs the candidate. Returns true if it fails and is simpler, and so is now the best case. */
bool vf_shrink_try(vf_shrinker *self);

/* ---- shrink_lists.c: passes that take choices away ---- */

void vf_shrink_main_loop(vf_shrinker *self);
void vf_shrink_other_lists(vf_shrinker *self);
void vf_shrink_lists_thoroughly(vf_shrinker *self);

/* ---- shrink_values.c: passes that lower choices ---- */

void vf_shrink_pairs(vf_shrinker *self);
void vf_shrink_values(vf_shrinker *self);
void vf_shrink_by_leaps(vf_shrinker *self);

#endif
