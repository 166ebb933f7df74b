/* The running test, as the layers of the test library see it. The sections go from the bottom up,
 * and each file calls only those before it. */
#ifndef VFAKE_SCOPE_SCOPE_H
#define VFAKE_SCOPE_SCOPE_H

#include <vfake/check/death.h>
#include <vfake/check/expectation.h>
#include <vfake/check/fault.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/check/stack.h>
#include <vfake/check/text.h>
#include <vfake/detail/cpp_runner.h>

#include <limits.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>

#include "port/checkers.h"
#include "port/process.h"

/* ---- lock.c: the lock of <vfake/check/lock.h> ---- */

/* The lock costs a counter while the process has one thread, and one atomic exchange after that. */

/* How many times this thread holds the lock. A signal handler that finds it above 0 has interrupted
 * the library, whose state may be half changed. */
extern VF_THREAD_LOCAL unsigned vf_lock_depth;

extern atomic_bool vf_lock_is_taken;

/* How many threads wait for the lock. They may nap, but they are not blocked. */
extern atomic_uint vf_lock_contenders;

void vf_lock_contend(void);
_Noreturn void vf_refuse_unlock(void);

/* These two are not static, so a build for size has one copy of each. They can't then call
 * atomic_signal_fence, which is a static function on FreeBSD. */
inline void vf_lock_library(void) {
    vf_scheduler_lock();
    const bool is_outermost = vf_lock_depth++ == 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (VF_SINGLE_THREADED || !is_outermost) return;
    if (atomic_exchange_explicit(&vf_lock_is_taken, true, memory_order_acquire)) vf_lock_contend();
    if (vf_race_checker.acquire) vf_race_checker.acquire(&vf_lock_is_taken);
}

inline void vf_unlock_library(void) {
    if (vf_lock_depth == 0) vf_refuse_unlock();
    const unsigned depth = vf_lock_depth - 1;
    if (!VF_SINGLE_THREADED && depth == 0 && vf_race_checker.release)
        vf_race_checker.release(&vf_lock_is_taken);
    if (depth == 0) atomic_store_explicit(&vf_lock_is_taken, false, memory_order_release);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    vf_lock_depth = depth;
    vf_scheduler_unlock();
}

/* ---- state.c: the test's state and its report ---- */

enum {
    VF_REPORT_SIZE = VF_SMALL_MEMORY ? 4096 : 32768,
    VF_APPENDIX_SIZE = VF_REPORT_SIZE / 4,
    VF_REPLAY_SIZE = 256
};

/* What a test leaves behind. Where there are processes it holds no heap memory, so a runner can
 * place it in a shared mapping and read it after a crash. */
typedef struct vf_outcome {
    _Atomic(const char *) last_check; /* This "file:line" is an address in the test's process. */
    atomic_uint checks;
    atomic_bool failed, used_seed;
    atomic_bool used_seed_of_run; /* vf_test_seed was called, so a replay needs the run. */
    atomic_bool cut_short;
    atomic_bool abort_is_explained; /* The report says why the process aborts. */
    bool skipped, has_failure_text;
    bool may_have_failed; /* Another runner has failed the test, or has not said how it ended. */
    size_t length, appendix_length, drafts_length;
    char replay[VF_REPLAY_SIZE];
    /* These are pairs of paths, each ended by a NUL. If the test passes, the runner renames the
     * first of each over the second. Otherwise it removes the first. */
    char drafts[VF_DETAIL_HAS_OS ? 16384 : 1];
    /* This is the summary of a checker's first report. */
    char sanitizer[VF_DETAIL_HAS_OS ? VF_SUMMARY_SIZE : 1];
#if VF_SMALL_MEMORY
    char *report, *appendix; /* These are NULL until vf_outcome_make_room. */
#else
    char report[VF_REPORT_SIZE];
    char appendix[VF_APPENDIX_SIZE]; /* These lines follow the report only if the test fails. */
#endif
} vf_outcome;

