/* The clock moves only when every thread is blocked. */
#include <aio.h>
#include <mqueue.h>
#include <sys/epoll.h>
#include <sys/timex.h>

#include <vfake/containers/table.h>
#include <vfake/mock.h>

#include "support/growth.h"
#include "waiting.h"

VF_SUITE("redirect.time_rule");

VF_BEFORE_EACH { redirect_to_a_new_clock(); }

/* ---- Each way to let time pass. None is woken, and each gives whether it timed out. ---- */

static bool by_sleep(time_t seconds) { return sleep((unsigned)seconds) == 0; }

static bool by_deadline(time_t seconds) {
    const struct timespec deadline = in_seconds(seconds);
    return clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, NULL) == 0;
}

static bool by_provider(time_t seconds) {
    return vf_clock_sleep(provider, seconds * VF_SECOND) == 0;
}

static bool never(void *unused) { return unused != NULL; }

static bool by_providers_wait(time_t seconds) {
    return vf_clock_wait_until(provider, now() + seconds * VF_SECOND, never, NULL) == -ETIMEDOUT;
}

static bool by_poll(time_t seconds) { return poll(NULL, 0, (int)seconds * 1000) == 0; }

static bool by_select(time_t seconds) {
    return select(0, NULL, NULL, NULL, &(struct timeval){seconds, 0}) == 0;
}

static bool by_condition(time_t seconds) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    const struct timespec deadline = in_seconds(seconds);
    pthread_mutex_lock(&mutex);
    const int error = pthread_cond_timedwait(&condition, &mutex, &deadline);
    return pthread_mutex_unlock(&mutex) == 0 && error == ETIMEDOUT;
}

static bool by_semaphore(time_t seconds) {
    sem_t empty;
    const struct timespec deadline = in_seconds(seconds);
    return sem_init(&empty, 0, 0) == 0 && sem_timedwait(&empty, &deadline) < 0 &&
           errno == ETIMEDOUT;
}

static bool by_write_lock(time_t seconds) {
    pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    const struct timespec deadline = in_seconds(seconds);
    pthread_rwlock_rdlock(&lock);
    const int error = pthread_rwlock_timedwrlock(&lock, &deadline);
    return pthread_rwlock_unlock(&lock) == 0 && error == ETIMEDOUT;
}

static bool by_futex(time_t seconds) {
    enum { WAIT_PRIVATELY = 128 };
    const long length[2] = {(long)seconds, 0};
    return syscall(SYS_futex, &(int){0}, (long)WAIT_PRIVATELY, 0L, length, 0L, 0L) < 0 &&
           errno == ETIMEDOUT;
}

static bool by_signal_wait(time_t seconds) {
    sigset_t wanted;
    sigemptyset(&wanted), sigaddset(&wanted, SIGUSR2);
    return sigtimedwait(&wanted, NULL, &(struct timespec){seconds, 0}) < 0 && errno == EAGAIN;
}

static bool by_numbered_signal_wait(time_t seconds) {
    const long length[2] = {(long)seconds, 0};
    sigset_t wanted;
    sigemptyset(&wanted), sigaddset(&wanted, SIGUSR2);
    return syscall(SYS_rt_sigtimedwait, &wanted, 0L, length, 8L) < 0 && errno == EAGAIN;
}

