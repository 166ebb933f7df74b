/* The shrinker's passes that lower choices, alone or in pairs. */
#include "data/shrinker.h"

typedef enum { ALONE, WITH_EQUALS, WITH_OTHER, INTO_OTHER } lowering;

static bool try_lowering(vf_shrinker *self, size_t at, uint64_t amount, lowering how,
                         size_t other) {
    const uint64_t value = vf_best_at(self, at);
    if (amount > value || other >= self->best->count ||
        (how == WITH_OTHER && amount > vf_best_at(self, other)))
        return false;
    vf_choice *choices = vf_shrink_edit(self);
    choices[at].value -= amount;
    if (how == WITH_OTHER) choices[other].value -= amount;
    if (how == INTO_OTHER)
        choices[other].value +=
            amount < UINT64_MAX - choices[other].value ? amount : UINT64_MAX - choices[other].value;
    for (size_t i = at + 1; how == WITH_EQUALS && i < self->best->count; i++)
        if (choices[i].value == value) choices[i].value -= amount;
    return vf_shrink_try(self);
}

/* One step shows whether the choice can go down at all. Halving then finds how many it can take. */
static bool lower_in_steps(vf_shrinker *self, size_t at, uint64_t step, lowering how,
                           size_t other) {
    if (!try_lowering(self, at, step, how, other)) return false;
    for (uint64_t steps = vf_best_at(self, at) / step; steps > 0 && !self->stopped;)
        if (!try_lowering(self, at, steps * step, how, other)) steps /= 2;
    return true;
}

/* This is for a test that fails on scattered values, where a step of 1 leads nowhere. */
static void lower_by_leaps(vf_shrinker *self, size_t at) {
    for (uint64_t target = 1; target <= 2 * VF_NEARBY && target < vf_best_at(self, at); target++)
        try_lowering(self, at, vf_best_at(self, at) - target, ALONE, at);
    for (uint64_t step = 2; step <= 2 * VF_NEARBY; step++)
        lower_in_steps(self, at, step, ALONE, at);
    while (vf_best_at(self, at) > 1 && try_lowering(self, at, vf_best_at(self, at) / 2, ALONE, at))
        continue;
}

static bool has_later_equal(const vf_shrinker *self, size_t at) {
    for (size_t i = at + 1; i < self->best->count; i++)
        if (vf_best_at(self, i) == vf_best_at(self, at)) return true;
    return false;
}

static void swap_if_lower(vf_shrinker *self, size_t at, size_t other) {
    if (vf_best_at(self, other) >= vf_best_at(self, at) || other >= self->best->count) return;
    vf_choice *choices = vf_shrink_edit(self);
    choices[at].value = vf_best_at(self, other);
    choices[other].value = vf_best_at(self, at);
    vf_shrink_try(self);
}

static void lower_in_pairs(vf_shrinker *self, size_t at) {
    if (vf_best_at(self, at) && has_later_equal(self, at))
        lower_in_steps(self, at, 1, WITH_EQUALS, at);
    const bool is_short = self->best->count <= VF_SHORT_CASE;
    for (size_t other = at + 1;
         other <= at + VF_NEARBY && vf_shrink_goes_on(self, other) && vf_best_at(self, at);
         other++) {
        if (!is_short && self->best->items[other].origin != self->best->items[at].origin) continue;
        if (!try_lowering(self, at, vf_best_at(self, at), INTO_OTHER, other))
            lower_in_steps(self, at, 1, INTO_OTHER, other);
        if (!is_short) return;
        lower_in_steps(self, at, 1, WITH_OTHER, other);
        swap_if_lower(self, at, other);
    }
}

void vf_shrink_pairs(vf_shrinker *self) {
    for (size_t at = 0; vf_shrink_goes_on(self, at); at++) lower_in_pairs(self, at);
}

void vf_shrink_values(vf_shrinker *self) {
    for (size_t at = 0; vf_shrink_goes_on(self, at); at++) lower_in_steps(self, at, 1, ALONE, at);
}

void vf_shrink_by_leaps(vf_shrinker *self) {
    if (self->best->count > VF_SHORT_CASE) return;
    for (size_t at = 0; vf_shrink_goes_on(self, at); at++) lower_by_leaps(self, at);
}
