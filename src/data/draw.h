/* Where generated values come from. Each value is made of choices: numbers from 0 up, where smaller
 * is simpler. A property records them on a tape, and shrinks a case by playing back an edited tape.
 */
#ifndef VFAKE_DATA_DRAW_H
#define VFAKE_DATA_DRAW_H

#include "data/shown.h"

typedef struct vf_choice {
    uint64_t value;
    uintptr_t origin; /* It is the same for choices that one line draws for one purpose. */
} vf_choice;

enum { VF_TAPE_LENGTH = VF_SMALL_MEMORY ? 1 << 10 : 1 << 20 };

/* A tape holds no heap memory of the test's, so a runner can read it after a crash. */
typedef struct vf_tape {
    uint64_t run;
    const vf_choice *playback; /* NULL draws afresh. Past its end, every choice is 0. */
    size_t playback_count;
    bool shows_values;
    bool discarded;
    size_t count; /* It may pass VF_TAPE_LENGTH, but no more choices are kept. */
    vf_choice choices[VF_TAPE_LENGTH];
} vf_tape;

/* Tests that begin from now on are runs of a property on that tape, until it is called with NULL.
 */
void vf_draws_follow(vf_tape *followed);

/* ---- For generators. Each draws one value between these two calls, which hold the lock. ---- */

void vf_draw_begin(const char *site);
void vf_draw_end(void);

bool vf_draw_is_property(void);

/* Returns a number from 0 to `most`, evenly, to propose a choice with. It is not recorded. */
uint64_t vf_draw_random(uint64_t most);

typedef enum vf_lean {
    VF_LEAN_NOWHERE,
    VF_LEAN_LOW,
    VF_LEAN_HIGH,
    VF_LEAN_SIMPLEST,
    VF_LEAN_EDGE
} vf_lean;

/* Says what sort of value a generator should propose next. Outside a property it is always
 * VF_LEAN_NOWHERE. */
vf_lean vf_draw_lean(void);

/* Records and returns the proposal, or else what the tape plays back. It is at most `most`. */
uint64_t vf_draw_choice(uint64_t proposal, uint64_t most);

/* Makes a choice in which all values are equally likely. */
uint64_t vf_draw_even(uint64_t most);

/* Proposes from 0 to `most`, leaning as vf_draw_lean says; `simplest` is where 0 lies in that
 * range. */
uint64_t vf_draw_proposal(uint64_t most, uint64_t simplest);

/* Returns a number from 1 that no other call in this run gives. */
uint64_t vf_draw_serial(void);

/* Whether a failure would show this value, which is then worth putting into words. */
bool vf_draw_is_shown(void);
void vf_draw_show(const char *text);

/* ---- For drawing again until a value suits. Call these outside a draw. ---- */

typedef struct vf_draw_mark {
    size_t count;
    vf_shown shown;
    uint64_t digest;
    bool rejected;
} vf_draw_mark;

/* Starts attempts at a value, any of which may be unwanted. Attempts nest. */
vf_draw_mark vf_draw_attempt(void);

/* Returns a hash of the innermost attempt's choices. */
uint64_t vf_draw_digest(void);

/* Strikes the attempt from the record, and starts the next. Until one is kept, choices past the end
 * of a playback are random, so that a retry can differ. */
void vf_draw_reject(vf_draw_mark *mark);
void vf_draw_keep(const vf_draw_mark *mark);

/* VF_REFUSE(site, format, ...) fails the test and ends it, from any thread. */
#define VF_REFUSE(...) (vf_record_failure(__VA_ARGS__), vf_end_test_now())

#endif
