/* The model of power cuts. The folder reads from the top down: loop, report and states, then choose
 * and explain, then stretch, then order and disk. Hold the lock for everything below report.
 *
 * Syncs and acknowledgements divide the journal into stretches. Within one, the unsynced changes
 * only pile up, so the states of a cut at its end include those of every earlier cut in it. Each
 * change is made of pieces that reach the disk whole or not at all, and a state is a choice of
 * pieces that holds all that each of them needs. */
#ifndef VFAKE_FAKES_POWER_STRETCH_H
#define VFAKE_FAKES_POWER_STRETCH_H

#include <vfake/check/text.h>

#include "../fs/step.h"

typedef enum power_piece_kind {
    PIECE_NAME,     /* The piece is a whole create, link, rename or removal. */
    PIECE_SECTOR,   /* It is a write's bytes from `start` to `end`. */
    PIECE_SIZE,     /* It makes `end` the file's size. */
    PIECE_ATTRIBUTE /* It sets a mode or a time. */
} power_piece_kind;

typedef struct power_piece {
    const fs_step *step;
    size_t step_index;
    power_piece_kind kind;
    bool kept;
    bool dropped; /* A failed sync has marked this sector as clean, so later syncs pass it by. */
    int64_t start, end;
    size_t first_need, end_need; /* These are indexes into the stretch's `needs`. */
} power_piece;

/* What is safely on disk. */
typedef struct power_disk {
    fs_tree *tree;
    uint64_t fingerprint;
} power_disk;

/* The caller fills in the first four members, and zeroes the rest. */
typedef struct power_stretch {
    const fs_step *const *steps;
    size_t step_count;
    int64_t sector;
    power_disk *disk; /* The disk follows the stretch, unless it is NULL. */

    size_t number;      /* The first stretch is number 1. */
    size_t first, last; /* The cuts come after at least `first` steps, and at most `last`. */
    size_t acknowledged;
    VF_ARRAY(power_piece) pieces;
    VF_ARRAY(size_t) needs; /* Each need is the index of an earlier piece. */
} power_stretch;

/* This step is added to a workload that never acknowledges. */
extern const fs_step vf_workload_end;

/* ---- stretch.c ---- */

/* Moves to the next stretch, with no piece kept. Gives false after the last. */
bool vf_stretch_next(power_stretch *stretch);
void vf_stretch_free(power_stretch *stretch);

/* Gives the number of steps before the earliest cut that can leave the kept pieces. */
size_t vf_stretch_cut(const power_stretch *stretch);

/* ---- order.c ---- */

void vf_stretch_find_needs(power_stretch *stretch);

/* Each of these makes the kept pieces a possible state. */
void vf_stretch_keep_needed(power_stretch *stretch);
void vf_stretch_lose_unsupported(power_stretch *stretch);

bool vf_piece_is_supported(const power_stretch *stretch, const power_piece *piece);

/* ---- choose.c ---- */

/* Starting from no piece kept, goes through every choice once. Gives false after the last. */
bool vf_stretch_next_choice(power_stretch *stretch);

/* Says whether the stretch has more than `most` choices, and counts them if not. It leaves no piece
 * kept. */
bool vf_stretch_exceeds(power_stretch *stretch, size_t most, size_t *count);

/* The first draw keeps nothing and the second everything. Up to half of `share` go to the cuts
 * after each step with nothing lost, and the others depend on the seed. */
void vf_stretch_draw(power_stretch *stretch, uint64_t seed, size_t draw, size_t share);

/* Gives how many states each stretch may have, for the total to stay within `limit`. */
size_t vf_stretch_share(const power_stretch *unstarted, size_t limit);

/* ---- disk.c ---- */

/* Makes the kept pieces part of the disk. No state may lie over it. */
void vf_disk_settle(power_disk *disk, const power_stretch *stretch);

/* Gives the disk with the kept pieces, as a new tree over it. Equal states have equal
 * fingerprints. */
fs_tree *vf_disk_state(const power_disk *disk, const power_stretch *stretch, uint64_t *fingerprint);

/* ---- explain.c ---- */

/* Lists the steps up to the cut, and what became of each. */
void vf_stretch_explain(const power_stretch *stretch, vf_text *report);

#endif
