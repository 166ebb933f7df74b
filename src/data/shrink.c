#include "data/shrink.h"

#include <string.h>

enum { NEARBY = 8, SHORT_CASE = 100 };

typedef struct {
    vf_choices *best, candidate;
    const vf_tape *tape;
    vf_try_case try_case;
    void *context;
    bool stopped, improved;
    vf_table tried; /* of `attempt` */
    size_t drawn;   /* how many choices the latest candidate led to */
} shrinker;

typedef struct {
    vf_entry entry;
    size_t drawn;
} attempt;

/* A run of choices that stand for some items of a list. */
typedef struct {
    size_t size_at; /* the choice that counts the list's items, or NO_SIZE */
    size_t stride;  /* choices to an item; 0 for up to the next choice of the same origin */
} list;

#define NO_SIZE SIZE_MAX

void vf_choices_set(vf_choices *choices, const vf_choice *items, size_t count) {
    choices->count = 0;
    VF_RESERVE(*choices, count + 1); /* an empty playback is still one */
    if (count > 0 && choices->items) memcpy(choices->items, items, count * sizeof *items);
    choices->count = count;
}

static vf_choice *edit(shrinker *self) {
    vf_choices_set(&self->candidate, self->best->items, self->best->count);
    return self->candidate.items;
}

static uint64_t value_at(const shrinker *self, size_t at) {
    return at < self->best->count ? self->best->items[at].value : 0;
}

static bool is_simpler(const vf_tape *tape, const vf_choices *best) {
    if (tape->count != best->count) return tape->count < best->count;
    for (size_t i = 0; i < best->count; i++)
        if (tape->choices[i].value != best->items[i].value)
            return tape->choices[i].value < best->items[i].value;
    return false;
}

/* Zeroes at the end make no difference to a playback. */
static size_t hash_of(const vf_choices *choices) {
    uint64_t hash = 0;
    for (size_t i = 0; i < choices->count; i++)
        if (choices->items[i].value)
            hash += vf_hash_number(vf_hash_number(choices->items[i].value) + i);
    return (size_t)hash;
}

static bool try_edit(shrinker *self) {
    const size_t hash = hash_of(&self->candidate);
    const attempt *known = (const attempt *)vf_table_find(&self->tried, hash, NULL);
    self->drawn = known ? known->drawn : SIZE_MAX;
    if (known || self->stopped) return false;

    const vf_trial trial = self->try_case(&self->candidate, self->context);
    self->stopped = trial == VF_TRIAL_NOT_RUN;
    if (self->stopped) return false;
    attempt *added = vf_heap_allocate(sizeof *added);
    added->drawn = self->drawn = self->tape->count;
    vf_table_add(&self->tried, &added->entry, hash);

    if (trial != VF_TRIAL_FAILED || !is_simpler(self->tape, self->best)) return false;
    vf_choices_set(self->best, self->tape->choices, self->tape->count);
    self->improved = true;
    return true;
}

static bool goes_on(const shrinker *self, size_t at) {
    return at < self->best->count && !self->stopped;
}

/* Tries to take 1, 2, 4... of something at once while that works, and starts again from 1. */
static void gallop(shrinker *self, size_t at, const list *of,
                   bool (*try_some)(shrinker *, size_t, size_t, const list *)) {
    for (size_t some = 1; goes_on(self, at);) {
        if (try_some(self, at, some, of))
            some *= 2;
        else if (some == 1)
            return;
        else
            some /= some > 2 ? 4 : 2;
    }
}

/* ---- Fewer choices ---- */

static size_t end_of_items(const shrinker *self, size_t at, size_t items, size_t stride) {
    if (stride) return at + items * stride;
    size_t end = at + 1;
    for (; end < self->best->count; end++)
        if (self->best->items[end].origin == self->best->items[at].origin && --items == 0)
            return end;
    return SIZE_MAX;
}

static bool try_deleting(shrinker *self, size_t at, size_t items, const list *of) {
    const size_t end = end_of_items(self, at, items, of->stride), count = self->best->count;
    if (end > count || (of->size_at != NO_SIZE && value_at(self, of->size_at) < items))
        return false;
    vf_choice *choices = edit(self);
    if (of->size_at != NO_SIZE) choices[of->size_at].value -= items;
    memmove(choices + at, choices + end, (count - end) * sizeof *choices);
    self->candidate.count -= end - at;
    return try_edit(self);
}

static void delete_items(shrinker *self, list of) {
    for (size_t at = of.size_at + 1; goes_on(self, at); at++) gallop(self, at, &of, try_deleting);
}

/* A choice counts a list if the test draws less once it is lowered. */
static void shorten_lists(shrinker *self, size_t among_first, size_t most_strides) {
    for (size_t at = 0; at < among_first && goes_on(self, at); at++) {
        const size_t count = self->best->count;
        if (value_at(self, at) == 0 || value_at(self, at) >= count - at) continue;
        edit(self)[at].value--;
        try_edit(self);
        if (self->drawn >= count) continue;
        const size_t stride = count - self->drawn;
        if (most_strides == 0) {
            delete_items(self, (list){at, stride});
            delete_items(self, (list){at, 0});
        }
        for (size_t other = 1; other <= most_strides; other++)
            delete_items(self, (list){at, other});
    }
}

static bool recurs(const shrinker *self, size_t at) {
    return end_of_items(self, at, 1, 0) != SIZE_MAX;
}

/* The first choice that recurs most likely begins a round of the test's main loop. */
static void delete_rounds(shrinker *self) {
    size_t at = 0, unshortened = 0;
    while (at < NEARBY && goes_on(self, at) && !recurs(self, at)) at++;
    while (goes_on(self, at)) {
        const size_t count = self->best->count;
        gallop(self, at, &(list){NO_SIZE, 0}, try_deleting);
        if (self->drawn == count && ++unshortened == NEARBY) return; /* a loop of fixed length */
        if (goes_on(self, at)) at = end_of_items(self, at, 1, 0);
    }
}

