/* Where generated values come from. Each value is made of choices: numbers from 0 up, where smaller
 * is simpler. A property records them on a tape, and shrinks a case by playing back an edited tape.
 */
#ifndef VFAKE_DATA_DRAW_H
#define VFAKE_DATA_DRAW_H

#include "data/shown.h"

typedef struct vf_choice {
    uint64_t value;
    uintptr_t origin; /* the same for choices that one line draws for one purpose */
} vf_choice;

enum { VF_TAPE_LENGTH = VF_SMALL_MEMORY ? 1 << 10 : 1 << 20 };

/* It holds no heap memory of the test's, so a runner can read it after a crash. */
typedef struct vf_tape {
    uint64_t run;
    const vf_choice *playback; /* NULL to draw afresh; past its end, every choice is 0 */
    size_t playback_count;
    bool shows_values;
    bool discarded;
    size_t count; /* may pass VF_TAPE_LENGTH, but no more are kept */
    vf_choice choices[VF_TAPE_LENGTH];
} vf_tape;

/* Tests that begin from now on are runs of a property on that tape, until it is called with NULL.
 */
void vf_draws_follow(vf_tape *followed);

/* ---- For generators, which draw between these two ---- */

void vf_draw_begin(const char *site);
void vf_draw_end(void);

bool vf_draw_is_property(void);

/* Randomness that is not recorded, to propose a choice with. From 0 to `most`, evenly. */
uint64_t vf_draw_random(uint64_t most);

typedef enum vf_lean {
    VF_LEAN_NOWHERE,
    VF_LEAN_LOW,
    VF_LEAN_HIGH,
    VF_LEAN_SIMPLEST,
    VF_LEAN_EDGE
} vf_lean;

/* What a generator should propose next. Outside a property it is always VF_LEAN_NOWHERE. */
vf_lean vf_draw_lean(void);

/* The proposal, or else what the tape plays back, at most `most`. */
uint64_t vf_draw_choice(uint64_t proposal, uint64_t most);

/* vf_draw_choice of an even proposal. */
uint64_t vf_draw_even(uint64_t most);

/* Proposes from 0 to `most`, leaning as vf_draw_lean says; `simplest` is where 0 lies in that
 * range. */
uint64_t vf_draw_proposal(uint64_t most, uint64_t simplest);

/* A number from 1 that no other call in this run gives. */
uint64_t vf_draw_serial(void);

/* Whether a failure would show this value, which is then worth putting into words. */
bool vf_draw_is_shown(void);
void vf_draw_show(const char *text);

/* ---- Outside those two ---- */

typedef struct vf_draw_mark {
    size_t count;
    vf_shown shown;
    uint64_t digest;
    bool rejected;
} vf_draw_mark;

/* Starts attempts at a value, any of which may be unwanted. Attempts nest. */
vf_draw_mark vf_draw_attempt(void);

/* A hash of the innermost attempt's choices. */
uint64_t vf_draw_digest(void);

/* Strikes the attempt from the record, and starts the next. Until one is kept, choices past the end
 * of a playback are random, so that a retry can differ. */
void vf_draw_reject(vf_draw_mark *mark);
void vf_draw_keep(const vf_draw_mark *mark);

/* VF_REFUSE(site, format, ...) fails the test and ends it, from any thread. */
#define VF_REFUSE(...) (vf_record_failure(__VA_ARGS__), vf_end_test_now())

#endif
