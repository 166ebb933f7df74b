/* Power cuts' insides. Hold the fake's lock for all of these.
 *
 * Syncs and acknowledgements divide the journal into stretches. Within one, the unsynced changes
 * only pile up, so the states of a cut at its end include those of every earlier cut in it. Each
 * change is made of pieces that reach the disk whole or not at all, and a state is a choice of
 * pieces that holds all that each of them needs. */
#ifndef VFAKE_FAKES_FS_POWER_H
#define VFAKE_FAKES_FS_POWER_H

#include "check/text.h"
#include "journal.h"

typedef enum vf_piece_kind {
    VF_PIECE_NAME,     /* a whole create, link, rename or removal */
    VF_PIECE_SECTOR,   /* a write's bytes from `start` to `end` */
    VF_PIECE_SIZE,     /* the size becomes `end` */
    VF_PIECE_ATTRIBUTE /* a mode or a time */
} vf_piece_kind;

typedef struct vf_piece {
    const vf_step *step;
    size_t step_index;
    vf_piece_kind kind;
    bool kept;
    int64_t start, end;
    size_t first_need, end_need; /* in the stretch's `needs` */
} vf_piece;

/* What is safely on disk. */
typedef struct vf_disk {
    vf_tree *tree;
    uint64_t fingerprint;
} vf_disk;

/* Fill the first part and zero the rest. */
typedef struct vf_stretch {
    const vf_journal *journal;
    size_t step_count;
    int64_t sector;
    vf_disk *disk; /* follows the stretch; may be NULL */

    size_t number;      /* from 1 */
    size_t first, last; /* its cuts come after this many steps, up to that many */
    size_t acknowledged;
    VF_ARRAY(vf_piece) pieces;
    VF_ARRAY(size_t) needs; /* indexes of earlier pieces */
} vf_stretch;

/* ---- power_stretch.c ---- */

/* False after the last. It starts with no piece kept. */
bool vf_stretch_next(vf_stretch *stretch);
void vf_stretch_free(vf_stretch *stretch);

/* How many steps the earliest cut that can leave the kept pieces comes after. */
size_t vf_stretch_cut(const vf_stretch *stretch);

/* ---- power_order.c ---- */

void vf_stretch_find_needs(vf_stretch *stretch);

/* Two ways to make the kept pieces a possible state. */
void vf_stretch_keep_needed(vf_stretch *stretch);
void vf_stretch_lose_unsupported(vf_stretch *stretch);

bool vf_piece_is_supported(const vf_stretch *stretch, const vf_piece *piece);

/* ---- power_choose.c ---- */

/* From no piece kept, goes through every choice once. False after the last. */
bool vf_stretch_next_choice(vf_stretch *stretch);

/* Whether it has more choices than that. Ends with no piece kept. */
bool vf_stretch_exceeds(vf_stretch *stretch, size_t most, size_t *count);

/* The first draw keeps nothing and the second everything. Up to half of `share` go to the cuts
 * after each step with nothing lost, and the others depend on the seed. */
void vf_stretch_draw(vf_stretch *stretch, uint64_t seed, size_t draw, size_t share);

/* How many states each stretch may have, for the total to stay within `limit`. */
size_t vf_stretch_share(const vf_stretch *unstarted, size_t limit);

/* ---- power_disk.c ---- */

/* A step's new inode exists on disk, with no name, from then on. */
void vf_disk_notice(vf_disk *disk, const vf_step *step);

/* Makes the kept pieces part of the disk. No state may lie over it. */
void vf_disk_settle(vf_disk *disk, const vf_stretch *stretch);

/* The disk with the kept pieces, as a new tree over it. Equal states have equal fingerprints. */
vf_tree *vf_disk_state(const vf_disk *disk, const vf_stretch *stretch, uint64_t *fingerprint);

/* ---- power_explain.c ---- */

/* The steps up to the cut, and what became of each. */
void vf_stretch_explain(const vf_stretch *stretch, vf_text *report);

#endif