static bool by_socket(time_t seconds, int option) {
    static const char much[1 << 20];
    int pair[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
    setsockopt(pair[0], SOL_SOCKET, option, &(struct timeval){seconds, 0}, sizeof(struct timeval));
    const ssize_t count =
        option == SO_RCVTIMEO ? read(pair[0], &(char){0}, 1) : write(pair[0], much, sizeof much);
    const bool timed_out = option == SO_RCVTIMEO ? count < 0 && errno == EAGAIN
                                                 : count > 0 && count < (ssize_t)sizeof much;
    return (close(pair[0]) | close(pair[1])) == 0 && timed_out;
}

static bool by_receiving(time_t seconds) { return by_socket(seconds, SO_RCVTIMEO); }

static bool by_sending(time_t seconds) { return by_socket(seconds, SO_SNDTIMEO); }

// clang-format off
#define WAY(name) {#name, by_##name}
static const struct { const char *name; bool (*pass)(time_t seconds); } ways[] = {
    WAY(sleep), WAY(deadline), WAY(provider), WAY(providers_wait), WAY(poll), WAY(select), WAY(condition),
    WAY(semaphore), WAY(write_lock), WAY(futex), WAY(signal_wait), WAY(numbered_signal_wait),
    WAY(receiving), WAY(sending),
};
// clang-format on

enum { WAY_COUNT = sizeof ways / sizeof *ways };

static void *post_after_a_minute(void *way) {
    VF_ASSERT(ways[*(const size_t *)way].pass(60));
    sem_post(&semaphore);
    return NULL;
}

VF_TEST_EACH(a_worker_that_is_a_minute_late_is_late, ways) {
    size_t way = (size_t)(row - ways);
    const struct timespec deadline = in_seconds(1);
    const pthread_t worker = start(post_after_a_minute, &way);
    ASSERT_FAILS(sem_timedwait(&semaphore, &deadline), ETIMEDOUT);
    VF_ASSERT_EQ(now(), VF_SECOND);
    VF_ASSERT_EQ(sem_wait(&semaphore) | pthread_join(worker, NULL), 0);
    VF_ASSERT_EQ(now(), VF_MINUTE);
}

static void *compute_and_note(void *seen) {
    compute();
    *(_Atomic int64_t *)seen = now();
    return NULL;
}

VF_TEST_EACH(time_stands_still_while_a_thread_computes, ways) {
    _Atomic int64_t seen = -1;
    const pthread_t worker = start(compute_and_note, &seen);
    VF_ASSERT(row->pass(30));
    VF_ASSERT_EQ((int64_t)seen, 0);
    VF_ASSERT_EQ(now(), 30 * VF_SECOND);
    pthread_join(worker, NULL);
}

static void *await_post_and_note(void *seen) {
    const struct timespec deadline = in_seconds(100);
    return sem_timedwait(&semaphore, &deadline) == 0 ? compute_and_note(seen) : NULL;
}

VF_TEST(a_wait_that_could_end_does_so_before_the_clock_moves) {
    _Atomic int64_t seen = -1;
    const pthread_t worker = start(await_post_and_note, &seen);
    sleep(1), sem_post(&semaphore), sleep(1);
    pthread_join(worker, NULL);
    VF_ASSERT_EQ((int64_t)seen, VF_SECOND);
}

/* Each wait must end exactly at its own deadline, whatever the others do. */
static void *wait_at_random(void *seed) {
    for (int i = 0; i < 12; i++) {
        const uint64_t bits = vf_next_bits(seed);
        const time_t seconds = (time_t)(1 + bits % 5);
        const int64_t due = now() + seconds * VF_SECOND;
        VF_ASSERT(ways[bits / 5 % WAY_COUNT].pass(seconds));
        VF_ASSERT_EQ(now(), due, "%s", ways[bits / 5 % WAY_COUNT].name);
    }
    return NULL;
}

VF_TEST(random_waits_on_several_threads_each_end_on_time) {
    enum { THREADS = 5 };
    uint64_t seeds[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) seeds[i] = vf_test_seed() + i;
    for (size_t i = 1; i < THREADS; i++) threads[i] = start(wait_at_random, &seeds[i]);
    wait_at_random(&seeds[0]);
    for (size_t i = 1; i < THREADS; i++) VF_ASSERT_EQ(pthread_join(threads[i], NULL), 0);
}

/* ---- Waits with no timeout ---- */

static pthread_barrier_t barrier;

static bool in_read(void) { return read(ends[0], &(char){0}, 1) == 1; }

static bool in_epoll(void) {
    struct epoll_event event = {.events = EPOLLIN};
    const int fd = epoll_create1(0);
    epoll_ctl(fd, EPOLL_CTL_ADD, ends[0], &event);
    return epoll_wait(fd, &event, 1, -1) == 1 && close(fd) == 0;
}

static const struct {
    const char *name;
    bool (*wait)(void);
} endless[] = {{"read", in_read},
               {"poll", in_poll},
               {"sem_wait", in_sem_wait},
               {"epoll", in_epoll},
               {"stdio", in_stdio}};

VF_TEST_EACH(a_wait_with_no_timeout_lets_a_timer_fire, endless) {
    vf_fake_clock_after(fake, VF_HOUR, send_a_line, NULL);
    VF_ASSERT(row->wait());
    VF_ASSERT_EQ(now(), VF_HOUR);
}

static void *sleep_and_meet(void *unused) {
    sleep(60);
    pthread_barrier_wait(&barrier);
    return unused;
}

VF_TEST(a_wait_inside_libc_counts_as_blocked) {
    pthread_barrier_init(&barrier, NULL, 2);
    const pthread_t worker = start(sleep_and_meet, NULL);
    pthread_barrier_wait(&barrier);
    VF_ASSERT_EQ(now(), VF_MINUTE);
    pthread_join(worker, NULL);
}

static void *read_and_note(void *seen) {
    in_read(), compute();
    *(_Atomic int64_t *)seen = now();
    return NULL;
}

VF_TEST(a_sleep_stops_at_a_timer_until_the_thread_that_it_woke_has_blocked) {
    _Atomic int64_t seen = -1;
    const pthread_t worker = start(read_and_note, &seen);
    vf_fake_clock_after(fake, VF_SECOND, send_a_line, NULL);
    sleep(60);
    VF_ASSERT_EQ((int64_t)seen, VF_SECOND);
    pthread_join(worker, NULL);
}

static void note_firing(void *has_fired) { *(atomic_bool *)has_fired = true; }

VF_TEST(a_wait_in_real_time_fires_no_timer) {
    need_system_call_numbers();
    atomic_bool *has_fired = VF_NEW(atomic_bool);
    vf_fake_clock_after(fake, VF_SECOND, note_firing, has_fired);
    VF_ASSERT_EVENTUALLY(true, .min_time = 0.1);
    VF_ASSERT(!*has_fired);
}

static void *sleep_and_set(void *flag) {
    usleep(1000);
    *(atomic_bool *)flag = true;
    return NULL;
}

VF_TEST(a_thread_that_spins_holds_the_clock_up_for_a_while_only) {
    atomic_bool is_set = false;
    const pthread_t worker = start(sleep_and_set, &is_set);
    while (!is_set) sched_yield();
    VF_ASSERT_EQ(now(), VF_MILLISECOND);
    pthread_join(worker, NULL);
}

VF_TEST(a_timed_join_ends_with_its_thread_or_its_deadline) {
    const pthread_t worker = start(post_after_a_minute, &(size_t){0});
    const struct timespec soon = in_seconds(1), late = in_seconds(100);
    VF_ASSERT_EQ(pthread_timedjoin_np(worker, NULL, &soon), ETIMEDOUT);
    VF_ASSERT_EQ(pthread_timedjoin_np(worker, NULL, &late), 0);
    VF_ASSERT_EQ(now(), VF_MINUTE);
}

VF_TEST(a_queue_waits_on_the_clock) {
    if (TEST_UNDER_QEMU) vf_skip("QEMU has no timed queues");
    const char *name = vf_format("/vfake-%ld", (long)getpid());
    const mqd_t queue =
        mq_open(name, O_RDWR | O_CREAT, 0600, &(struct mq_attr){.mq_maxmsg = 1, .mq_msgsize = 1});
    if (queue < 0) vf_skip("there are no message queues here");
    mq_unlink(name);
    const struct timespec first = in_seconds(10), second = in_seconds(20);
    ASSERT_FAILS(mq_timedreceive(queue, &(char){0}, 1, NULL, &first), ETIMEDOUT);
    VF_ASSERT_EQ(mq_timedsend(queue, "a", 1, 0, &second), 0);
    ASSERT_FAILS(mq_timedsend(queue, "b", 1, 0, &second), ETIMEDOUT);
    VF_ASSERT_EQ(mq_timedreceive(queue, &(char){0}, 1, NULL, &first), 1);
    VF_ASSERT_EQ(now(), 20 * VF_SECOND);
    mq_close(queue);
}

/* ---- Threads that libc starts ---- */

static void compute_for_the_timer(union sigval seen) { compute_and_note(seen.sival_ptr); }

static void sleep_for_the_timer(union sigval seen) { sleep(2), compute_for_the_timer(seen); }

VF_TEST(time_waits_for_the_thread_of_a_timer, .variants = "computes,sleeps") {
    if (is_under_a_checker()) vf_skip("a sanitizer does not know of libc's own threads");
    const bool sleeps = strcmp(vf_variant(), "sleeps") == 0;
    static _Atomic int64_t seen;
    seen = -1;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = &seen};
    event.sigev_notify_function = sleeps ? sleep_for_the_timer : compute_for_the_timer;
    timer_t timer;
    VF_ASSERT_EQ(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    VF_ASSERT_EQ(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = 1}, NULL), 0);
    sleep(1), sleep(60);
    VF_ASSERT_EQ((int64_t)seen, (sleeps ? 3 : 1) * VF_SECOND);
    VF_ASSERT_EQ(timer_delete(timer), 0);
}

