/* The fake clock: its timers, how it moves, and its methods. */
#include <vfake/check/containers.h>
#include <vfake/check/death.h>
#include <vfake/check/lock.h>
#include <vfake/check/scope.h>
#include <vfake/detail/clock_pacer.h>

#include "waiters.h"

typedef struct {
    int64_t due;
    int64_t period; /* A timer with a period of 0 fires once. */
    void (*function)(void *context);
    void *context;
    size_t id; /* Ids count up from 1. */
} clock_timer;

typedef struct {
    VF_ARRAY(clock_timer) heap;
    VF_ARRAY(bool) is_pending; /* A timer's entry is at its id less one. */
} clock_timers;

typedef struct {
    int64_t now, wall;
} clock_times;

struct vf_fake_clock {
    vf_clock_impl impl;
    vf_failures failures;
    unsigned born;
    const void *free_thread; /* With .hold_sleepers, only this thread is not held. */
    clock_times times;
    fake_waiters sleepers;
    size_t held_by_pacer;
    clock_timers timers;
};

_Atomic(const vf_detail_clock_pacer *) vf_detail_clock_pacer_now;

/* The redirect must hear of each move of the clock and of each new timer. Hold no lock. */
static void tell_pacer(vf_fake_clock *fake) {
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    if (pacer) pacer->has_changed(fake);
}

/* ---- The timers form a binary heap. A cancelled timer stays in it until it reaches the top. ----
 */

static bool fires_before(const clock_timer *a, const clock_timer *b) {
    return a->due != b->due ? a->due < b->due : a->id < b->id;
}

