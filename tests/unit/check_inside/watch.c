#include "watch.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

enum { BILLION = 1000000000, NOT_ZERO = 0xA5 };

bool heap_is_full;
struct watched_clock watched_clock;

static _Thread_local struct {
    bool on;
    long blocks;
    const char *unmarked_call;
} watch;

static void note_call(const char *function) {
    if (watch.on && vf_own_depth == 0) watch.unmarked_call = function;
}

/* Dirty, as memory from a heap in long use is. */
static void *counted(const char *function, void *block, size_t dirty_size) {
    note_call(function);
    watch.blocks += block != NULL;
    return block && watch.on ? memset(block, NOT_ZERO, dirty_size) : block;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size) {
    const bool refuses = heap_is_full || (watch.on && size == 0); /* as C allows */
    return counted("malloc", refuses ? NULL : __real_malloc(size), size);
}

WRAP(void *, calloc, size_t count, size_t size) {
    return counted("calloc", heap_is_full ? NULL : __real_calloc(count, size), 0);
}

WRAP(void *, memalign, size_t alignment, size_t size) {
    return counted("memalign", heap_is_full ? NULL : __real_memalign(alignment, size), size);
}

WRAP(void *, realloc, void *block, size_t size) {
    watch.blocks -= block != NULL;
    return counted("realloc", heap_is_full ? NULL : __real_realloc(block, size), 0);
}

WRAP(void, free, void *block) {
    note_call("free");
    watch.blocks -= block != NULL;
    __real_free(block);
}

WRAP(int, clock_gettime, clockid_t clock, struct timespec *now) {
    note_call("clock_gettime");
    if (!watched_clock.stopped) return __real_clock_gettime(clock, now);
    *now = (struct timespec){(time_t)(watched_clock.now / BILLION),
                             (long)(watched_clock.now % BILLION)};
    watched_clock.now += watched_clock.step;
    return 0;
}

WRAP(int, nanosleep, const struct timespec *span, struct timespec *left) {
    note_call("nanosleep");
    if (!watched_clock.stopped) return __real_nanosleep(span, left);
    const int64_t nap = (int64_t)span->tv_sec * BILLION + span->tv_nsec;
    if (watched_clock.naps++ == 0) watched_clock.first_nap = nap;
    if (nap > watched_clock.longest_nap) watched_clock.longest_nap = nap;
    watched_clock.now += nap;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct {
    void (*body)(void);
    unsigned depth_after;
    long leaked;
    const char *unmarked_call;
} watched_run;

static void call_body(void *context) {
    watched_run *run = context;
    run->body();
    run->depth_after = vf_own_depth;
}

static void *watch_body(void *context) {
    watched_run *run = context;
    const long blocks = watch.blocks;
    vf_clean_up_only_newer(true);
    watch.on = true;
    vf_scope_guard(call_body, run);
    vf_scope_clean_up();
    watch.on = false;
    vf_clean_up_only_newer(false);
    run->depth_after |= vf_own_depth;
    run->leaked = watch.blocks - blocks;
    run->unmarked_call = watch.unmarked_call;
    return NULL;
}

static void nothing(void *unused) { (void)unused; }

static const vf_outcome *watched(vf_scope scope, void (*body)(void), bool on_thread) {
    vf_defer(nothing, NULL); /* the clean-up stacks keep their memory, so they get it now */
    vf_at_teardown(nothing, NULL);
    scope.outcome = VF_NEW(vf_outcome);
    const vf_scope outer = vf_current;
    watched_run run = {.body = body};
    pthread_t thread;
    vf_current = scope;
    if (on_thread)
        errno = pthread_create(&thread, NULL, watch_body, &run) || pthread_join(thread, NULL);
    else
        watch_body(&run);
    vf_current = outer;
    watched_clock.stopped = false;
    if (on_thread) VF_ASSERT_EQ(errno, 0);
    VF_ASSERT_EQ(run.depth_after, 0);
    VF_ASSERT_EQ(run.unmarked_call, NULL);
    VF_ASSERT_EQ(run.leaked, 0);
    return scope.outcome;
}

const vf_outcome *outcome_in(vf_scope scope, void (*body)(void)) {
    return watched(scope, body, false);
}

const vf_outcome *outcome_of(void (*body)(void)) { return outcome_in((vf_scope){0}, body); }

const char *report_on_thread(void (*body)(void)) {
    return watched((vf_scope){0}, body, true)->report;
}

void assert_passes(void (*body)(void)) {
    const vf_outcome *outcome = outcome_of(body);
    VF_ASSERT(!outcome->failed && !outcome->cut_short, "\n%s", outcome->report);
}
