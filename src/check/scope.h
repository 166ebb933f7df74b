/* The running test, as the check layer and a runner see it. */
#ifndef VFAKE_CHECK_SCOPE_INTERNAL_H
#define VFAKE_CHECK_SCOPE_INTERNAL_H

#include <vfake/check/scope.h>

#include <setjmp.h>
#include <stdatomic.h>

#include "check/own.h"
#include "check/text.h"

enum {
    VF_REPORT_SIZE = VF_BARE_METAL ? 4096 : 32768,
    VF_DRAWS_SIZE = VF_REPORT_SIZE / 4,
    VF_REPLAY_SIZE = 256
};

/* What a test leaves behind. It holds no heap memory, so a runner can place it in a shared mapping
 * and read it after a crash. */
typedef struct vf_outcome {
    _Atomic(const char *) last_check; /* its headline: read the text only in the test's process */
    atomic_bool failed, used_seed;
    atomic_bool cut_short;
    atomic_bool ended_by_panic; /* the abort that followed needs no report of its own */
    bool skipped, has_failure_text;
    size_t length, draws_length;
    char replay[VF_REPLAY_SIZE];
    char sanitizer[256]; /* the summary of the first report */
    char report[VF_REPORT_SIZE];
    char draws[VF_DRAWS_SIZE]; /* for each generated value: its site if that is new, a tab, the
                                  value, a line break */
} vf_outcome;

typedef struct vf_scope {
    vf_outcome *outcome;     /* NULL when no test is running */
    const char *name, *site; /* may be NULL */
    const char *replay;      /* "key=value,key=value", or NULL */
    uint64_t seed;
    int64_t cancel_at;              /* on vf_now's clock; 0 is never */
    const atomic_bool *interrupted; /* may be NULL */
    bool echo;                      /* failures also go to stderr, as they happen */
    bool panics_abort;
    bool debugging;         /* failures trap */
    void (*on_leave)(void); /* leaves a test that no vf_scope_guard is running; doesn't return */
} vf_scope;

extern vf_scope vf_current;

/* Changes whenever a test begins or ends, so that state can tell that it is stale. Never 0. */
extern uint64_t vf_scope_serial;

/* Set in a process that must not run its parent's clean-up when it exits. */
extern bool vf_is_forked_child;

void vf_outcome_reset(vf_outcome *outcome);

/* Makes the calling thread the test's and takes over panics. The outcome must have been reset. */
void vf_scope_begin(const vf_scope *scope);

/* Calls the function, and returns false if it was left by a failure or a skip. */
bool vf_scope_guard(void (*function)(void *context), void *context);

/* Runs the clean-up, each call guarded, and frees the test's memory. */
void vf_scope_clean_up(void);

void vf_scope_end(void);

/* Hands a heap block to the test, which frees it when it ends. */
void *vf_keep(void *block);

bool vf_on_test_thread(void);

/* For a forked child that goes on as a separate scope: forgets the guards. */
void vf_scope_detach(const vf_scope *scope);

/* A line that says where a check was, for a panic or a crash, which have no line of their own. */
void vf_add_last_check(vf_text *lines, const char *headline);

/* The generated values, under a heading, if there were any. */
void vf_add_draws(vf_text *lines, const vf_outcome *outcome, uint64_t seed);

/* Fails the test with these lines, and frees them. */
void vf_report_failure(vf_text *lines);

/* What follows a failure that ends the test: it returns only on another thread or under a debugger.
 */
vf_detail_stop vf_stop(void);

/* ---- cleanup.c and panics.c, for scope.c ---- */

void vf_clean_up_only_newer(bool only_newer);
void vf_panics_take_over(void);
void vf_panics_hand_back(void);
void vf_panics_forget_expected(void);

#endif
