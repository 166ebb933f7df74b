/* Which pieces to keep: every choice in turn, or a sample. */
#include "stretch.h"

/* Two states of a share go to keeping nothing and everything, which tear and reorder nothing. */
enum { SMALLEST_SHARE = 4 };

/* Counts in binary, with the last piece as the lowest digit, and skips the impossible. */
bool vf_stretch_next_choice(power_stretch *stretch) {
    for (size_t i = stretch->pieces.count; i-- > 0;) {
        power_piece *piece = &stretch->pieces.items[i];
        piece->kept = !piece->kept && vf_piece_is_supported(stretch, piece);
        if (piece->kept) return true;
    }
    return false;
}

static void keep_all_or_none(power_stretch *stretch, bool kept) {
    for (size_t i = 0; i < stretch->pieces.count; i++) stretch->pieces.items[i].kept = kept;
}

bool vf_stretch_exceeds(power_stretch *stretch, size_t most, size_t *count) {
    /* Keeping the first n pieces is a choice for every n. */
    if (stretch->pieces.count >= most) return true; /* no-mutate: only saves time */
    for (*count = 1; *count <= most && vf_stretch_next_choice(stretch);) ++*count;
    keep_all_or_none(stretch, false);
    return *count > most;
}

/* Small stretches are gone through in full, and the others split what is left. */
size_t vf_stretch_share(const power_stretch *unstarted, size_t limit) {
    for (size_t share = SMALLEST_SHARE;;) {
        power_stretch stretch = *unstarted;
        stretch.disk = NULL;
        size_t large = 0, left = limit;
        for (size_t count = 0; vf_stretch_next(&stretch);) {
            if (vf_stretch_exceeds(&stretch, share, &count))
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

/* Pieces of one group share their fate. */
static uint64_t piece_group(const power_piece *piece, size_t index, uint64_t grouping) {
    switch (grouping % 4) {
    case 0: return piece->step_index;
    case 1: return piece->step->inode << 2 | piece->kind;
    default: return index;
    }
}

static void keep_steps_before(power_stretch *stretch, size_t cut) {
    for (size_t i = 0; i < stretch->pieces.count; i++)
        stretch->pieces.items[i].kept = stretch->pieces.items[i].step_index < cut;
}

/* Fair coins would hardly ever keep a long chain, or lose just one write. So a draw starts from all
 * or nothing at some cut, and makes exceptions: from a single one up to half. */
void vf_stretch_draw(power_stretch *stretch, uint64_t seed, size_t draw, size_t share) {
    keep_all_or_none(stretch, draw == 1);
    if (draw < 2 || stretch->pieces.count == 0) return;
    const uint64_t steps = stretch->last - stretch->first, room = share / 2 - 1;
    const uint64_t plain_cuts = steps < room ? steps : room;
    if (draw - 2 < plain_cuts) {
        keep_steps_before(stretch, stretch->first + (size_t)((draw - 2) * steps / plain_cuts));
        return;
    }
    uint64_t state = vf_hash_number(vf_hash_number(seed + stretch->number) + draw);
    power_piece *pieces = stretch->pieces.items;
    size_t count = stretch->pieces.count;
    if (next_draw(&state) % 2) {
        count = 1 + (size_t)(next_draw(&state) % count);
        while (count < stretch->pieces.count && pieces[count].step == pieces[count - 1].step)
            count++;
    }
    unsigned count_bits = 1;
    while (count >> count_bits) count_bits++;
    const bool mostly_kept = next_draw(&state) % 3 > 0;
    const uint64_t grouping = next_draw(&state), salt = next_draw(&state);
    const uint64_t odds = (UINT64_C(2) << next_draw(&state) % (count_bits + 1)) - 1;
    const size_t chosen = (size_t)(next_draw(&state) % count);
    const uint64_t chosen_group = piece_group(&pieces[chosen], chosen, grouping);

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