typedef struct vf_scope {
    vf_outcome *outcome;     /* NULL when no test is running */
    const char *name, *site; /* may be NULL */
    const char *replay;      /* "key=value,key=value", or NULL */
    uint64_t seed;
    uint64_t property_run;          /* It counts from 0, and is 0 in any other test. */
    int64_t cancel_at;              /* on vf_now's clock; 0 is never */
    const atomic_bool *interrupted; /* may be NULL */
    bool echo;                      /* Failures also go to stderr as they happen. */
    bool panics_abort;
    bool takes_drafts;      /* The runner heeds the outcome's drafts. */
    bool debugging;         /* A failure stops the debugger. */
    void (*on_leave)(void); /* It leaves a test that has no vf_scope_guard, and does not return. */
    void (*on_failure)(void);               /* may be NULL */
    const vf_detail_cpp_runner *cpp_runner; /* NULL unless the test is ended by an exception */
} vf_scope;

extern vf_scope vf_current;
extern VF_THREAD_LOCAL bool vf_is_test_thread;

static inline bool vf_on_test_thread(void) { return vf_is_test_thread; }

/* As vf_test_seed, but the same in all the runs of a property. */
uint64_t vf_seed_of_all_runs(void);

/* Any thread may read this. A test's process clears it before it exits. */
extern atomic_bool vf_test_runs;

static inline bool vf_test_is_running(void) {
    return atomic_load_explicit(&vf_test_runs, memory_order_relaxed);
}

/* A program that has no runner is one test. In any other, this is set before the constructors. */
extern bool vf_program_has_runner;

/* A runner has started, though its filter or its processes may leave no test to run here. */
extern bool vf_runner_has_begun;

/* vfake's runner has run its tests, and has returned to `main`. */
extern bool vf_runner_has_ended;

/* A test that may have used mocks has ended, and no suite has begun since. */
extern bool vf_calls_have_ended;

/* The name of a mock that was called with no stub while no test was running, or NULL. */
extern const char *vf_unjudged_call;

/* These are for GoogleTest. The function takes the failures that come outside its tests. */
extern bool vf_is_in_suite;
extern void (*vf_report_outside_tests)(const char *file, int line, const char *text);

/* The mocks, the fakes and the redirect set these. Each may be NULL. */
typedef struct vf_scope_watchers {
    void (*check_wraps)(void), (*on_test_begin)(void);
    void (*on_suite_begin)(void), (*on_suite_end)(void);
    void (*tell_lasting_fakes)(bool test_has_ended); /* for vf_detail_watch_tests */
    void (*after_teardown)(void);
    void (*end_closures)(void); /* It destroys the C++ callables of the test's stubs. */
    void (*end_pauses)(void), (*end_suites_redirect)(void);

    /* While a test's redirect of files lasts, this is set. It keeps the calling thread off the real
     * disk, until it is called with false. */
    void (*confine_thread)(bool is_confined);
} vf_scope_watchers;

extern vf_scope_watchers vf_watchers;

/* This number changes whenever a test begins or ends, so that VF_TEST_STATE can tell that its state
 * is an earlier test's. It is never 0. */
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

/* As vf_table_add, for a table in such state. Its buckets are freed when the test ends. */
static inline void vf_table_add_for_test(vf_table *table, vf_entry *entry, size_t hash) {
    const size_t buckets = vf_table_buckets_wanted(table);
    if (buckets) vf_table_rehash(table, vf_alloc(buckets * sizeof(vf_entry *)), buckets);
    vf_table_insert(table, entry, hash);
}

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

void vf_outcome_reset(vf_outcome *outcome);

/* Firmware allocates the report and the appendix on demand, so call this before writing to them. */
void vf_outcome_make_room(vf_outcome *outcome);

/* Fails the test with these lines, and frees them. */
void vf_report_failure(vf_text *lines);

/* Adds a line that says where the last check was, for a panic or a crash, which have no line of
 * their own. `place` may be NULL. */
void vf_add_last_check(vf_text *lines, const char *place);

/* ---- jumps.c: leaving a test early ---- */

/* Calls the function, and returns false if it was left by a failure or a skip. */
bool vf_scope_guard(void (*function)(void *context), void *context);

