/* A timed wait lets the clock move only when nothing else could end it: every other thread is
 * blocked, and every other timed wait has tried again since then. The clock then moves to the
 * earliest deadline of all. A thread that never blocks holds a wait up for its real length. */
#include "redirect/time/waits.h"

#include <unistd.h>

#include <vfake/check/containers.h>

#include "check/lock.h"

enum { NAP_NANOSECONDS = 100000 };

static vf_link waits = {&waits, &waits};

/* This grows when a wait begins or ends, and when one asks the others to try again. */
static uint64_t wait_events, last_arrival_or_exit;

static atomic_bool are_ending;

#define WAIT_AT(position) VF_CONTAINER(vf_timed_wait, link, position)

static void nap(void) { nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL); }

static bool is_waiting(pid_t thread) {
    bool found = false;
    vf_lock_library();
    VF_LIST_EACH(link, &waits) found |= WAIT_AT(link)->thread == thread;
    vf_unlock_library();
    return found;
}

static int64_t next_deadline(const vf_timed_wait *self, int64_t now) {
    int64_t next = self->deadline;
    vf_lock_library();
    VF_LIST_EACH(link, &waits) {
        const int64_t deadline = WAIT_AT(link)->deadline;
        if (deadline > now && deadline < next) next = deadline;
    }
    vf_unlock_library();
    return next;
}

static bool try_again(vf_timed_wait *self) {
    vf_lock_library();
    const uint64_t event = wait_events;
    vf_unlock_library();
    if (self->attempt(self)) return true;
    vf_lock_library();
    self->looked_at = event;
    vf_unlock_library();
    return false;
}

/* `asked` is the event at which this wait last found the other threads blocked, or 0. */
static bool is_all_quiet(uint64_t *asked, int64_t now) {
    if (vf_any_thread_runs(is_waiting)) return *asked = 0, false;
    vf_lock_library();
    bool is_quiet = *asked > last_arrival_or_exit;
    if (!is_quiet) *asked = ++wait_events;
    VF_LIST_EACH(link, &waits)
        is_quiet &= WAIT_AT(link)->looked_at >= *asked && WAIT_AT(link)->deadline > now;
    vf_unlock_library();
    return is_quiet;
}

typedef struct {
    vf_timed_wait *wait;
    bool has_succeeded;
} step_state;

/* The clock asks this before it moves. True keeps it where it is. */
static bool is_step_over(void *context) {
    step_state *state = context;
    vf_timed_wait *self = state->wait;
    vf_own_enter();
    bool is_over = true;
    for (uint64_t asked = 0; !(state->has_succeeded = try_again(self)) && !are_ending;) {
        const int64_t now = vf_clock_monotonic(self->clock);
        if (now < self->step && next_deadline(self, now) != self->step) break;
        const bool had_asked = asked != 0;
        if (now >= self->step || is_all_quiet(&asked, now) ||
            vf_clock_monotonic(vf_system_clock()) >= self->real_limit) {
            is_over = false;
            break;
        }
        if (had_asked || !asked) nap();
    }
    vf_own_leave();
    return is_over;
}

static void end_wait(vf_timed_wait *self) {
    vf_lock_library();
    vf_list_remove(&self->link);
    last_arrival_or_exit = ++wait_events;
    vf_unlock_library();
    if (self->mutex) self->answer = -pthread_mutex_lock(self->mutex);
}

static void cancel_wait(void *self) {
    end_wait(self);
    vf_heap_free(self);
    vf_lift_mark();
}

static bool wait_step_by_step(vf_timed_wait *self) {
    step_state state = {self, false};
    int64_t now = vf_clock_monotonic(self->clock);
    self->real_limit =
        vf_time_add(vf_clock_monotonic(vf_system_clock()), vf_time_add(self->deadline, -now));
    for (; !state.has_succeeded && !are_ending && now < self->deadline;
         now = vf_clock_monotonic(self->clock)) {
        self->step = next_deadline(self, now);
        if (self->clock.impl->wait_until)
            vf_clock_wait_until(self->clock, self->step, is_step_over, &state);
        else if (!is_step_over(&state))
            vf_clock_sleep_until(self->clock, self->step);
    }
    return state.has_succeeded || self->attempt(self);
}

/* The list holds a copy on the heap, because a timer that fails the test jumps out of the wait. */
bool vf_wait_timed(vf_timed_wait *wait) {
    vf_timed_wait *self = vf_heap_allocate(sizeof *self);
    *self = *wait;
    self->thread = gettid();
    vf_lock_library();
    vf_list_append(&waits, &self->link);
    last_arrival_or_exit = ++wait_events;
    vf_unlock_library();
    if (self->mutex) self->answer = -pthread_mutex_unlock(self->mutex);
    if (self->answer) self->mutex = NULL;
    volatile bool has_succeeded = true;
    pthread_cleanup_push(cancel_wait, self);
    pthread_testcancel();
    if (!self->answer) has_succeeded = wait_step_by_step(self);
    pthread_cleanup_pop(false);
    end_wait(self);
    *wait = *self;
    vf_heap_free(self);
    return has_succeeded || wait->is_signalled;
}

/* Drops the waits that the thread has jumped out of. Gives whether others are left. */
static bool drop_waits(pid_t thread) {
    vf_lock_library();
    for (vf_link *link = waits.next, *next; link != &waits; link = next) {
        next = link->next;
        if (WAIT_AT(link)->thread != thread) continue;
        vf_list_remove(link);
        vf_heap_free(WAIT_AT(link));
    }
    const bool has_more = !vf_list_is_empty(&waits);
    vf_unlock_library();
    return has_more;
}

void vf_waits_end(void) {
    are_ending = true;
    while (drop_waits(gettid())) nap();
    are_ending = false;
}

static void forget_other_threads(void) { vf_list_init(&waits); }

__attribute__((constructor)) static void prepare_waits_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_other_threads);
}

void vf_waits_signal(const pthread_cond_t *condition, bool all) {
    vf_lock_library();
    VF_LIST_EACH(link, &waits) {
        vf_timed_wait *wait = WAIT_AT(link);
        if (wait->subject != condition || wait->is_signalled) continue;
        wait->is_signalled = true;
        if (!all) break;
    }
    vf_unlock_library();
}
