#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/time.h>

#include <vfake/fakes/clock.h>

#include "places.h"
#include "support/growth.h"
#include "support/machine.h"

VF_SUITE("redirect.clock");

#define WITH_CLOCK(name) VF_TEST_WITH(name, (vf_clock, clock), (vf_fake_clock *, fake))

static struct timespec in_seconds(clockid_t id, time_t seconds) {
    struct timespec time;
    VF_ASSERT_EQ(clock_gettime(id, &time), 0);
    time.tv_sec += seconds;
    return time;
}

WITH_CLOCK(every_clock_shows_the_providers_time) {
    vf_fake_clock_advance(fake, 5 * VF_SECOND);
    vf_fake_clock_set_wall(fake, 1000 * VF_SECOND + 7 * VF_MICROSECOND);
    vf_redirect(.clock = clock);
    struct timeval coarse;
    struct timespec exact;
    VF_ASSERT_EQ(time(NULL), 1000);
    VF_ASSERT(gettimeofday(&coarse, NULL) == 0 && coarse.tv_usec == 7);
    VF_ASSERT(timespec_get(&exact, TIME_UTC) == TIME_UTC && exact.tv_nsec == 7000);
    VF_ASSERT_EQ(in_seconds(CLOCK_MONOTONIC, 0).tv_sec, 5);
    vf_redirect_pause();
    VF_ASSERT_GT(time(NULL), 1000000000);
}

WITH_CLOCK(every_sleep_moves_the_clock) {
    vf_redirect(.clock = clock);
    const struct timespec later = in_seconds(CLOCK_REALTIME, 3600);
    VF_ASSERT_EQ(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &later, NULL), 0);
    VF_ASSERT_EQ(sleep(3600), 0);
    VF_ASSERT_EQ(usleep(2) | nanosleep(&(struct timespec){0, 3}, NULL), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 2 * VF_HOUR + 2003);
    ASSERT_FAILS(nanosleep(&(struct timespec){0, -1}, NULL), EINVAL);
}

WITH_CLOCK(an_interrupted_sleep_says_what_is_left) {
    vf_redirect(.clock = clock);
    vf_fake_clock_fail(fake, "sleep");
    struct timespec left;
    ASSERT_FAILS(nanosleep(&(struct timespec){10, 0}, &left), EINTR);
    VF_ASSERT_EQ(left.tv_sec, 5);
}

WITH_CLOCK(every_timed_wait_ends_at_its_deadline) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t on_wall = PTHREAD_COND_INITIALIZER, on_monotonic;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&on_monotonic, &attributes);
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    const int events = epoll_create1(0);
    vf_redirect(.clock = clock);
    pthread_mutex_lock(&mutex);
    struct timespec deadline = in_seconds(CLOCK_REALTIME, 100);
    VF_ASSERT_EQ(pthread_cond_timedwait(&on_wall, &mutex, &deadline), ETIMEDOUT);
    deadline = in_seconds(CLOCK_MONOTONIC, 100);
    VF_ASSERT_EQ(pthread_cond_timedwait(&on_monotonic, &mutex, &deadline), ETIMEDOUT);
    deadline = in_seconds(CLOCK_REALTIME, 100);
    VF_ASSERT_EQ(pthread_mutex_timedlock(&mutex, &deadline), ETIMEDOUT);
    pthread_mutex_unlock(&mutex);
    deadline = in_seconds(CLOCK_REALTIME, 100);
    ASSERT_FAILS(sem_timedwait(&semaphore, &deadline), ETIMEDOUT);
    struct timeval timeout = {100, 0};
    VF_ASSERT_EQ(select(0, NULL, NULL, NULL, &timeout) | poll(NULL, 0, 100000), 0);
    VF_ASSERT_EQ(timeout.tv_sec, 0);
    VF_ASSERT_EQ(epoll_wait(events, &(struct epoll_event){0}, 1, 100000) | close(events), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 700 * VF_SECOND);
}