/* Call this without the lock, after a failure that ends the test. On the test's thread
 * it jumps. On another it returns false. Under a debugger it returns true, and the caller then does
 * VF_TRAP() and vf_detail_leave(). */
bool vf_stop_test(void);

/* Jumps out of the test, on its own thread. */
VF_DETAIL_NORETURN void vf_detail_leave(void);

/* Ends a test that has failed and cannot go on. Any thread may call it, without the lock. On the
 * test's thread it jumps as a failed assertion does. On another it ends the test's process. */
VF_DETAIL_NORETURN void vf_end_test_now(void);

/* Mocks set this, since they follow the user's pointers. If this thread has crashed at one, it
 * fails the test with the cause, gives up the lock and returns true. */
extern bool (*_Atomic vf_crash_explainer)(void);

/* For a runner's handler of vf_crashes_catch. It ends only the test, if the crash is explained and
 * the platform allows a jump. Otherwise it returns. */
void vf_survive_explained_crash(int code, bool overflowed_stack);

/* What a longjmp on this thread can skip. Copy vf_thread_jumps before a setjmp, and give the copy
 * to vf_jumps_unwind_to before the longjmp. */
typedef struct vf_jumps {
    jmp_buf *guard;
    struct vf_panic_trap *trap;           /* This is the innermost VF_ASSERT_PANICS. */
    struct vf_leave_target *leave_target; /* This is the innermost VF_ASSERT_LEAVES. */
} vf_jumps;

extern VF_THREAD_LOCAL vf_jumps vf_thread_jumps;

void vf_jumps_unwind_to(vf_jumps earlier);

/* If this is set, vf_jumps_unwind_to calls it, to give up what a skipped frame holds. */
extern VF_THREAD_LOCAL void (*vf_on_unwind)(void);

/* Notes that the test is being left early, and ends its pauses. */
void vf_cut_short(void);

/* What runs after a test's body was written for the redirect, so a pause ends with the body. */
static inline void vf_end_pauses(void) {
    if (VF_DETAIL_HAS_OS && vf_watchers.end_pauses) vf_watchers.end_pauses();
}

/* This panic handler jumps to the thread's VF_ASSERT_PANICS, or else fails the test. */
void vf_on_panic(vf_status status, const char *message);

/* A *trap* catches this thread's panics, each time that it is set, until its status is read. Call
 * setjmp on what the second function gives. The status is VF_OK if there was no panic. The last
 * function ends the innermost trap. */
struct vf_panic_trap *vf_trap_open(void);
jmp_buf *vf_trap_set(struct vf_panic_trap *trap);
vf_status vf_trap_status(struct vf_panic_trap *trap);
void vf_trap_close(void);

/* Ends the innermost VF_ASSERT_PANICS. `problem` stays empty if the panic was the expected one. */
void vf_panic_explain(vf_status expected, vf_text *problem);

/* ---- cleanup.c ---- */

/* Runs the clean-up, each call guarded, and frees the test's memory. */
void vf_scope_clean_up(void);

/* As vf_at_teardown, but with no call of malloc. A mock's first call may come from a signal
 * handler. */
void vf_at_teardown_in_reserve(void (*function)(void *context), void *context);

/* After a call with true, clean-up leaves out what had been deferred by then, such as a fake that
 * `main` made. A call with false takes those entries in again. */
void vf_clean_up_only_newer(bool only_newer);

/* Hands a heap block to the test, which frees it when it ends. */
void *vf_keep(void *block);

/* Gives a copy with each NUL shown as \0, which lasts until the test ends. */
const char *vf_keep_showing_nuls(const char *bytes, size_t size);

/* ---- providers.c ---- */

/* From now on, the core tells the test library of every create_custom. */
void vf_watch_providers(void);

/* The type of the resources that a pool or create_custom has made with that vtable, or NULL. Any
 * address may be given. */
const char *vf_resource_type_at(const vf_impl *impl);

/* ---- test.c: a test's beginning and end ---- */