VF_TEST(a_wait_for_asynchronous_input_is_on_the_clock) {
    if (is_under_a_checker()) vf_skip("a sanitizer does not know of libc's own threads");
    struct aiocb request = {.aio_fildes = ends[0], .aio_buf = &(char){0}, .aio_nbytes = 1};
    request.aio_sigevent.sigev_notify = SIGEV_NONE;
    const struct aiocb *const list[] = {NULL, &request};
    vf_fake_clock_after(fake, VF_HOUR, send_a_line, NULL);
    VF_ASSERT_EQ(aio_read(&request), 0);
    ASSERT_FAILS(aio_suspend(list, 2, &(struct timespec){60, 0}), EAGAIN);
    VF_ASSERT_EQ(now(), VF_MINUTE);
    VF_ASSERT_EQ(aio_suspend(list, 2, &(struct timespec){7200, 0}), 0);
    VF_ASSERT_EQ(now(), VF_HOUR);
    VF_ASSERT_EQ(aio_return(&request), 1);
}

/* ---- Several messages in one call, and system calls by number ---- */

VF_TEST(a_batch_of_messages_times_out_on_the_clock) {
    static char much[1 << 20];
    struct mmsghdr batch[2] = {0};
    struct iovec part = {much, 1};
    for (size_t i = 0; i < 2; i++)
        batch[i].msg_hdr.msg_iov = &part, batch[i].msg_hdr.msg_iovlen = 1;
    const struct timeval minute = {60, 0};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &minute, sizeof minute);
    setsockopt(ends[1], SOL_SOCKET, SO_SNDTIMEO, &minute, sizeof minute);
    ASSERT_FAILS(recvmmsg(ends[0], batch, 2, 0, NULL), EAGAIN);
    VF_ASSERT_EQ(now(), VF_MINUTE);
    VF_ASSERT_EQ(sendmmsg(ends[1], batch, 2, 0), 2);
    VF_ASSERT_EQ(recvmmsg(ends[0], batch, 2, 0, &(struct timespec){0}), 1);
    VF_ASSERT_EQ(recvmmsg(ends[0], batch, 2, MSG_WAITFORONE, NULL), 1);
    VF_ASSERT_EQ(now(), VF_MINUTE);
    part.iov_len = sizeof much;
    VF_ASSERT_EQ(sendmmsg(ends[1], batch, 2, 0), 1);
    VF_ASSERT_LT(batch[0].msg_len, sizeof much);
    VF_ASSERT_EQ(now(), 2 * VF_MINUTE);
}