static void push_timer(clock_timers *timers, clock_timer timer) {
    VF_PUSH(timers->heap, timer);
    clock_timer *heap = timers->heap.items;
    size_t at = timers->heap.count - 1;
    for (; at > 0 && fires_before(&timer, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = timer;
}

static clock_timer pop_timer(clock_timers *timers) {
    clock_timer *heap = timers->heap.items;
    const size_t count = --timers->heap.count;
    const clock_timer first = heap[0], last = heap[count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && fires_before(&heap[child + 1], &heap[child])) child++;
        if (!fires_before(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static bool timer_is_pending(const clock_timers *timers, size_t id) {
    return id > 0 && id <= timers->is_pending.count && timers->is_pending.items[id - 1];
}

static bool cancel_timer(clock_timers *timers, size_t id) {
    if (!timer_is_pending(timers, id)) return false;
    timers->is_pending.items[id - 1] = false;
    return true;
}

/* Gives when the first timer is due, or `latest` if that is sooner. */
static int64_t next_timer_due(clock_timers *timers, int64_t latest) {
    const clock_timer *first = timers->heap.items;
    while (timers->heap.count > 0 && !timer_is_pending(timers, first->id)) pop_timer(timers);
    return timers->heap.count > 0 && first->due < latest ? first->due : latest;
}

/* Takes the first timer if it is due by then. A periodic timer is set again. */
static bool take_timer(clock_timers *timers, int64_t by, clock_timer *out) {
    if (next_timer_due(timers, INT64_MAX) > by || timers->heap.count == 0) return false;
    clock_timer next = *out = pop_timer(timers);
    if (next.period > 0 && !__builtin_add_overflow(next.due, next.period, &next.due))
        push_timer(timers, next);
    else
        cancel_timer(timers, next.id);
    return true;
}

/* ---- Moving the clock ---- */

static void set_times(void *context, const void *times, size_t size) {
    vf_fake_clock *fake = context;
    vf_fakes_lock();
    fake->times = *(const clock_times *)times;
    vf_waiters_wake(&fake->sleepers, fake->times.now);
    vf_death_log(fake->born, set_times, fake, times, size);
    vf_fakes_unlock();
}

/* A timer or another thread may have gone past that time already. */
static void show_time(vf_fake_clock *fake, int64_t time) {
    if (time <= fake->times.now) return;
    const clock_times times = {time, vf_time_add(fake->times.wall, time - fake->times.now)};
    set_times(fake, &times, sizeof times);
}

/* A timer that fired in a death test's child must not fire again. A timer that the child set is not
 * replayed, because its context may have ended with the child. */
static void drop_fired_timer(void *context, const void *bytes, size_t size) {
    (void)size;
    vf_fake_clock *fake = context;
    clock_timer timer = *(const clock_timer *)bytes;
    vf_fakes_lock();
    if (timer_is_pending(&fake->timers, timer.id)) take_timer(&fake->timers, timer.due, &timer);
    vf_fakes_unlock();
}

/* Moves the clock on to that time, and fires the timers on the way. Hold the lock. */
static void run_clock_until(vf_fake_clock *fake, int64_t until) {
    for (clock_timer timer; take_timer(&fake->timers, until, &timer);) {
        vf_death_log(fake->born, drop_fired_timer, fake, &timer, sizeof timer);
        show_time(fake, timer.due);
        vf_fakes_unlock();
        vf_call_out(timer.function, timer.context);
        vf_fakes_lock();
    }
    show_time(fake, until);
}

void vf_fake_clock_advance(vf_fake_clock *fake, int64_t duration) {
    if (duration < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_clock_advance by a negative duration: only wall time can "
                                 "go back, with vf_fake_clock_set_wall");
    vf_fakes_lock();
    run_clock_until(fake, vf_time_add(fake->times.now, duration));
    vf_fakes_unlock();
    tell_pacer(fake);
}

void vf_fake_clock_set_wall(vf_fake_clock *fake, int64_t wall) {
    vf_fakes_lock();
    set_times(fake, &(clock_times){fake->times.now, wall}, sizeof(clock_times));
    vf_fakes_unlock();
    tell_pacer(fake);
}

static vf_fake_timer set_timer(vf_fake_clock *fake, int64_t delay, clock_timer timer) {
    if (!timer.function) vf_panic(VF_ERR_INVALID, "a fake clock's timer was given a null function");
    vf_fakes_lock();
    timer.due = vf_time_add(fake->times.now, delay > 0 ? delay : 0);
    VF_PUSH(fake->timers.is_pending, true);
    timer.id = fake->timers.is_pending.count;
    push_timer(&fake->timers, timer);
    vf_fakes_unlock();
    tell_pacer(fake);
    return (vf_fake_timer){timer.id};
}

vf_fake_timer vf_fake_clock_after(vf_fake_clock *fake, int64_t delay,
                                  void (*function)(void *context), void *context) {
    return set_timer(fake, delay, (clock_timer){.function = function, .context = context});
}

vf_fake_timer vf_fake_clock_every(vf_fake_clock *fake, int64_t period,
                                  void (*function)(void *context), void *context) {
    if (period <= 0) vf_panic(VF_ERR_INVALID, "vf_fake_clock_every needs a positive period");
    return set_timer(fake, period,
                     (clock_timer){.period = period, .function = function, .context = context});
}

static void cancel_timer_again(void *fake, const void *timer, size_t size) {
    (void)size;
    vf_fake_clock_cancel(fake, *(const vf_fake_timer *)timer);
}

bool vf_fake_clock_cancel(vf_fake_clock *fake, vf_fake_timer timer) {
    vf_fakes_lock();
    const bool was_pending = cancel_timer(&fake->timers, timer.id);
    vf_death_log(fake->born, cancel_timer_again, fake, &timer, sizeof timer);
    vf_fakes_unlock();
    return was_pending;
}

/* ---- The methods ---- */

enum { CLOCK_SLEEP, CLOCK_SLEEP_UNTIL };
static const vf_operation clock_operations[] = {{"clock.sleep", EINTR, false},
                                                {"clock.sleep_until", EINTR, false}};

static clock_times read_times(vf_clock self) {
    const vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    vf_fakes_lock();
    const clock_times times = fake->times;
    vf_fakes_unlock();
    return times;
}

static int64_t fake_monotonic(vf_clock self) {
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    if (pacer) pacer->was_read(VF_PROVIDER(vf_fake_clock, self));
    return read_times(self).now;
}

static int64_t fake_wall(vf_clock self) { return read_times(self).wall; }

static bool holds_this_thread(const vf_fake_clock *fake) {
    return fake->free_thread && fake->free_thread != vf_fakes_thread();
}

static int sleep_on_fake(vf_clock self, size_t operation, int64_t time) {
    vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    vf_fakes_test_cancel();
    int64_t deadline = operation == CLOCK_SLEEP ? vf_time_add(read_times(self).now, time) : time;
    if (pacer && !holds_this_thread(fake)) pacer->await_turn(fake, deadline, NULL, NULL);
    vf_fakes_lock();
    const int64_t start = fake->times.now;
    if (deadline < start) deadline = start;
    const int error = deadline > start ? vf_failures_check(&fake->failures, operation) : 0;
    if (error) deadline -= (deadline - start) / 2;
    run_clock_until(fake, holds_this_thread(fake) ? start : deadline);
    if (deadline > fake->times.now) vf_waiters_wait(&fake->sleepers, deadline);
    vf_fakes_unlock();
    tell_pacer(fake);
    return error;
}

static int fake_sleep(vf_clock self, int64_t duration) {
    return sleep_on_fake(self, CLOCK_SLEEP, duration);
}

static int fake_sleep_until(vf_clock self, int64_t deadline) {
    return sleep_on_fake(self, CLOCK_SLEEP_UNTIL, deadline);
}

/* Time stops at each timer, since a timer may bring what the caller waits for. */
static int fake_wait_until(vf_clock self, int64_t deadline, bool (*is_over)(void *context),
                           void *context) {
    vf_fake_clock *fake = VF_PROVIDER(vf_fake_clock, self);
    const vf_detail_clock_pacer *pacer = vf_detail_clock_pacer_now;
    if (pacer && pacer->await_turn(fake, deadline, is_over, context)) return 0;
    for (;;) {
        vf_fakes_test_cancel();
        const bool is_last_chance = fake_monotonic(self) >= deadline;
        if (is_over(context)) return 0;
        if (is_last_chance) return -ETIMEDOUT;
        bool has_ended = false;
        vf_fakes_lock();
        if (!holds_this_thread(fake))
            run_clock_until(fake, next_timer_due(&fake->timers, deadline));
        else if (deadline > fake->times.now)
            has_ended = vf_waiters_poll(&fake->sleepers, deadline, is_over, context);
        vf_fakes_unlock();
        tell_pacer(fake);
        if (has_ended) return 0;
    }
}

static void tear_down_clock(void *context) {
    vf_fake_clock *fake = context;
    vf_fakes_lock();
    const size_t sleepers = vf_waiters_abandon(&fake->sleepers);
    vf_heap_free(fake->timers.heap.items);
    vf_heap_free(fake->timers.is_pending.items);
    fake->timers = (clock_timers){0};
    vf_fakes_unlock();
    if (sleepers > 0)
        vf_report_unmet(VF_UNMET_RELEASE, NULL,
                        "threads still asleep on a fake clock when the test ended: %zu\n"
                        "    advance the clock past their sleeps, or cancel them, and join them",
                        sleepers);
}

vf_fake_clock *vf_fake_clock_new(const vf_fake_clock_options *options) {
    const vf_fake_clock_options chosen = options ? *options : (vf_fake_clock_options){0};
    if (chosen.monotonic < 0)
        vf_panic(VF_ERR_INVALID, "vf_fake_clock_new: .monotonic can't be negative");
    vf_fake_clock *fake =
        VF_NEW(vf_fake_clock,
               .impl = {.monotonic = fake_monotonic,
                        .wall = fake_wall,
                        .sleep = fake_sleep,
                        .sleep_until = fake_sleep_until,
                        .wait_until = fake_wait_until},
               .failures = VF_FAILURES(clock_operations), .born = vf_death_depth(),
               .free_thread = chosen.hold_sleepers ? vf_fakes_thread() : NULL,
               .times = {chosen.monotonic, chosen.wall ? chosen.wall : 946684800 * VF_SECOND});
    vf_list_init(&fake->sleepers.list);
    vf_at_teardown(tear_down_clock, fake);
    return fake;
}

vf_clock vf_fake_clock_resource(vf_fake_clock *fake) {
    return vf_clock_create_custom(0, &fake->impl);
}

vf_failures *vf_fake_clock_failures(vf_fake_clock *fake) { return &fake->failures; }

size_t vf_fake_clock_sleepers(vf_fake_clock *fake) {
    vf_fakes_lock();
    const size_t sleepers = fake->sleepers.count + fake->held_by_pacer;
    vf_fakes_unlock();
    return sleepers;
}

/* ---- What the redirect asks ---- */

vf_fake_clock *vf_detail_fake_clock_of(vf_clock clock) {
    return clock.impl->sleep == fake_sleep ? VF_PROVIDER(vf_fake_clock, clock) : NULL;
}

vf_detail_clock_view vf_detail_view_clock(vf_fake_clock *fake) {
    vf_fakes_lock();
    const vf_detail_clock_view view = {.now = fake->times.now,
                                       .next_timer = next_timer_due(&fake->timers, INT64_MAX),
                                       .next_sleeper = vf_waiters_next_due(&fake->sleepers),
                                       .holds_sleepers = fake->free_thread != NULL,
                                       .holds_this_thread = holds_this_thread(fake)};
    vf_fakes_unlock();
    return view;
}

void vf_detail_count_held_wait(vf_fake_clock *fake, bool begins) {
    vf_fakes_lock();
    fake->held_by_pacer = begins ? fake->held_by_pacer + 1 : fake->held_by_pacer - 1;
    vf_fakes_unlock();
}
