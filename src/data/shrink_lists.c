/* The shrinker's passes that delete choices, or set many to 0. */
#include <string.h>

#include "data/shrinker.h"

/* How a run of choices stands for the items of a list. */
typedef struct {
    size_t size_at; /* This choice counts the items. It is NO_SIZE if none does. */
    size_t
        stride; /* An item has this many choices. With 0, it ends where its origin comes again. */
} choice_list;

#define NO_SIZE SIZE_MAX

/* Tries to take 1, 2, 4... of something at once while that works, and starts again from 1. */
static void gallop(vf_shrinker *self, size_t at, const choice_list *of,
                   bool (*try_some)(vf_shrinker *, size_t, size_t, const choice_list *)) {
    for (size_t some = 1; vf_shrink_goes_on(self, at);) {
        if (try_some(self, at, some, of))
            some *= 2;
        else if (some == 1)
            return;
        else
            some /= some > 2 ? 4 : 2;
    }
}

static size_t end_of_items(const vf_shrinker *self, size_t at, size_t items, size_t stride) {
    if (stride) return at + items * stride;
    size_t end = at + 1;
    for (; end < self->best->count; end++)
        if (self->best->items[end].origin == self->best->items[at].origin && --items == 0)
            return end;
    return SIZE_MAX;
}

static bool try_deleting(vf_shrinker *self, size_t at, size_t items, const choice_list *of) {
    const size_t end = end_of_items(self, at, items, of->stride), count = self->best->count;
    if (end > count || (of->size_at != NO_SIZE && vf_best_at(self, of->size_at) < items))
        return false;
    vf_choice *choices = vf_shrink_edit(self);
    if (of->size_at != NO_SIZE) choices[of->size_at].value -= items;
    memmove(choices + at, choices + end, (count - end) * sizeof *choices);
    self->candidate.count -= end - at;
    return vf_shrink_try(self);
}

static void delete_items(vf_shrinker *self, choice_list of) {
    for (size_t at = of.size_at + 1; vf_shrink_goes_on(self, at); at++)
        gallop(self, at, &of, try_deleting);
}

/* A choice counts a list if the test draws less once it is lowered. */
static void shorten_lists(vf_shrinker *self, size_t among_first, size_t most_strides) {
    for (size_t at = 0; at < among_first && vf_shrink_goes_on(self, at); at++) {
        const size_t count = self->best->count;
        if (vf_best_at(self, at) == 0 || vf_best_at(self, at) >= count - at) continue;
        vf_shrink_edit(self)[at].value--;
        vf_shrink_try(self);
        if (self->drawn >= count) continue;
        const size_t stride = count - self->drawn;
        if (most_strides == 0) {
            delete_items(self, (choice_list){at, stride});
            delete_items(self, (choice_list){at, 0});
        }
        for (size_t other = 1; other <= most_strides; other++)
            delete_items(self, (choice_list){at, other});
    }
}

static bool recurs(const vf_shrinker *self, size_t at) {
    return end_of_items(self, at, 1, 0) != SIZE_MAX;
}

/* The first choice that recurs most likely begins a round of the test's main loop. */
static void delete_rounds(vf_shrinker *self) {
    size_t at = 0, unshortened = 0;
    while (at < VF_NEARBY && vf_shrink_goes_on(self, at) && !recurs(self, at)) at++;
    while (vf_shrink_goes_on(self, at)) {
        const size_t count = self->best->count;
        gallop(self, at, &(choice_list){NO_SIZE, 0}, try_deleting);
        if (self->drawn == count && ++unshortened == VF_NEARBY)
            return; /* The loop has a fixed length. */
        if (vf_shrink_goes_on(self, at)) at = end_of_items(self, at, 1, 0);
    }
}

static bool try_zeroing(vf_shrinker *self, size_t at, size_t some, const choice_list *unused) {
    (void)unused;
    vf_choice *choices = vf_shrink_edit(self);
    bool changed = false;
    for (; some > 0 && at < self->best->count; at++) {
        if (choices[at].value == 0) continue;
        choices[at].value = 0;
        changed = true;
        some--;
    }
    return changed && vf_shrink_try(self);
}

void vf_shrink_main_loop(vf_shrinker *self) {
    shorten_lists(self, VF_NEARBY, 0);
    delete_rounds(self);
}

void vf_shrink_other_lists(vf_shrinker *self) {
    shorten_lists(self, SIZE_MAX, 0);
    for (size_t at = 0; vf_shrink_goes_on(self, at); at++)
        if (vf_best_at(self, at)) gallop(self, at, NULL, try_zeroing);
    delete_items(self, (choice_list){NO_SIZE, 0});
}

void vf_shrink_lists_thoroughly(vf_shrinker *self) {
    if (self->best->count > VF_SHORT_CASE) return;
    shorten_lists(self, SIZE_MAX, VF_NEARBY);
    for (size_t stride = 1; stride <= VF_NEARBY; stride++)
        delete_items(self, (choice_list){NO_SIZE, stride});
}