/* Makes the calling thread the test's and takes over panics. The outcome must have been reset. */
void vf_scope_begin(const vf_scope *scope);
void vf_scope_end(void);

/* Makes the scope current, and forgets the places that this thread could jump to. A forked child
 * calls it, so that a failure there does not jump into its copy of the parent's test. */
void vf_scope_detach(const vf_scope *scope);

/* Returns the value of `key` in "key=value,key=value", and sets its length. It returns NULL if the
 * key is missing, or `pairs` is NULL. */
const char *vf_replay_find(const char *pairs, const char *key, size_t *length);

/* ---- faults.c ---- */

/* A sweep answers vf_fault and vf_faulted through these functions. The first two are called under
 * the lock. */
typedef struct vf_fault_source {
    bool (*fires_at)(const char *label);
    bool (*has_fired)(void);
    bool (*surveys)(const char *label);
} vf_fault_source;

/* From now on, the source decides each fault point that is not paused. NULL ends that. */
void vf_faults_follow(const vf_fault_source *source);

/* Whether this is a sweep's clean run, and the sweep wants points with that label. It takes no
 * notice of pauses, and holds until the clean-up has ended. */
bool vf_sweep_surveys(const char *label);

bool vf_test_is_swept(void);
bool vf_faults_are_paused(void);

/* Whether the test has called vf_faults_allow_fork, and its function agrees now. Hold the lock. */
bool vf_faults_may_fork(void);

/* ---- stack.c ---- */

/* Adds the stack's frames, in a form that another process can describe after this one has ended.
 * Each is an offset in hex, a space, a path and a NUL. An empty frame ends them, and the text's own
 * NUL serves as that. */
void vf_stack_locate(vf_text *frames, const vf_stack *stack);

/* Adds the lines of vf_stack_text for such frames. */
void vf_stack_describe(vf_text *out, const char *frames);

/* ---- capture.c: what is printed ---- */

typedef struct vf_capture {
    FILE *stream, *file;
    int saved;
    vf_duplicates duplicates;
    FILE *duplicates_file; /* It takes what the duplicates write, and is NULL if there are none. */
    bool is_tests;         /* The test began it, and not the runner. */
    struct vf_capture *outer;
} vf_capture;

/* Gives false and errno on failure. */
bool vf_capture_start(vf_capture *capture, FILE *stream);

/* Ends the captures that began after `kept`, or all of them, and prints what they had caught. */
void vf_captures_give_back(const vf_capture *kept);

/* The test's captures of stdout and stderr, which a death assertion's child prints into. */
typedef struct vf_shared_captures {
    const vf_capture *captures[2]; /* Each may be NULL. */
    long starts[2];
} vf_shared_captures;

/* Call the first before the fork, the second in the child, and the third once it has ended. The
 * third adds what the captures have caught to the child's output. */
vf_shared_captures vf_captures_share(void);
void vf_captures_join(const vf_shared_captures *shared);
void vf_captures_copy(const vf_shared_captures *shared, vf_child *child);

/* ---- deaths.c: death assertions ---- */

/* A debt is something that a death assertion's child must do before it ends, such as meeting an
 * expectation. The child may die without warning, so it is the parent that checks. */
typedef struct vf_debt {
    vf_unmet kind;
    const char *place, *text, *complaint;
    bool is_paid;
} vf_debt;

/* Unless the child sets `is_paid`, its parent reports the text and the complaint. The texts
 * must be literals. It gives NULL outside a child, or if the log is full. */
vf_debt *vf_death_owe(vf_unmet kind, const char *place, const char *text, const char *complaint);

/* Judges the child of this thread's vf_detail_death_fork. `problem` stays
 * empty if it ended with that signal or exit status and printed the message, which may be NULL. */
void vf_death_explain(bool by_signal, int code, const char *message, vf_text *problem);

/* For a death test whose process another runner forks. Call the first before the fork, the second
 * in the child, and the third once the child has ended. The third makes what the child did count in
 * the test, and does nothing if no such death test is under way. */
void vf_foreign_death_prepare(void);
void vf_foreign_death_enter(void);
void vf_foreign_death_settle(void);

#endif