WITH_CLOCK(each_id_reads_its_own_kind_of_time) {
    static const clockid_t walls[] = {CLOCK_REALTIME_COARSE, CLOCK_TAI},
                           steady[] = {CLOCK_BOOTTIME, CLOCK_MONOTONIC_RAW, CLOCK_MONOTONIC_COARSE};
    vf_fake_clock_advance(fake, 123456789 * VF_SECOND);
    vf_fake_clock_set_wall(fake, 1000 * VF_SECOND);
    vf_redirect(.clock = clock);
    for (size_t i = 0; i < 2; i++) VF_ASSERT_EQ(in_seconds(walls[i], 0).tv_sec, 1000);
    for (size_t i = 0; i < 3; i++) VF_ASSERT_EQ(in_seconds(steady[i], 0).tv_sec, 123456789);
    VF_ASSERT_LT(in_seconds(CLOCK_PROCESS_CPUTIME_ID, 0).tv_sec, 1000);
    time_t now = 0;
    struct timezone zone = {1, 1};
    VF_ASSERT(time(&now) == 1000 && now == 1000);
    VF_ASSERT(gettimeofday(&(struct timeval){0}, &zone) == 0 && zone.tz_minuteswest == 0);
    VF_ASSERT_EQ(timespec_get(&(struct timespec){0}, 77), 0);
}

VF_TEST_WITH(time_is_real_if_only_files_are_redirected, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    struct timeval now;
    VF_ASSERT(gettimeofday(&now, NULL) == 0 && now.tv_sec > 1000000000);
    VF_ASSERT_NEAR(time(NULL), now.tv_sec, 60);
    const struct timespec past = {1, 0};
    sem_t never;
    sem_init(&never, 0, 0);
    ASSERT_FAILS(sem_timedwait(&never, &past), ETIMEDOUT);
    VF_ASSERT_EQ(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &past, NULL) | (int)sleep(0), 0);
    VF_ASSERT_EQ(select(0, NULL, NULL, NULL, &(struct timeval){0, 1}), 0);
}

WITH_CLOCK(a_sleep_counts_from_where_the_clock_stands) {
    vf_fake_clock_advance(fake, 100 * VF_SECOND);
    vf_redirect(.clock = clock);
    VF_ASSERT_EQ(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){150, 0}, NULL),
                 0);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 150 * VF_SECOND);
    struct timespec left = {77, 0};
    VF_ASSERT(nanosleep(&(struct timespec){1, 0}, &left) == 0 && left.tv_sec == 77);
    vf_fake_clock_fail(fake, "sleep");
    VF_ASSERT_EQ(sleep(10), 5);
    vf_fake_clock_fail(fake, "sleep");
    ASSERT_FAILS(usleep(10), EINTR);
}

WITH_CLOCK(a_bad_deadline_moves_nothing) {
    const struct timespec bad = {2000000000, 1000000000};
    sem_t never;
    sem_init(&never, 0, 0);
    vf_redirect(.clock = clock);
    VF_ASSERT_EQ(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &bad, NULL), EINVAL);
    ASSERT_FAILS(sem_timedwait(&never, &bad), EINVAL);
    ASSERT_FAILS(ppoll(NULL, 0, &bad, NULL), EINVAL);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 0);
}

WITH_CLOCK(what_is_free_is_taken_even_after_the_deadline) {
    const struct timespec past = {1, 0};
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    sem_t ready;
    sem_init(&ready, 0, 2);
    vf_redirect(.clock = clock);
    VF_ASSERT_EQ(sem_timedwait(&ready, &past) | pthread_mutex_timedlock(&mutex, &past), 0);
    const struct timespec later = in_seconds(CLOCK_REALTIME, 100);
    VF_ASSERT_EQ(sem_timedwait(&ready, &later) | pthread_mutex_unlock(&mutex), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 0);
}

WITH_CLOCK(a_wait_without_its_mutex_is_an_error) {
    if (is_under_a_checker()) vf_skip("a checker may report the mistake");
    pthread_mutexattr_t checking;
    pthread_mutexattr_init(&checking);
    pthread_mutexattr_settype(&checking, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_t mutex;
    pthread_mutex_init(&mutex, &checking);
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    vf_redirect(.clock = clock);
    const struct timespec later = in_seconds(CLOCK_REALTIME, 100);
    VF_ASSERT_EQ(pthread_cond_timedwait(&condition, &mutex, &later), EPERM);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 0);
}

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_set;
} event;

static event *new_event(void) {
    return VF_NEW(event, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false);
}

static void set_event(void *context) {
    event *self = context;
    pthread_mutex_lock(&self->mutex);
    self->is_set = true;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_signal(&self->changed);
}

static int await_event(event *self, time_t seconds) {
    const struct timespec deadline = in_seconds(CLOCK_REALTIME, seconds);
    int error = 0;
    pthread_mutex_lock(&self->mutex);
    while (!self->is_set && !error)
        error = pthread_cond_timedwait(&self->changed, &self->mutex, &deadline);
    pthread_mutex_unlock(&self->mutex);
    return error;
}