static void wait_on_several_futexes(void) { syscall(449, 0L, 0L, 0L, 0L, 0L); }

static void ask_the_kernels_clock(void) { adjtimex(&(struct timex){0}); }

#ifdef __GLIBC__
static void ask_for_network_time(void) { ntp_gettime(&(struct ntptimeval){0}); }
#endif

VF_TEST(a_call_that_would_use_the_real_clock_is_refused_or_absent) {
    assert_refused(wait_on_several_futexes, "would use the real clock");
    assert_refused(ask_the_kernels_clock, "would use the real clock");
#ifdef __GLIBC__
    assert_refused(ask_for_network_time, "would use the real clock");
#endif
    enum { IO_URING_SETUP = 425 };
    ASSERT_FAILS(syscall(IO_URING_SETUP, 0L, 0L), ENOSYS);
}

/* ---- Ending a wait early ---- */

static void do_nothing(int number) { (void)number; }

static void *be_interrupted(void *unused) {
    struct timespec left = {0};
    VF_ASSERT(nanosleep(&(struct timespec){60, 0}, &left) < 0 && errno == EINTR);
    VF_ASSERT_EQ(left.tv_sec, 50);
    return unused;
}

VF_TEST(a_signal_ends_another_threads_sleep) {
    signal(SIGUSR1, do_nothing);
    const pthread_t worker = start(be_interrupted, NULL);
    sleep(10);
    VF_ASSERT_EQ(pthread_kill(worker, SIGUSR1) | pthread_join(worker, NULL), 0);
    VF_ASSERT_EQ(now(), 10 * VF_SECOND);
    VF_ASSERT(signal(SIGUSR1, SIG_DFL) == do_nothing);
}

