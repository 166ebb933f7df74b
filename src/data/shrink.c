#include "data/shrinker.h"

#include <string.h>

typedef struct {
    vf_entry entry;
    size_t drawn;
} tried_case;

void vf_choices_set(vf_choices *choices, const vf_choice *items, size_t count) {
    choices->count = 0;
    VF_RESERVE(*choices, count + 1); /* An empty playback must not be NULL. */
    if (count > 0 && choices->items) memcpy(choices->items, items, count * sizeof *items);
    choices->count = count;
}

vf_choice *vf_shrink_edit(vf_shrinker *self) {
    vf_choices_set(&self->candidate, self->best->items, self->best->count);
    return self->candidate.items;
}

static bool is_simpler(const vf_tape *tape, const vf_choices *best) {
    if (tape->count != best->count) return tape->count < best->count;
    for (size_t i = 0; i < best->count; i++)
        if (tape->choices[i].value != best->items[i].value)
            return tape->choices[i].value < best->items[i].value;
    return false;
}

/* Zeroes at the end make no difference to a playback. */
static size_t hash_of_choices(const vf_choices *choices) {
    uint64_t hash = 0;
    for (size_t i = 0; i < choices->count; i++)
        if (choices->items[i].value)
            hash += vf_hash_number(vf_hash_number(choices->items[i].value) + i);
    return (size_t)hash;
}

bool vf_shrink_try(vf_shrinker *self) {
    const size_t hash = hash_of_choices(&self->candidate);
    const tried_case *known = (const tried_case *)vf_table_find(&self->tried, hash, NULL);
    self->drawn = known ? known->drawn : SIZE_MAX;
    if (known || self->stopped) return false;

    const vf_trial trial = self->try_case(&self->candidate, self->context);
    self->stopped = trial == VF_TRIAL_NOT_RUN;
    if (self->stopped) return false;
    tried_case *added = vf_heap_allocate(sizeof *added);
    added->drawn = self->drawn = self->tape->count;
    vf_table_add(&self->tried, &added->entry, hash);

    if (trial != VF_TRIAL_FAILED || !is_simpler(self->tape, self->best)) return false;
    vf_choices_set(self->best, self->tape->choices, self->tape->count);
    self->improved = true;
    return true;
}

void vf_shrink(vf_choices *best, const vf_tape *tape, vf_try_case try_case, void *context) {
    /* The passes go from the cheapest edits to the dearest. Any success starts them again. */
    static void (*const passes[])(vf_shrinker *) = {
        vf_shrink_main_loop, vf_shrink_other_lists,      vf_shrink_pairs,
        vf_shrink_values,    vf_shrink_lists_thoroughly, vf_shrink_by_leaps};
    vf_shrinker self = {.best = best, .tape = tape, .try_case = try_case, .context = context};
    for (size_t pass = 0; pass < sizeof passes / sizeof *passes && !self.stopped;) {
        self.improved = false;
        passes[pass](&self);
        pass = self.improved ? 0 : pass + 1;
    }
    vf_heap_free(self.candidate.items);
    vf_table_free(&self.tried);
}
