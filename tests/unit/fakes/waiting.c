/* Threads that wait in a fake: how they wake, and how they are cancelled. */
#include <vfake/fakes/clock.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <pthread.h>
#include <stdatomic.h>

VF_SUITE("unit.fakes.waiting");

static vf_fake_clock *holding;
static vf_fake_stream *peer;
static atomic_bool has_come;
static atomic_int result;

VF_BEFORE_EACH {
    holding = vf_fake_clock_new(&(vf_fake_clock_options){.hold_sleepers = true});
    peer = vf_fake_stream_new(NULL);
    has_come = false;
    result = 1;
}

static bool event_has_come(void *unused) {
    (void)unused;
    return has_come;
}

static void bring_event(void *unused) {
    (void)unused;
    has_come = true;
}

static void *sleep_a_second(void *unused) {
    result = vf_clock_sleep(vf_fake_clock_resource(holding), VF_SECOND);
    return unused;
}

static void *wait_a_second(void *unused) {
    result = vf_clock_wait_until(vf_fake_clock_resource(holding), VF_SECOND, event_has_come, NULL);
    return unused;
}

static void *read_a_byte(void *unused) {
    result = (int)vf_stream_read(vf_fake_stream_resource(peer), &(char){0}, 1);
    return unused;
}

static size_t waiting_threads(void) {
    return vf_fake_clock_sleepers(holding) + vf_fake_stream_readers(peer);
}

static pthread_t start_waiting(void *(*wait)(void *unused)) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, wait, NULL), 0);
    VF_ASSERT_EVENTUALLY(waiting_threads() == 1);
    return thread;
}

static const struct {
    const char *name;
    void *(*wait)(void *unused);
} waits[] = {{"sleep", sleep_a_second}, {"wait_until", wait_a_second}, {"read", read_a_byte}};

VF_TEST_EACH(a_cancelled_thread_stops_waiting_and_the_fake_works_on, waits) {
    const pthread_t thread = start_waiting(row->wait);
    void *ending = NULL;
    pthread_cancel(thread);
    pthread_join(thread, &ending);
    VF_ASSERT(ending == PTHREAD_CANCELED);
    VF_ASSERT_EQ(waiting_threads(), 0);

    const pthread_t next = start_waiting(row->wait);
    vf_fake_clock_advance(holding, VF_HOUR);
    vf_fake_stream_hang_up(peer);
    pthread_join(next, NULL);
    VF_ASSERT_LE((int)result, 0);
}

__attribute__((weak)) void __asan_init(void);

static void *cancel_self_and_write(void *unused) {
    pthread_cancel(pthread_self());
    vf_stream_write(vf_fake_stream_resource(peer), "a", 1);
    return unused;
}

VF_TEST(a_write_is_a_cancellation_point) {
    if (__asan_init) vf_skip("ASan reports the frames that a cancellation has unwound");
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, cancel_self_and_write, NULL), 0);
    pthread_join(thread, NULL);
    VF_ASSERT_EQ(vf_fake_stream_written(peer, NULL), "");
}

VF_TEST(a_held_wait_ends) {
    const pthread_t thread = start_waiting(wait_a_second);
    vf_fake_clock_advance(holding, VF_SECOND - 1);
    VF_ASSERT_EQ(waiting_threads(), 1);
    VF_IT("with its event") {
        has_come = true;
        pthread_join(thread, NULL);
        VF_ASSERT_EQ((int)result, 0);
    }
    VF_IT("at its deadline") {
        vf_fake_clock_advance(holding, 1);
        pthread_join(thread, NULL);
        VF_ASSERT_EQ((int)result, -ETIMEDOUT);
    }
}

VF_TEST(a_wait_that_is_not_held_stops_at_the_timer_that_brings_its_event) {
    vf_fake_clock_cancel(holding, vf_fake_clock_after(holding, 3, bring_event, NULL));
    vf_fake_clock_after(holding, 7, bring_event, NULL);
    wait_a_second(NULL);
    VF_ASSERT_EQ((int)result, 0);
    VF_ASSERT_EQ(vf_clock_monotonic(vf_fake_clock_resource(holding)), 7);
}
