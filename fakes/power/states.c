/* The distinct crash states of a journal: all of them in turn, or a sample. */
#include <vfake/check/scope.h>

#include "cuts.h"

/* ---- Choosing pieces within one stretch ---- */

/* A stretch's share is how many states it may have. The first two keep nothing and everything, so a
 * share must be larger than that to try any torn or reordered write. */
enum { SMALLEST_SHARE = 4 };

/* Starting from no piece kept, goes through every choice once. Gives false after the last. It
 * counts in binary, with the last piece as the lowest digit, and skips choices that lack a needed
 * piece. */
static bool make_next_choice(power_stretch *stretch) {
    for (size_t i = stretch->pieces.count; i-- > 0;) {
        power_piece *piece = &stretch->pieces.items[i];
        piece->kept = !piece->kept && vf_piece_is_supported(stretch, piece);
        if (piece->kept) return true;
    }
    return false;
}

static void keep_steps_before(power_stretch *stretch, size_t cut) {
    for (size_t i = 0; i < stretch->pieces.count; i++)
        stretch->pieces.items[i].kept = stretch->pieces.items[i].step_index < cut;
}

/* Says whether the stretch has more than `most` choices, and counts them if not. It leaves no piece
 * kept. */
static bool stretch_exceeds(power_stretch *stretch, size_t most, size_t *count) {
    /* There are more choices than pieces, since keeping the first n pieces is always possible. */
    if (stretch->pieces.count >= most) return true; /* no-mutate: only saves time */
    for (*count = 1; *count <= most && make_next_choice(stretch);) ++*count;
    keep_steps_before(stretch, 0);
    return *count > most;
}

/* Gives how many states each stretch may have, for the total to stay within `limit`. Small
 * stretches are gone through in full, and the others split what is left. */
static size_t share_of_each_stretch(const power_stretch *unstarted, size_t limit) {
    for (size_t share = SMALLEST_SHARE;;) {
        power_stretch stretch = *unstarted;
        stretch.disk = NULL;
        size_t large = 0, left = limit;
        for (size_t count = 0; vf_stretch_next(&stretch);) {
            if (stretch_exceeds(&stretch, share, &count))
                large++;
            else
                left -= count < left ? count : left;
        }
        vf_stretch_free(&stretch);
        if (large == 0 || left / large <= share) return share;
        share = left / large;
    }
}

static uint64_t next_draw(uint64_t *state) { return vf_hash_number(++*state); }

static size_t draw_below(uint64_t *state, size_t bound) {
    const uint64_t bits = next_draw(state);
    return bound > 1 ? (size_t)(bits % bound) : 0; /* no-mutate: the test is for clang-tidy */
}

/* The pieces of one group are kept or lost together. */
static uint64_t piece_group(const power_piece *piece, size_t index, uint64_t grouping) {
    switch (grouping % 4) {
    case 0: return piece->step_index;
    case 1: return piece->step->inode << 2 | piece->kind;
    default: return index;
    }
}

/* Tossing a coin for each piece would hardly ever keep a long chain, or lose just one write. So
 * this keeps all or nothing up to some cut, and then makes exceptions: from a single one up to
 * half. */
static void keep_at_random(power_stretch *stretch, uint64_t state) {
    power_piece *pieces = stretch->pieces.items;
    size_t count = stretch->pieces.count;
    if (next_draw(&state) % 2) {
        count = 1 + draw_below(&state, count);
        while (count < stretch->pieces.count && pieces[count].step == pieces[count - 1].step)
            count++;
    }
    unsigned count_bits = 1;
    while (count >> count_bits) count_bits++;
    const bool mostly_kept = next_draw(&state) % 3 > 0;
    const uint64_t grouping = next_draw(&state), salt = next_draw(&state);
    const uint64_t odds = (UINT64_C(2) << next_draw(&state) % (count_bits + 1)) - 1;
    const size_t chosen = draw_below(&state, count);
    const uint64_t chosen_group = piece_group(&pieces[chosen], chosen, grouping);

    keep_steps_before(stretch, 0);
    for (size_t i = 0; i < count; i++) {
        const uint64_t group = piece_group(&pieces[i], i, grouping);
        const bool is_exception = group == chosen_group || !(vf_hash_number(salt + group) & odds);
        pieces[i].kept = mostly_kept != is_exception;
    }
    if (mostly_kept)
        vf_stretch_lose_unsupported(stretch);
    else
        vf_stretch_keep_needed(stretch);
}

/* The first draw keeps nothing and the second everything. Up to half of `share` go to the cuts
 * after each step with nothing lost, and the others depend on the seed. */
static void draw_choice(power_stretch *stretch, uint64_t seed, size_t draw, size_t share) {
    const uint64_t steps = stretch->last - stretch->first, room = share / 2 - 1;
    const uint64_t plain_cuts = steps < room ? steps : room;
    if (draw < 2 || stretch->pieces.count == 0)
        keep_steps_before(stretch, draw == 1 ? SIZE_MAX : 0);
    else if (draw - 2 < plain_cuts)
        keep_steps_before(stretch, stretch->first + (size_t)((draw - 2) * steps / plain_cuts));
    else
        keep_at_random(stretch, vf_hash_number(vf_hash_number(seed + stretch->number) + draw));
}

/* ---- Going from stretch to stretch ---- */

/* Two draws may give the same state, and a stretch may have fewer distinct states than its share,
 * so the number of draws is limited too. */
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
    states->share = share_of_each_stretch(&states->stretch, limit);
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
    states->is_sampled = stretch_exceeds(&states->stretch, states->share, &count);
    if (states->is_sampled && !states->took_sample) states->seed = vf_test_seed();
    states->took_sample |= states->is_sampled;
    states->attempt = states->found = 0;
    return true;
}

static bool make_next_attempt(crash_states *states) {
    const size_t attempt = ++states->attempt;
    if (!states->is_sampled) return make_next_choice(&states->stretch);
    if (states->found == states->share || attempt / DRAWS_FOR_EACH_STATE >= states->share)
        return false;
    draw_choice(&states->stretch, states->seed, attempt, states->share);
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