VF_TEST(a_sleeping_thread_can_be_cancelled) {
    const pthread_t worker = start(post_after_a_minute, &(size_t){0});
    void *ending = NULL;
    sleep(10);
    VF_ASSERT_EQ(pthread_cancel(worker) | pthread_join(worker, &ending), 0);
    VF_ASSERT(ending == PTHREAD_CANCELED);
    VF_ASSERT_EQ(now(), 10 * VF_SECOND);
}

static void *wait_an_hour_by_the_wall(void *unused) { return by_condition(3600) ? unused : &ends; }

VF_TEST(setting_the_time_brings_a_deadline_on_the_wall_clock_nearer) {
    const pthread_t worker = start(wait_an_hour_by_the_wall, NULL);
    sleep(1);
    vf_fake_clock_set_wall(fake, vf_clock_wall(provider) + 3590 * VF_SECOND);
    pthread_join(worker, NULL);
    VF_ASSERT_EQ(now(), 10 * VF_SECOND);
}

/* ---- Other providers ---- */

typedef struct {
    vf_clock_impl impl;
    _Atomic int64_t now;
} plain_clock;

static int64_t plain_now(vf_clock self) { return VF_PROVIDER(plain_clock, self)->now; }

static int plain_sleep_until(vf_clock self, int64_t deadline) {
    if (deadline > plain_now(self)) VF_PROVIDER(plain_clock, self)->now = deadline;
    return 0;
}

static int plain_sleep(vf_clock self, int64_t duration) {
    return plain_sleep_until(self, plain_now(self) + duration);
}

VF_TEST(a_hand_written_clock_follows_the_rule) {
    plain_clock *plain = VF_NEW(plain_clock, .impl = {.monotonic = plain_now,
                                                      .wall = plain_now,
                                                      .sleep = plain_sleep,
                                                      .sleep_until = plain_sleep_until});
    vf_redirect(.clock = vf_clock_create_custom(0, &plain->impl));
    const struct timespec deadline = in_seconds(1);
    const pthread_t worker = start(post_after_a_minute, &(size_t){0});
    ASSERT_FAILS(sem_timedwait(&semaphore, &deadline), ETIMEDOUT);
    pthread_join(worker, NULL);
    VF_ASSERT_EQ((int64_t)plain->now, VF_MINUTE);
}

VF_MOCK(vf_clock, VF_CLOCK_METHODS);

VF_TEST(a_mock_hears_only_of_a_lone_threads_sleep) {
    vf_clock_mock *mock = vf_clock_mock_new();
    VF_EXPECT(mock->sleep, .when.duration = VF_EQ(5 * VF_MICROSECOND), .returns = 0);
    vf_redirect(.clock = vf_clock_create_custom(0, &mock->impl));
    VF_ASSERT_EQ(usleep(5), 0);
}

VF_TEST(the_timers_behind_a_spy_fire_during_a_wait_with_no_timeout) {
    vf_clock_mock *spy = vf_clock_spy_new(provider.impl);
    vf_redirect(.clock = vf_clock_create_custom(0, &spy->impl));
    vf_fake_clock_after(fake, VF_HOUR, send_a_line, NULL);
    VF_ASSERT(in_poll());
    VF_ASSERT_EQ(now(), VF_HOUR);
}

VF_TEST(a_message_is_stamped_with_the_clocks_time) {
    if (TEST_UNDER_QEMU || sizeof(long) < 8) vf_skip("the stamp has another form here");
    struct timeval control[4] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    int pair[2];
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) |
                     setsockopt(pair[0], SOL_SOCKET, SO_TIMESTAMP, &(int){1}, sizeof(int)),
                 0);
    VF_ASSERT(write(pair[1], "x", 1) == 1 && recvmsg(pair[0], &message, 0) == 1);
    VF_ASSERT_EQ(control[1].tv_sec, time(NULL));
    VF_ASSERT_EQ(close(pair[0]) | close(pair[1]), 0);
}