WITH_CLOCK(a_timer_can_end_a_wait_early) {
    vf_redirect(.clock = clock);
    event *done = new_event();
    vf_fake_clock_after(fake, 30 * VF_SECOND, set_event, done);
    VF_ASSERT_EQ(await_event(done, 100), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 30 * VF_SECOND);
}

static void *work_then_set(void *done) {
    for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 50;) continue;
    set_event(done);
    return NULL;
}

static void *time_out_then_set(void *done) {
    VF_ASSERT_EQ(await_event(new_event(), 10), ETIMEDOUT);
    set_event(done);
    return NULL;
}

static const struct {
    const char *name;
    void *(*run)(void *done);
    int64_t ends_at;
} other_threads[] = {{"working", work_then_set, 0}, {"waiting", time_out_then_set, 10 * VF_SECOND}};

VF_TEST_EACH(a_wait_does_not_time_out_ahead_of_another_thread, other_threads) {
    const vf_clock clock = vf_fake_clock_resource(vf_fake_clock_new(NULL));
    vf_redirect(.clock = clock);
    event *done = new_event();
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, row->run, done), 0);
    VF_ASSERT_EQ(await_event(done, 100), 0);
    pthread_join(thread, NULL);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), row->ends_at);
}

VF_TEST(a_held_thread_waits_until_the_clock_is_advanced) {
    vf_fake_clock *fake = vf_fake_clock_new(&(vf_fake_clock_options){.hold_sleepers = true});
    vf_redirect(.clock = vf_fake_clock_resource(fake));
    event *done = new_event();
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, time_out_then_set, done), 0);
    VF_ASSERT_EVENTUALLY(vf_fake_clock_sleepers(fake) == 1);
    VF_ASSERT_EQ(await_event(done, 9), ETIMEDOUT);
    vf_fake_clock_advance(fake, VF_SECOND);
    pthread_join(thread, NULL);
    VF_ASSERT(done->is_set);
}

static void write_log(void *unused) {
    (void)unused;
    put("log", vf_format("%lld", (long long)time(NULL)));
}

VF_TEST_WITH(a_timers_calls_are_redirected_too, (vf_fs, fs), (vf_clock, clock),
             (vf_fake_clock *, fake)) {
    on_the_kernel();
    vf_redirect(.fs = fs, .clock = clock);
    vf_fake_clock_after(fake, VF_SECOND, write_log, NULL);
    sleep(2);
    VF_ASSERT_FILE(fs, "log", "946684801");
}

static void *wait_for_an_hour(void *unused) {
    poll(NULL, 0, 3600 * 1000);
    return unused;
}

static void join_thread(void *thread) { pthread_join(*(pthread_t *)thread, NULL); }

VF_TEST(a_wait_ends_with_the_redirect, .timeout = 20) {
    vf_fake_clock *fake = vf_fake_clock_new(&(vf_fake_clock_options){.hold_sleepers = true});
    pthread_t *thread = VF_NEW(pthread_t);
    vf_at_teardown(join_thread, thread);
    vf_redirect(.clock = vf_fake_clock_resource(fake));
    VF_ASSERT_EQ(pthread_create(thread, NULL, wait_for_an_hour, NULL), 0);
    VF_ASSERT_EVENTUALLY(vf_fake_clock_sleepers(fake) == 1);
}

static pthread_mutex_t gate_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gate = PTHREAD_COND_INITIALIZER;

static void *wait_at_the_gate(void *answer) {
    const struct timespec deadline = in_seconds(CLOCK_REALTIME, 100);
    pthread_mutex_lock(&gate_mutex);
    *(int *)answer = pthread_cond_timedwait(&gate, &gate_mutex, &deadline);
    pthread_mutex_unlock(&gate_mutex);
    return NULL;
}

