#include "states.h"

#include <vfake/check/scope.h>

/* Draws repeat, and a stretch may have fewer distinct states than its share. */
enum { DRAWS_FOR_EACH_STATE = 8 };

typedef struct {
    vf_entry entry;
    uint64_t fingerprint;
} seen_state;

static void forget_seen_states(vf_table *seen) {
    vf_table_free(seen);
    *seen = (vf_table){0};
}

static bool is_new_state(vf_table *seen, uint64_t fingerprint) {
    for (vf_entry *entry = NULL; (entry = vf_table_find(seen, (size_t)fingerprint, entry));)
        if (((seen_state *)entry)->fingerprint == fingerprint) return false;
    seen_state *state = vf_heap_allocate(sizeof *state);
    state->fingerprint = fingerprint;
    vf_table_add(seen, &state->entry, (size_t)fingerprint);
    return true;
}

void vf_crash_states_begin(crash_states *states, const fs_journal *journal, bool end_acknowledges,
                           size_t limit, size_t sector) {
    *states = (crash_states){.disk.tree = vf_tree_new(journal->start)};
    for (size_t i = 0; i < journal->steps.count; i++)
        VF_PUSH(states->steps, journal->steps.items[i]);
    if (end_acknowledges) VF_PUSH(states->steps, &vf_workload_end);
    states->stretch =
        (power_stretch){.steps = states->steps.items,
                        .step_count = states->steps.count,
                        .sector = sector < PTRDIFF_MAX ? (int64_t)sector : PTRDIFF_MAX,
                        .disk = &states->disk};
    states->share = vf_stretch_share(&states->stretch, limit);
}

void vf_crash_states_end(crash_states *states) {
    forget_seen_states(&states->seen);
    vf_stretch_free(&states->stretch);
    vf_tree_free(states->disk.tree);
    vf_heap_free(states->steps.items);
}

static bool enter_next_stretch(crash_states *states) {
    const size_t acknowledged = states->stretch.acknowledged;
    if (!vf_stretch_next(&states->stretch)) return false;
    if (states->stretch.acknowledged != acknowledged) forget_seen_states(&states->seen);
    size_t count = 0;
    states->is_sampled = vf_stretch_exceeds(&states->stretch, states->share, &count);
    if (states->is_sampled && !states->took_sample) states->seed = vf_test_seed();
    states->took_sample |= states->is_sampled;
    states->attempt = states->found = 0;
    return true;
}

static bool make_next_attempt(crash_states *states) {
    const size_t attempt = ++states->attempt;
    if (!states->is_sampled) return vf_stretch_next_choice(&states->stretch);
    if (states->found == states->share || attempt / DRAWS_FOR_EACH_STATE >= states->share)
        return false;
    vf_stretch_draw(&states->stretch, states->seed, attempt, states->share);
    return true;
}

fs_tree *vf_crash_states_next(crash_states *states) {
    while ((states->stretch.number > 0 && make_next_attempt(states)) ||
           enter_next_stretch(states)) {
        uint64_t fingerprint = 0;
        fs_tree *tree = vf_disk_state(&states->disk, &states->stretch, &fingerprint);
        if (is_new_state(&states->seen, fingerprint)) {
            states->found++;
            return tree;
        }
        vf_tree_free(tree);
    }
    return NULL;
}

fs_tree *vf_crash_states_seek(crash_states *states, size_t stretch, size_t attempt) {
    do {
        if (stretch == 0 || !enter_next_stretch(states)) return NULL;
    } while (states->stretch.number < stretch);
    while (states->attempt < attempt)
        if (!make_next_attempt(states)) return NULL;
    return vf_crash_states_again(states);
}

fs_tree *vf_crash_states_again(const crash_states *states) {
    uint64_t fingerprint = 0;
    return vf_disk_state(&states->disk, &states->stretch, &fingerprint);
}
