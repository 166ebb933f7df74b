#include <vfake/fakes/clock.h>
#include <vfake/test.h>

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

VF_SUITE("contract.clock");

static vf_clock open_fake(void) { return vf_fake_clock_resource(vf_fake_clock_new(NULL)); }

VF_PROVIDERS(clocks, vf_clock, {"real", vf_system_clock}, {"fake", open_fake});

VF_CONTRACT(monotonic_time_never_goes_back, clocks, clock) {
    int64_t before = 0;
    for (int i = 0; i < 1000; i++) {
        const int64_t now = vf_clock_monotonic(clock);
        VF_ASSERT_GE(now, before);
        before = now;
    }
}

VF_CONTRACT(wall_time_is_nanoseconds_since_1970, clocks, clock) {
    const int64_t year = 1970 + vf_clock_wall(clock) / (365 * 24 * VF_HOUR);
    VF_ASSERT_GE(year, 2000);
    VF_ASSERT_LT(year, 2200);
}

VF_CONTRACT(a_sleep_lasts_at_least_its_duration, clocks, clock) {
    const int64_t start = vf_clock_monotonic(clock), wall = vf_clock_wall(clock);
    VF_ASSERT_EQ(vf_clock_sleep(clock, 2 * VF_MILLISECOND), 0);
    VF_ASSERT_GE(vf_clock_monotonic(clock) - start, 2 * VF_MILLISECOND);
    VF_ASSERT_NE(vf_clock_wall(clock), wall);
}

VF_CONTRACT(sleep_until_reaches_its_deadline, clocks, clock) {
    const int64_t deadline = vf_clock_monotonic(clock) + 2 * VF_MILLISECOND;
    VF_ASSERT_EQ(vf_clock_sleep_until(clock, deadline), 0);
    VF_ASSERT_GE(vf_clock_monotonic(clock), deadline);
}

VF_CONTRACT(a_past_deadline_or_negative_sleep_ends_at_once, clocks, clock) {
    const int64_t start = vf_clock_monotonic(clock), past[] = {0, -1, -VF_HOUR, INT64_MIN};
    for (size_t i = 0; i < sizeof past / sizeof *past; i++) {
        VF_ASSERT_EQ(vf_clock_sleep(clock, past[i]), 0);
        VF_ASSERT_EQ(vf_clock_sleep_until(clock, past[i]), 0);
    }
    VF_ASSERT_EQ(vf_clock_sleep_until(clock, start), 0);
    VF_ASSERT_GE(vf_clock_monotonic(clock), start);
    VF_ASSERT_LT(vf_clock_monotonic(clock) - start, VF_MINUTE);
}

static bool is_true(void *flag) { return *(const bool *)flag; }

VF_CONTRACT(a_wait_ends_with_its_event_or_at_its_deadline, clocks, clock) {
    const int64_t deadline = vf_clock_monotonic(clock) + 3 * VF_MILLISECOND;
    VF_ASSERT_EQ(vf_clock_wait_until(clock, INT64_MAX, is_true, &(bool){true}), 0);
    VF_ASSERT_EQ(vf_clock_wait_until(clock, INT64_MIN, is_true, &(bool){true}), 0);
    VF_ASSERT_EQ(vf_clock_wait_until(clock, deadline, is_true, &(bool){false}), -ETIMEDOUT);
    VF_ASSERT_GE(vf_clock_monotonic(clock), deadline);
}

typedef struct {
    vf_clock clock;
    int64_t time;
} alarm_clock;

static bool has_rung(void *context) {
    const alarm_clock *alarm = context;
    return vf_clock_monotonic(alarm->clock) >= alarm->time;
}

VF_CONTRACT(an_event_at_the_deadline_is_not_missed, clocks, clock) {
    alarm_clock alarm = {clock, vf_clock_monotonic(clock) + 3 * VF_MILLISECOND};
    VF_ASSERT_EQ(vf_clock_wait_until(clock, alarm.time, has_rung, &alarm), 0);
}

__attribute__((weak)) void __asan_init(void);

static void *cancel_self_and_sleep(void *clock) {
    pthread_cancel(pthread_self());
    vf_clock_sleep(*(const vf_clock *)clock, 0);
    return NULL;
}

VF_CONTRACT(a_sleep_is_a_cancellation_point, clocks, clock) {
    if (__asan_init) vf_skip("ASan reports the frames that a cancellation has unwound");
    pthread_t thread;
    void *result = NULL;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, cancel_self_and_sleep, &clock), 0);
    pthread_join(thread, &result);
    VF_ASSERT(result == PTHREAD_CANCELED);
}

static void ignore_signal(int number) { (void)number; }

static void stop_signals(void *unused) {
    (void)unused;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static vf_clock interrupt_real(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    vf_defer(stop_signals, NULL);
    return vf_system_clock();
}

static vf_clock interrupt_fake(void) {
    vf_fake_clock *fake = vf_fake_clock_new(NULL);
    vf_fake_clock_fail(fake, "*", .times = VF_EVERY_TIME);
    return vf_fake_clock_resource(fake);
}

VF_PROVIDERS(interrupted, vf_clock, {"real", interrupt_real}, {"fake", interrupt_fake});

VF_CONTRACT(even_the_longest_sleep_can_be_interrupted, interrupted, clock) {
    VF_ASSERT_EQ(vf_clock_sleep(clock, INT64_MAX), -EINTR);
    VF_ASSERT_EQ(vf_clock_sleep_until(clock, INT64_MAX), -EINTR);
}

VF_CONTRACT(resuming_an_interrupted_sleep_reaches_the_deadline, interrupted, clock) {
    const int64_t deadline = vf_clock_monotonic(clock) + 10 * VF_MILLISECOND;
    int result = -EINTR;
    while (result == -EINTR) result = vf_clock_sleep_until(clock, deadline);
    VF_ASSERT_EQ(result, 0);
    VF_ASSERT_GE(vf_clock_monotonic(clock), deadline);
}
