/* Shrinking a failing case. Each pass edits the choices of the best case so far, runs the test on
 * them, and keeps the edit if the test still fails. */
#include <string.h>

#include "data/data.h"

/* The passes pair a choice with NEARBY neighbours. Only a case of at most SHORT_CASE choices gets
 * the passes that need the most runs. */
enum { NEARBY = 8, SHORT_CASE = 100 };

typedef struct {
    vf_choices *best, candidate;
    const vf_choice_log *choice_log;
    vf_try_case try_case;
    void *context;
    bool stopped, improved;
    vf_table tried;
    size_t drawn; /* The test made this many choices for the latest candidate. */
} shrinker;

static uint64_t best_at(const shrinker *self, size_t at) {
    return at < self->best->count ? self->best->items[at].value : 0;
}

static bool goes_on(const shrinker *self, size_t at) {
    return at < self->best->count && !self->stopped;
}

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

/* Makes the candidate a copy of the best case, and returns its choices. */
static vf_choice *edit_best(shrinker *self) {
    vf_choices_set(&self->candidate, self->best->items, self->best->count);
    return self->candidate.items;
}

static bool is_simpler(const vf_choice_log *choice_log, const vf_choices *best) {
    if (choice_log->count != best->count) return choice_log->count < best->count;
    for (size_t i = 0; i < best->count; i++)
        if (choice_log->choices[i].value != best->items[i].value)
            return choice_log->choices[i].value < best->items[i].value;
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

/* Runs the candidate. Returns true if it fails and is simpler, and so is now the best case. */
static bool try_candidate(shrinker *self) {
    const size_t hash = hash_of_choices(&self->candidate);
    const tried_case *known = (const tried_case *)vf_table_find(&self->tried, hash, NULL);
    self->drawn = known ? known->drawn : SIZE_MAX;
    if (known || self->stopped) return false;

    const vf_trial trial = self->try_case(&self->candidate, self->context);
    self->stopped = trial == VF_TRIAL_NOT_RUN;
    if (self->stopped) return false;
    tried_case *added = vf_heap_allocate(sizeof *added);
    added->drawn = self->drawn = self->choice_log->count;
    vf_table_add(&self->tried, &added->entry, hash);

    if (trial != VF_TRIAL_FAILED || !is_simpler(self->choice_log, self->best)) return false;
    vf_choices_set(self->best, self->choice_log->choices, self->choice_log->count);
    self->improved = true;
    return true;
}

/* ---- Passes that lower choices, alone or in pairs ---- */

typedef enum { ALONE, WITH_EQUALS, WITH_OTHER, INTO_OTHER } lowering;

static bool try_lowering(shrinker *self, size_t at, uint64_t amount, lowering how, size_t other) {
    const uint64_t value = best_at(self, at);
    if (amount > value || other >= self->best->count ||
        (how == WITH_OTHER && amount > best_at(self, other)))
        return false;
    vf_choice *choices = edit_best(self);
    choices[at].value -= amount;
    if (how == WITH_OTHER) choices[other].value -= amount;
    if (how == INTO_OTHER)
        choices[other].value +=
            amount < UINT64_MAX - choices[other].value ? amount : UINT64_MAX - choices[other].value;
    for (size_t i = at + 1; how == WITH_EQUALS && i < self->best->count; i++)
        if (choices[i].value == value) choices[i].value -= amount;
    return try_candidate(self);
}

/* One step shows whether the choice can go down at all. Halving then finds how far. */
static bool lower_in_steps(shrinker *self, size_t at, uint64_t step, lowering how, size_t other) {
    if (!try_lowering(self, at, step, how, other)) return false;
    for (uint64_t steps = best_at(self, at) / step; steps > 0 && !self->stopped;)
        if (!try_lowering(self, at, steps * step, how, other)) steps /= 2;
    return true;
}

/* A test may fail only on scattered values, which steps of 1 never reach. */
static void lower_by_leaps(shrinker *self, size_t at) {
    for (uint64_t target = 1; target <= 2 * NEARBY && target < best_at(self, at); target++)
        try_lowering(self, at, best_at(self, at) - target, ALONE, at);
    for (uint64_t step = 2; step <= 2 * NEARBY; step++) lower_in_steps(self, at, step, ALONE, at);
    while (best_at(self, at) > 1 && try_lowering(self, at, best_at(self, at) / 2, ALONE, at))
        continue;
}

static bool has_later_equal(const shrinker *self, size_t at) {
    for (size_t i = at + 1; i < self->best->count; i++)
        if (best_at(self, i) == best_at(self, at)) return true;
    return false;
}

static void swap_if_lower(shrinker *self, size_t at, size_t other) {
    if (best_at(self, other) >= best_at(self, at) || other >= self->best->count) return;
    vf_choice *choices = edit_best(self);
    choices[at].value = best_at(self, other);
    choices[other].value = best_at(self, at);
    try_candidate(self);
}

/* Moves a choice's value into a later choice, and on from there in doubling strides while that
 * works. Returns whether it moved at all. */
static bool move_later(shrinker *self, size_t at, size_t stride) {
    size_t from = at;
    for (; try_lowering(self, from, best_at(self, from), INTO_OTHER, from + stride); stride *= 2)
        from += stride;
    return from > at;
}

static void lower_in_pairs(shrinker *self, size_t at) {
    if (best_at(self, at) && has_later_equal(self, at))
        lower_in_steps(self, at, 1, WITH_EQUALS, at);
    const bool is_short = self->best->count <= SHORT_CASE;
    for (size_t other = at + 1; other <= at + NEARBY && goes_on(self, other) && best_at(self, at);
         other++) {
        if (!is_short && self->best->items[other].origin != self->best->items[at].origin) continue;
        if (!move_later(self, at, other - at)) lower_in_steps(self, at, 1, INTO_OTHER, other);
        if (!is_short) return;
        lower_in_steps(self, at, 1, WITH_OTHER, other);
        swap_if_lower(self, at, other);
    }
}

static void shrink_pairs(shrinker *self) {
    for (size_t at = 0; goes_on(self, at); at++) lower_in_pairs(self, at);
}

static void shrink_values(shrinker *self) {
    for (size_t at = 0; goes_on(self, at); at++) lower_in_steps(self, at, 1, ALONE, at);
}

static void shrink_by_leaps(shrinker *self) {
    if (self->best->count > SHORT_CASE) return;
    for (size_t at = 0; goes_on(self, at); at++) lower_by_leaps(self, at);
}

/* ---- Passes that delete choices, or set many to 0 ---- */

/* How a run of choices stands for the items of a list. */
typedef struct {
    size_t size_at; /* This choice counts the items. It is NO_SIZE if none does. */
    size_t stride;  /* An item has this many choices. With 0, it lasts until its origin recurs. */
} choice_list;

#define NO_SIZE SIZE_MAX

/* Applies an edit to 1, 2, 4... items at once while that works, and to fewer when it doesn't. It
 * ends when the edit fails for one item. */
static void gallop(shrinker *self, size_t at, const choice_list *of,
                   bool (*try_some)(shrinker *, size_t, size_t, const choice_list *)) {
    for (size_t some = 1; goes_on(self, at);) {
        if (try_some(self, at, some, of))
            some *= 2;
        else if (some == 1)
            return;
        else
            some /= some > 2 ? 4 : 2;
    }
}

static size_t end_of_items(const shrinker *self, size_t at, size_t items, size_t stride) {
    if (stride) return at + items * stride;
    size_t end = at + 1;
    for (; end < self->best->count; end++)
        if (self->best->items[end].origin == self->best->items[at].origin && --items == 0)
            return end;
    return SIZE_MAX;
}

static bool try_deleting(shrinker *self, size_t at, size_t items, const choice_list *of) {
    const size_t end = end_of_items(self, at, items, of->stride), count = self->best->count;
    if (end > count || (of->size_at != NO_SIZE && best_at(self, of->size_at) < items)) return false;
    vf_choice *choices = edit_best(self);
    if (of->size_at != NO_SIZE) choices[of->size_at].value -= items;
    memmove(choices + at, choices + end, (count - end) * sizeof *choices);
    self->candidate.count -= end - at;
    return try_candidate(self);
}

/* In a row of equal items, deleting one gives the same candidate as deleting the one before it.
 * Seeing that here saves copying and hashing the whole case for each item. */
static bool repeats_earlier_item(const shrinker *self, size_t at, const choice_list *of) {
    const size_t end = end_of_items(self, at, 1, of->stride), first = of->size_at + 1;
    for (size_t back = 1; back <= NEARBY && back <= at - first && end <= self->best->count;
         back++) {
        if (best_at(self, at - back) != best_at(self, end - back)) return false;
        if (end_of_items(self, at - back, 1, of->stride) == end - back) return true;
    }
    return false;
}

/* Gives up once `patience` choices in a row could not be deleted. */
static void delete_items(shrinker *self, choice_list of, size_t patience) {
    for (size_t at = of.size_at + 1, kept = 0; goes_on(self, at) && kept < patience; at++) {
        const size_t count = self->best->count;
        if (!repeats_earlier_item(self, at, &of)) gallop(self, at, &of, try_deleting);
        kept = self->best->count < count ? 0 : kept + 1;
    }
}

/* A choice is taken for a list's length if lowering it makes the test draw less. */
static void shorten_lists(shrinker *self, size_t among_first, size_t most_strides,
                          size_t patience) {
    for (size_t at = 0; at < among_first && goes_on(self, at); at++) {
        const size_t count = self->best->count;
        if (best_at(self, at) == 0 || best_at(self, at) >= count - at) continue;
        edit_best(self)[at].value--;
        const bool is_lower = try_candidate(self);
        if (self->drawn >= count) {
            /* Without this, each restart of the passes would lower the choice by only 1. */
            if (is_lower) lower_in_steps(self, at, 1, ALONE, at);
            continue;
        }
        const size_t stride = count - self->drawn;
        if (most_strides == 0) {
            delete_items(self, (choice_list){at, stride}, patience);
            delete_items(self, (choice_list){at, 0}, patience);
        }
        for (size_t other = 1; other <= most_strides; other++)
            delete_items(self, (choice_list){at, other}, patience);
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
        gallop(self, at, &(choice_list){NO_SIZE, 0}, try_deleting);
        if (self->drawn == count && ++unshortened == NEARBY)
            return; /* The loop has a fixed length. */
        if (goes_on(self, at)) at = end_of_items(self, at, 1, 0);
    }
}

static bool try_zeroing(shrinker *self, size_t at, size_t some, const choice_list *unused) {
    (void)unused;
    vf_choice *choices = edit_best(self);
    bool changed = false;
    for (; some > 0 && at < self->best->count; at++) {
        if (choices[at].value == 0) continue;
        choices[at].value = 0;
        changed = true;
        some--;
    }
    return changed && try_candidate(self);
}

/* A long list that can't be shortened would cost a run for each item. So this pass soon gives it
 * up, and the next pass tries again once most of its items are 0. */
static void shrink_main_loop(shrinker *self) {
    shorten_lists(self, NEARBY, 0, self->best->count > SHORT_CASE ? 4 * NEARBY : SIZE_MAX);
    delete_rounds(self);
}

static void shrink_other_lists(shrinker *self) {
    for (size_t at = 0; goes_on(self, at); at++)
        if (best_at(self, at)) gallop(self, at, NULL, try_zeroing);
    shorten_lists(self, SIZE_MAX, 0, SIZE_MAX);
    delete_items(self, (choice_list){NO_SIZE, 0}, SIZE_MAX);
}

static void shrink_lists_thoroughly(shrinker *self) {
    if (self->best->count > SHORT_CASE) return;
    shorten_lists(self, SIZE_MAX, NEARBY, SIZE_MAX);
    for (size_t stride = 1; stride <= NEARBY; stride++)
        delete_items(self, (choice_list){NO_SIZE, stride}, SIZE_MAX);
}

/* ---- The order of the passes ---- */

void vf_shrink(vf_choices *best, const vf_choice_log *choice_log, vf_try_case try_case,
               void *context) {
    /* The passes that need the fewest runs come first. Any success starts the list again. */
    static void (*const passes[])(shrinker *) = {
        shrink_main_loop, shrink_other_lists,      shrink_pairs,
        shrink_values,    shrink_lists_thoroughly, shrink_by_leaps};
    shrinker self = {
        .best = best, .choice_log = choice_log, .try_case = try_case, .context = context};
    for (size_t pass = 0; pass < sizeof passes / sizeof *passes && !self.stopped;) {
        self.improved = false;
        passes[pass](&self);
        pass = self.improved ? 0 : pass + 1;
    }
    vf_heap_free(self.candidate.items);
    vf_table_free(&self.tried);
}