WITH_CLOCK(a_broadcast_ends_every_timed_wait) {
    vf_redirect(.clock = clock);
    pthread_t threads[3];
    int answers[3];
    for (size_t i = 0; i < 3; i++) pthread_create(&threads[i], NULL, wait_at_the_gate, &answers[i]);
    VF_ASSERT_EQ(poll(NULL, 0, 1000), 0); /* This ends only once all three are waiting. */
    pthread_mutex_lock(&gate_mutex);
    pthread_cond_broadcast(&gate);
    pthread_mutex_unlock(&gate_mutex);
    for (size_t i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    VF_ASSERT_ARRAY_EQ(answers, 3, VF_ITEMS(int, 0, 0, 0));
    VF_ASSERT_EQ(vf_clock_monotonic(clock), VF_SECOND);
}

WITH_CLOCK(a_signal_ends_one_wait_on_its_own_condition) {
    pthread_cond_t other = PTHREAD_COND_INITIALIZER;
    vf_redirect(.clock = clock);
    pthread_t threads[3];
    int answers[3];
    for (size_t i = 0; i < 3; i++) pthread_create(&threads[i], NULL, wait_at_the_gate, &answers[i]);
    VF_ASSERT_EQ(poll(NULL, 0, 1000), 0);
    pthread_cond_broadcast(&other);
    pthread_mutex_lock(&gate_mutex);
    pthread_cond_signal(&gate);
    pthread_cond_signal(&gate);
    pthread_mutex_unlock(&gate_mutex);
    for (size_t i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    VF_ASSERT_SAME_ITEMS(answers, 3, VF_ITEMS(int, 0, 0, ETIMEDOUT));
}

static void write_a_byte(void *fd) { VF_ASSERT_EQ(write(*(int *)fd, "x", 1), 1); }

WITH_CLOCK(select_leaves_the_time_that_it_did_not_sleep) {
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    vf_fake_clock_advance(fake, VF_SECOND);
    vf_redirect(.clock = clock);
    vf_fake_clock_after(fake, 3 * VF_SECOND, write_a_byte, &ends[1]);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET((size_t)ends[0], &readable);
    struct timeval timeout = {10, 0};
    VF_ASSERT_EQ(select(ends[0] + 1, &readable, NULL, NULL, &timeout), 1);
    VF_ASSERT_EQ(timeout.tv_sec, 7);
    VF_ASSERT_EQ(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1), 1);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}

static void *wait_for_ever(void *done) {
    event *self = done;
    pthread_mutex_lock(&self->mutex);
    while (!self->is_set) pthread_cond_wait(&self->changed, &self->mutex);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static bool are_free(int lowest) {
    const int first = dup(STDERR_FILENO), second = dup(STDERR_FILENO);
    return (close(first) | close(second)) == 0 && first == lowest && second == lowest + 1;
}

/* The thread that keeps time going may have a file below /proc open at any one moment. */
WITH_CLOCK(waits_beside_a_blocked_thread_leave_no_descriptor_open) {
    const int lowest = dup(STDERR_FILENO);
    VF_ASSERT_EQ(close(lowest), 0);
    vf_redirect(.clock = clock);
    event *done = new_event();
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, wait_for_ever, done), 0);
    VF_ASSERT_EQ(poll(NULL, 0, 1000), 0);
    VF_ASSERT_EVENTUALLY(are_free(lowest));
    set_event(done);
    VF_ASSERT_EQ(pthread_join(thread, NULL), 0);
}

static void *lock_and_leave(void *mutex) { return pthread_mutex_lock(mutex) ? NULL : mutex; }

WITH_CLOCK(a_timed_lock_passes_on_the_death_of_its_owner) {
    if (is_under_a_checker() || TEST_UNDER_QEMU) vf_skip("robust mutexes don't work here");
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_t *mutex = VF_NEW(pthread_mutex_t);
    pthread_mutex_init(mutex, &robust);
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, lock_and_leave, mutex) || pthread_join(thread, NULL),
                 0);
    vf_redirect(.clock = clock);
    const struct timespec later = in_seconds(CLOCK_REALTIME, 100);
    VF_ASSERT_EQ(pthread_mutex_timedlock(mutex, &later), EOWNERDEAD);
    VF_ASSERT_EQ(pthread_mutex_consistent(mutex) | pthread_mutex_unlock(mutex), 0);
}

VF_TEST_WITH(select_finds_a_file_whatever_its_count, (vf_fs, fs), (vf_clock, clock)) {
    vf_redirect(.fs = fs, .clock = clock);
    const int fd = creat("f", 0666);
    fd_set writable;
    FD_ZERO(&writable);
    FD_SET((size_t)fd, &writable);
    VF_ASSERT_EQ(select(fd + 1, NULL, &writable, NULL, NULL), 1);
    VF_ASSERT_EQ(select(FD_SETSIZE + 4096, NULL, &writable, NULL, NULL), 1);
    VF_ASSERT_EQ(close(fd), 0);
}

static void *write_after_a_nap(void *pipe_end) {
    VF_ASSERT_EQ(usleep(1000) + write(*(int *)pipe_end, "x", 1), 1);
    return NULL;
}