/* ---- Lower choices ---- */

static bool try_zeroing(shrinker *self, size_t at, size_t some, const list *unused) {
    (void)unused;
    vf_choice *choices = edit(self);
    bool changed = false;
    for (; some > 0 && at < self->best->count; at++) {
        if (choices[at].value == 0) continue;
        choices[at].value = 0;
        changed = true;
        some--;
    }
    return changed && try_edit(self);
}

typedef enum { ALONE, WITH_EQUALS, WITH_OTHER, INTO_OTHER } lowering;

static bool try_lowering(shrinker *self, size_t at, uint64_t amount, lowering how, size_t other) {
    const uint64_t value = value_at(self, at);
    if (amount > value || other >= self->best->count ||
        (how == WITH_OTHER && amount > value_at(self, other)))
        return false;
    vf_choice *choices = edit(self);
    choices[at].value -= amount;
    if (how == WITH_OTHER) choices[other].value -= amount;
    if (how == INTO_OTHER)
        choices[other].value +=
            amount < UINT64_MAX - choices[other].value ? amount : UINT64_MAX - choices[other].value;
    for (size_t i = at + 1; how == WITH_EQUALS && i < self->best->count; i++)
        if (choices[i].value == value) choices[i].value -= amount;
    return try_edit(self);
}

/* One step shows whether it can go down at all. Then as many as it can, found by halves. */
static bool lower_in_steps(shrinker *self, size_t at, uint64_t step, lowering how, size_t other) {
    if (!try_lowering(self, at, step, how, other)) return false;
    for (uint64_t steps = value_at(self, at) / step; steps > 0 && !self->stopped;)
        if (!try_lowering(self, at, steps * step, how, other)) steps /= 2;
    return true;
}

/* For a test that fails on scattered values, where a step of 1 leads nowhere. */
static void lower_by_leaps(shrinker *self, size_t at) {
    for (uint64_t target = 1; target <= 2 * NEARBY && target < value_at(self, at); target++)
        try_lowering(self, at, value_at(self, at) - target, ALONE, at);
    for (uint64_t step = 2; step <= 2 * NEARBY; step++) lower_in_steps(self, at, step, ALONE, at);
    while (value_at(self, at) > 1 && try_lowering(self, at, value_at(self, at) / 2, ALONE, at))
        continue;
}

static bool has_later_equal(const shrinker *self, size_t at) {
    for (size_t i = at + 1; i < self->best->count; i++)
        if (value_at(self, i) == value_at(self, at)) return true;
    return false;
}

static void swap_if_lower(shrinker *self, size_t at, size_t other) {
    if (value_at(self, other) >= value_at(self, at) || other >= self->best->count) return;
    vf_choice *choices = edit(self);
    choices[at].value = value_at(self, other);
    choices[other].value = value_at(self, at);
    try_edit(self);
}

static void lower_in_pairs(shrinker *self, size_t at) {
    if (value_at(self, at) && has_later_equal(self, at))
        lower_in_steps(self, at, 1, WITH_EQUALS, at);
    const bool is_short = self->best->count <= SHORT_CASE;
    for (size_t other = at + 1; other <= at + NEARBY && goes_on(self, other) && value_at(self, at);
         other++) {
        if (!is_short && self->best->items[other].origin != self->best->items[at].origin) continue;
        if (!try_lowering(self, at, value_at(self, at), INTO_OTHER, other))
            lower_in_steps(self, at, 1, INTO_OTHER, other);
        if (!is_short) return;
        lower_in_steps(self, at, 1, WITH_OTHER, other);
        swap_if_lower(self, at, other);
    }
}

/* ---- From the cheapest edits to the dearest ---- */

static void shrink_main_loop(shrinker *self) {
    shorten_lists(self, NEARBY, 0);
    delete_rounds(self);
}

static void shrink_other_lists(shrinker *self) {
    shorten_lists(self, SIZE_MAX, 0);
    for (size_t at = 0; goes_on(self, at); at++)
        if (value_at(self, at)) gallop(self, at, NULL, try_zeroing);
    delete_items(self, (list){NO_SIZE, 0});
}

static void shrink_values(shrinker *self) {
    for (size_t at = 0; goes_on(self, at); at++) lower_in_steps(self, at, 1, ALONE, at);
}

static void shrink_pairs(shrinker *self) {
    for (size_t at = 0; goes_on(self, at); at++) lower_in_pairs(self, at);
}

static void shrink_thoroughly(shrinker *self) {
    if (self->best->count > SHORT_CASE) return;
    shorten_lists(self, SIZE_MAX, NEARBY);
    for (size_t stride = 1; stride <= NEARBY; stride++) delete_items(self, (list){NO_SIZE, stride});
    for (size_t at = 0; goes_on(self, at); at++) lower_by_leaps(self, at);
}

void vf_shrink(vf_choices *best, const vf_tape *tape, vf_try_case try_case, void *context) {
    static void (*const passes[])(shrinker *) = {shrink_main_loop, shrink_other_lists, shrink_pairs,
                                                 shrink_values, shrink_thoroughly};
    shrinker self = {.best = best, .tape = tape, .try_case = try_case, .context = context};
    for (size_t pass = 0; pass < sizeof passes / sizeof *passes && !self.stopped;) {
        self.improved = false;
        passes[pass](&self);
        pass = self.improved ? 0 : pass + 1;
    }
    vf_heap_free(self.candidate.items);
    vf_table_free(&self.tried);
}
