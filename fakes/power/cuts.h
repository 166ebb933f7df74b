/* Power cuts. loop.c calls report.c and states.c, which both call stretch.c. Hold the fakes' lock
 * for every function of states.c and stretch.c.
 *
 * Syncs and acknowledgements divide the journal into stretches. Within one, the unsynced changes
 * only pile up, so the states of a cut at its end include those of every earlier cut in it. Each
 * change is made of pieces that reach the disk whole or not at all, and a state is a choice of
 * pieces that holds all that each of them needs. */
#ifndef VFAKE_FAKES_POWER_CUTS_H
#define VFAKE_FAKES_POWER_CUTS_H

#include <vfake/fakes/power.h>

#include "../fs/volume.h"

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
    bool dropped; /* After a failed sync the sector counts as clean, so later syncs skip it. */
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

/* These two make the kept pieces a possible state: the first by keeping more, the second by losing
 * some. */
void vf_stretch_keep_needed(power_stretch *stretch);
void vf_stretch_lose_unsupported(power_stretch *stretch);

/* Says whether every piece that this one needs is kept. */
bool vf_piece_is_supported(const power_stretch *stretch, const power_piece *piece);

/* Gives the disk with the kept pieces, as a new tree over it. Equal states have equal
 * fingerprints. */
fs_tree *vf_disk_state(const power_disk *disk, const power_stretch *stretch, uint64_t *fingerprint);

/* ---- states.c: the distinct crash states of a journal, one after another ---- */

/* stretch.number and `attempt` name a state, for a replay. */
typedef struct crash_states {
    VF_ARRAY(const fs_step *) steps;
    power_disk disk;
    power_stretch stretch;
    size_t share;
    uint64_t seed;
    bool took_sample;
    vf_table seen; /* It holds the fingerprints since the latest acknowledgement. */

    /* These describe the current stretch. */
    bool is_sampled;
    size_t attempt, found;
} crash_states;

/* With `end_acknowledges`, the journal is read as if an acknowledgement followed it. */
void vf_crash_states_begin(crash_states *states, const fs_journal *journal, bool end_acknowledges,
                           size_t limit, size_t sector);
void vf_crash_states_end(crash_states *states);

/* Each gives a new tree, or NULL if there is no such state. Free it before the next call. */
fs_tree *vf_crash_states_next(crash_states *states);
fs_tree *vf_crash_states_seek(crash_states *states, size_t stretch, size_t attempt);
fs_tree *vf_crash_states_again(const crash_states *states);

/* ---- report.c: what a running loop adds to the report ---- */

typedef struct cut_loop {
    vf_power_cut cut;
    const char *site;
    vf_fake_fs *source; /* The workload ran on this fake. */
    crash_states states;
    char replay_key[16];
    bool is_running, is_replay;
    bool had_failed; /* The test has failed, but not because of a crash state. */
} cut_loop;

/* Sets the replay key, which tells this loop from the test's others. Hold the lock. */
void vf_cut_loop_name(cut_loop *loop);

/* Tells the story of the current state, and shows its files. Hold no lock. */
void vf_cut_loop_explain(cut_loop *loop);

/* A test gets one remark on how many states all its loops checked. Open the tally before a loop,
 * and add the loop to it when it ends. */
void vf_cut_tally_open(void);
void vf_cut_loop_tally(const cut_loop *loop);

#endif