VF_TEST(a_select_with_no_timeout_waits_for_real) {
    vf_redirect(.clock = vf_system_clock());
    int ends[2];
    pthread_t thread;
    VF_ASSERT_EQ(pipe(ends) || pthread_create(&thread, NULL, write_after_a_nap, &ends[1]), 0);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET((size_t)ends[0], &readable);
    VF_ASSERT_EQ(select(ends[0] + 1, &readable, NULL, NULL, NULL), 1);
    VF_ASSERT_EQ(pthread_join(thread, NULL) | close(ends[0]) | close(ends[1]), 0);
}

static void *send_slowly(void *fd) {
    for (int i = 0; i < 5; i++) sleep(1), send(*(int *)fd, "x", 1, 0);
    return NULL;
}

WITH_CLOCK(a_receive_waits_for_the_low_water_mark) {
    int ends[2];
    char bytes[8];
    pthread_t sender;
    vf_redirect(.clock = clock);
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    VF_ASSERT_EQ(setsockopt(ends[0], SOL_SOCKET, SO_RCVLOWAT, &(int){4}, sizeof(int)) |
                     setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){9, 0},
                                sizeof(struct timeval)),
                 0);
    VF_ASSERT_EQ(pthread_create(&sender, NULL, send_slowly, &ends[1]), 0);
    VF_ASSERT_EQ(recv(ends[0], bytes, sizeof bytes, 0), 4);
    VF_ASSERT_EQ(pthread_join(sender, NULL), 0);
    VF_ASSERT_EQ(read(ends[0], bytes, sizeof bytes), 1);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 14 * VF_SECOND);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}

/* ---- Waits of no length ---- */

static int64_t libcs_now(void) {
    const struct timespec time = in_seconds(CLOCK_MONOTONIC, 0);
    return time.tv_sec * VF_SECOND + time.tv_nsec;
}

static void poll_for(int milliseconds) { VF_ASSERT_EQ(poll(NULL, 0, milliseconds), 0); }

static void select_for(int milliseconds) {
    VF_ASSERT_EQ(select(0, NULL, NULL, NULL, &(struct timeval){0, milliseconds * 1000}), 0);
}

static void sleep_for(int milliseconds) { VF_ASSERT_EQ(usleep((unsigned)milliseconds * 1000), 0); }

static struct timespec whole_milliseconds_ahead(int milliseconds) {
    struct timespec time = in_seconds(CLOCK_REALTIME, 0);
    time.tv_nsec = (time.tv_nsec / 1000000 + milliseconds) * 1000000;
    return time;
}

static void sleep_until(int milliseconds) {
    const struct timespec time = whole_milliseconds_ahead(milliseconds);
    VF_ASSERT_EQ(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &time, NULL), 0);
}

static void await_semaphore(int milliseconds) {
    const struct timespec time = whole_milliseconds_ahead(milliseconds);
    sem_t never;
    sem_init(&never, 0, 0);
    ASSERT_FAILS(sem_timedwait(&never, &time), ETIMEDOUT);
}

WITH_CLOCK(a_loop_whose_timeout_rounds_down_to_nothing_reaches_its_deadline) {
    void (*const waits[])(int) = {poll_for, select_for, sleep_for, sleep_until, await_semaphore};
    vf_redirect(.clock = clock);
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        const int64_t deadline = libcs_now() + 2500 * VF_MICROSECOND;
        for (int64_t left, rounds = 0; (left = deadline - libcs_now()) > 0; rounds++) {
            VF_ASSERT_LT(rounds, 10000);
            waits[i]((int)(left / VF_MILLISECOND));
        }
        VF_ASSERT_EQ(libcs_now(), deadline);
    }
}

WITH_CLOCK(such_a_loop_may_read_the_fake_itself) {
    vf_redirect(.clock = clock);
    for (int rounds = 0; vf_clock_monotonic(clock) == 0 && rounds < 10000; rounds++) poll_for(0);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 100 * VF_MICROSECOND);
}

WITH_CLOCK(polls_that_do_not_wait_for_the_time_leave_the_clock_alone) {
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    vf_redirect(.clock = clock);
    const int64_t start = libcs_now();
    for (int i = 0; i < 3000; i++) poll_for(0);
    for (int i = 0; i < 3000; i++) {
        VF_ASSERT_EQ(poll(&(struct pollfd){ends[1], POLLOUT, 0}, 1, 0), 1);
        VF_ASSERT_EQ(libcs_now(), start);
        poll_for(0);
    }
    for (int i = 0; i < 3000; i++) {
        VF_ASSERT_EQ(libcs_now(), start + i);
        poll_for(0);
        vf_fake_clock_advance(fake, 1);
    }
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}
