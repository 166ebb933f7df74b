/* The running test, as the check layer and a runner see it. */
#ifndef VFAKE_CHECK_SCOPE_INTERNAL_H
#define VFAKE_CHECK_SCOPE_INTERNAL_H

#include <vfake/check/scope.h>

#include <limits.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>

#include "check/lock.h"
#include "check/own.h"
#include "check/text.h"

enum {
    VF_REPORT_SIZE = VF_BARE_METAL ? 4096 : 32768,
    VF_APPENDIX_SIZE = VF_REPORT_SIZE / 4,
    VF_REPLAY_SIZE = 256
};

/* What a test leaves behind. It holds no heap memory, so a runner can place it in a shared mapping
 * and read it after a crash. */
typedef struct vf_outcome {
    _Atomic(const char *) last_check; /* its headline: read the text only in the test's process */
    atomic_uint checks;
    atomic_bool failed, used_seed;
    atomic_bool cut_short;
    atomic_bool ended_by_panic; /* the abort that followed needs no report of its own */
    bool skipped, has_failure_text;
    size_t length, appendix_length;
    char replay[VF_REPLAY_SIZE];
    char sanitizer[256]; /* the summary of the first report */
    char report[VF_REPORT_SIZE];
    char appendix[VF_APPENDIX_SIZE]; /* These lines follow the report only if the test fails. */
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

/* Defines `static type *name(void)`, which gives state that is zero at its first use in each test.
 * Point it at vf_alloc's memory, or free what it holds by vf_at_teardown. If several threads use
 * the state, call the function under the lock. */
#define VF_TEST_STATE(type, name)                \
    static inline __typeof__(type) *name(void) { \
        static type state;                       \
        static uint64_t serial;                  \
        if (serial != vf_scope_serial) {         \
            memset(&state, 0, sizeof state);     \
            serial = vf_scope_serial;            \
        }                                        \
        return &state;                           \
    }                                            \
    static inline __typeof__(type) *name(void)

/* Counts a check, and remembers its "file:line" for the report of a later crash. The text must last
 * as long as the program. Threads may lose each other's counts, but never bring the count to 0. */
static inline void vf_note_check(const char *place) {
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome) return;
    const unsigned checks = atomic_load_explicit(&outcome->checks, memory_order_relaxed);
    atomic_store_explicit(&outcome->checks, checks + (checks < UINT_MAX), memory_order_relaxed);
    if (place) atomic_store_explicit(&outcome->last_check, place, memory_order_relaxed);
}

/* Checks that are not the test's own, such as a fixture's, are undone by setting the count back. */
unsigned vf_check_count(void);
void vf_set_check_count(unsigned count);

/* Ends a test that has failed and cannot go on. Any thread may call it, without the lock. On the
 * test's thread it jumps as a failed assertion does. On another it ends the test's process. */
VF_DETAIL_NORETURN void vf_end_test_now(void);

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
