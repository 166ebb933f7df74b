/* Generated values. Each value is made of choices: numbers from 0 up, where smaller is simpler.
 * A property logs its choices, and a failing case is shrunk by playing back an edited log.
 *
 *     draw.c       makes and logs choices, and lists the drawn values for a failure's report
 *     numbers.c    turns choices into numbers
 *     texts.c      turns choices into bytes, text and names
 *     builders.c   fills arrays and structs, with distinct items where those are asked for
 *     shrink.c     edits a failing case's choices */
#ifndef VFAKE_DATA_DATA_H
#define VFAKE_DATA_DATA_H

#include "scope/scope.h"
#include "value/value.h"

/* ---- draw.c ---- */

typedef struct vf_choice {
    uint64_t value;
    uintptr_t origin; /* Choices that one line draws for one purpose share an origin. */
} vf_choice;

enum { VF_MOST_CHOICES = VF_SMALL_MEMORY ? 1 << 10 : 1 << 20 };

/* The choices that one run of a property made. It holds none of the test's heap memory, so the
 * runner can read it after a crash. */
typedef struct vf_choice_log {
    uint64_t run;
    const vf_choice *playback; /* The run repeats these and then chooses 0, unless it is NULL. */
    size_t playback_count;
    bool shows_values;
    bool discarded;
    size_t count; /* This may exceed VF_MOST_CHOICES, but no more choices are kept. */
    vf_choice choices[VF_MOST_CHOICES];
} vf_choice_log;

/* Tests that begin from now on are runs of a property, and write to that log. NULL ends this. */
void vf_draws_follow(vf_choice_log *followed);

/* The runner clears this as a property begins, and calls it once all the runs have passed. It may
 * fail the test, but must not jump. */
extern void (*vf_after_last_run)(void);

/* ---- For generators. Each draws one value between these two calls, which hold the lock. ---- */

void vf_draw_begin(const char *site);
void vf_draw_end(void);

bool vf_draw_is_property(void);

/* Returns a number from 0 to `most`, evenly, to propose a choice with. It is not recorded. */
uint64_t vf_draw_random(uint64_t most);

typedef enum vf_bias {
    VF_BIAS_NONE,
    VF_BIAS_LOW,
    VF_BIAS_HIGH,
    VF_BIAS_SIMPLEST,
    VF_BIAS_EDGE
} vf_bias;

/* Says which value a generator should propose next. Outside a property it is always
 * VF_BIAS_NONE. */
vf_bias vf_draw_bias(void);

/* Records and returns the proposal, or else the choice that is played back. It is at most `most`.
 */
uint64_t vf_draw_choice(uint64_t proposal, uint64_t most);

/* Makes a choice in which all values are equally likely. */
uint64_t vf_draw_even(uint64_t most);

/* Proposes from 0 to `most`, with the bias of vf_draw_bias; `simplest` is where 0 lies in that
 * range. */
uint64_t vf_draw_proposal(uint64_t most, uint64_t simplest);

/* Returns a number from 1 that no other call in this run gives. */
uint64_t vf_draw_serial(void);

/* Whether a failure would show this value, which is then worth putting into words. */
bool vf_draw_is_shown(void);
void vf_draw_show(const char *text);

/* ---- For drawing again until a value suits. Call these outside a draw. ---- */

/* A failed test's report ends with a list of the values that it drew. This is the list's end, so a
 * copy of it can take back later values. */
typedef struct vf_shown {
    const char *site;
    size_t value_start, value_end; /* These are the last value's offsets in the test's appendix. */
    size_t repeats;
} vf_shown;

/* The state of the draws before an attempt, to which a rejected attempt returns. */
typedef struct vf_attempt {
    size_t count;
    vf_shown shown;
    uint64_t digest;
    bool rejected;
} vf_attempt;

/* Starts attempts at a value, any of which may be unwanted. Attempts nest. */
vf_attempt vf_draw_attempt(void);

/* Returns a hash of the innermost attempt's choices. */
uint64_t vf_draw_digest(void);

/* Removes the attempt's choices from the log, and starts the next. Until one is kept, choices past
 * the end of a playback are random, so that a retry can differ. */
void vf_draw_reject(vf_attempt *attempt);
void vf_draw_keep(const vf_attempt *attempt);

/* VF_REFUSE(site, format, ...) fails the test and ends it, from any thread. */
#define VF_REFUSE(...) (vf_record_failure(__VA_ARGS__), vf_end_test_now())

/* ---- builders.c ---- */

/* Reads a value. A real that its own type takes for 0 is 0: a negative zero, or the smallest
 * numbers in a program that was linked with -ffast-math. */
vf_value vf_distinct_read(const vf_detail_type *type, const void *at);

/* ---- shrink.c ---- */

typedef VF_ARRAY(vf_choice) vf_choices;

typedef enum vf_trial { VF_TRIAL_PASSED, VF_TRIAL_FAILED, VF_TRIAL_NOT_RUN } vf_trial;

/* Runs the test on those choices, which leaves the ones that it really drew in the log. After
 * VF_TRIAL_NOT_RUN it is not called again. */
typedef vf_trial (*vf_try_case)(const vf_choices *candidate, void *context);

/* Replaces `best` with the shortest, then lowest, failing case that it can find. */
void vf_shrink(vf_choices *best, const vf_choice_log *choice_log, vf_try_case try_case,
               void *context);

/* Replaces `choices` with a copy of the items. */
void vf_choices_set(vf_choices *choices, const vf_choice *items, size_t count);

#endif
