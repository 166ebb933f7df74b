/* The clock moves only when every thread and child process is blocked. */
#include <mqueue.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <pty.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <vfake/containers/table.h>
#include <vfake/fakes/clock.h>
#include <vfake/mock.h>

#include "places.h"
#include "support/failure.h"
#include "support/machine.h"
#include "support/shell.h"

VF_SUITE("redirect.time_rule");

static vf_fake_clock *fake;
static vf_clock provider;
static int ends[2];
static sem_t semaphore;

static void close_ends(void *unused) {
    (void)unused;
    close(ends[0]), close(ends[1]);
}

VF_BEFORE_EACH {
    fake = vf_fake_clock_new(NULL);
    provider = vf_fake_clock_resource(fake);
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) | sem_init(&semaphore, 0, 0), 0);
    vf_defer(close_ends, NULL);
    vf_redirect(.clock = provider);
}

static int64_t now(void) { return vf_clock_monotonic(provider); }

static struct timespec in_seconds(time_t seconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += seconds;
    return time;
}

static pthread_t start(void *(*function)(void *), void *argument) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, function, argument), 0);
    return thread;
}

static void compute(void) {
    for (const clock_t began = clock(); clock() - began < CLOCKS_PER_SEC / 50;) continue;
}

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
    WAY(semaphore), WAY(write_lock), WAY(futex), WAY(signal_wait),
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

static void send_a_line(void *unused) {
    (void)unused;
    VF_ASSERT_EQ(write(ends[1], "x\n", 2), 2);
    sem_post(&semaphore);
}

static bool in_read(void) { return read(ends[0], &(char){0}, 1) == 1; }

static bool in_poll(void) { return poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) == 1; }

static bool in_sem_wait(void) { return sem_wait(&semaphore) == 0; }

static bool in_epoll(void) {
    struct epoll_event event = {.events = EPOLLIN};
    const int fd = epoll_create1(0);
    epoll_ctl(fd, EPOLL_CTL_ADD, ends[0], &event);
    return epoll_wait(fd, &event, 1, -1) == 1 && close(fd) == 0;
}

static bool in_stdio(void) {
    FILE *stream = fdopen(dup(ends[0]), "r");
    const bool has_line = fgets((char[4]){0}, 4, stream) != NULL;
    return fclose(stream) == 0 && has_line && in_sem_wait();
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
    if (TEST_UNDER_QEMU) vf_skip("/proc names the host's system calls");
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

/* ---- Child processes ---- */

static void reap(pid_t child) {
    kill(child, SIGKILL);
    VF_ASSERT_EQ(waitpid(child, NULL, 0), child);
}

static int await_answer(int seconds) {
    return poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, seconds * 1000);
}

static pid_t fork_to_answer(void (*work)(void)) {
    const pid_t child = fork();
    if (child != 0) return child;
    work();
    _exit(write(ends[1], "x", 1) != 1);
}

static pid_t fork_on_the_real_clock(void (*work)(void)) {
    vf_redirect(.random = vf_system_random());
    const pid_t child = fork_to_answer(work);
    vf_redirect(.clock = provider);
    return child;
}

static void nap(void) { usleep(50000); }

static void sleep_a_minute(void) {
    const time_t before = time(NULL);
    if (sleep(60) != 0 || time(NULL) != before + 60) _exit(1);
}

VF_TEST(a_child_that_computes_or_naps_gets_time_to_answer, .variants = "computes,naps") {
    const pid_t child = fork_on_the_real_clock(strcmp(vf_variant(), "naps") ? compute : nap);
    if (TEST_UNDER_QEMU) reap(child), vf_skip("/proc names the host's system calls");
    VF_ASSERT_EQ(await_answer(30), 1);
    VF_ASSERT_LT(now(), 30 * VF_SECOND);
    reap(child);
}

VF_TEST(a_child_that_sleeps_past_the_deadline_is_not_waited_for) {
    const pid_t child = fork_on_the_real_clock(sleep_a_minute);
    VF_ASSERT_EQ(await_answer(50), 0);
    reap(child);
}

VF_TEST(a_forked_child_sleeps_on_its_parents_clock) {
    const pid_t child = fork_to_answer(sleep_a_minute);
    int status = -1;
    VF_ASSERT_EQ(await_answer(1), 0);
    VF_ASSERT_EQ(waitpid(child, &status, 0), child);
    VF_ASSERT_EQ(status, 0);
    VF_ASSERT_EQ(now(), VF_MINUTE);
}

static void sleep_on_a_thread_and_join(void) {
    pthread_t thread;
    size_t way = 0;
    if (pthread_create(&thread, NULL, post_after_a_minute, &way) != 0) _exit(1);
    pthread_join(thread, NULL);
}

VF_TEST(a_forked_childs_threads_do_so_too) {
    const pid_t child = fork_to_answer(sleep_on_a_thread_and_join);
    VF_ASSERT_EQ(await_answer(100), 1);
    VF_ASSERT_EQ(now(), VF_MINUTE);
    reap(child);
}

VF_TEST(a_child_that_is_killed_in_its_sleep_holds_nothing_up) {
    const pid_t child = fork_to_answer(sleep_a_minute);
    sleep(1);
    reap(child);
    sleep(100);
    VF_ASSERT_EQ(now(), 101 * VF_SECOND);
}

static void pause_until_the_alarm(void) { alarm(2), pause(); }

static void sleep_in_another_program(void) {
    alarm(1), execlp("sleep", "sleep", "60", (char *)NULL);
}

VF_TEST(a_childs_alarm_ends_it, .variants = "pause,exec") {
    const bool execs = strcmp(vf_variant(), "exec") == 0;
    const pid_t child = fork_to_answer(execs ? sleep_in_another_program : pause_until_the_alarm);
    int status = 0;
    VF_ASSERT_EQ(waitpid(child, &status, 0), child);
    VF_ASSERT(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM);
    if (!execs) VF_ASSERT_EQ(now(), 2 * VF_SECOND);
}

static void leave_a_daemon(void) {
    if (fork() != 0) _exit(0);
    compute(), sleep(1);
}

VF_TEST(a_daemon_is_waited_for) {
    VF_ASSERT_GT(waitpid(fork_to_answer(leave_a_daemon), NULL, 0), 0);
    VF_ASSERT_EQ(await_answer(3), 1);
    VF_ASSERT_EQ(now(), VF_SECOND);
}

static void call_daemon(void) {
    if (daemon(1, 1) != 0) _exit(1);
    compute(), sleep(1);
}

VF_TEST(the_child_of_daemon_shares_the_clock) {
    VF_ASSERT_GT(waitpid(fork_to_answer(call_daemon), NULL, 0), 0);
    VF_ASSERT_EQ(await_answer(3), 1);
    VF_ASSERT_EQ(now(), VF_SECOND);
}

VF_TEST(the_child_of_forkpty_shares_the_clock) {
    int master = -1;
    const pid_t child = forkpty(&master, NULL, NULL, NULL);
    if (child == 0) sleep(2), _exit(write(STDOUT_FILENO, "$", 1) != 1 || pause());
    VF_ASSERT_GT(child, 0);
    VF_ASSERT_EQ(poll(&(struct pollfd){master, POLLIN, 0}, 1, 1000), 0);
    VF_ASSERT_EQ(poll(&(struct pollfd){master, POLLIN, 0}, 1, 9000), 1);
    VF_ASSERT_EQ(now(), 2 * VF_SECOND);
    reap(child), close(master);
}

VF_TEST(a_commands_background_job_is_waited_for) {
    if (TEST_UNDER_QEMU || sizeof(long) < 8) vf_skip("the shell's system calls have other numbers");
    FILE *job = popen("(sleep 0.1; echo) &", "r");
    VF_ASSERT(job);
    VF_ASSERT_EQ(poll(&(struct pollfd){fileno(job), POLLIN, 0}, 1, 30000), 1);
    VF_ASSERT_EQ(pclose(job), 0);
}

VF_TEST(a_slow_command_takes_time) {
    if (TEST_UNDER_QEMU || sizeof(long) < 8) vf_skip("the shell's system calls have other numbers");
    VF_ASSERT_EQ(system("sleep 1"), 0);
    VF_ASSERT_GT(now(), 0);
}

static void *answer_after_a_minute(void *unused) { return sleep(60), send_a_line(unused), unused; }

VF_TEST(a_late_answer_does_not_beat_the_timeout_of_a_socket_beneath_stdio) {
    if (TEST_UNDER_QEMU) vf_skip("/proc names the host's system calls");
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 50000},
               sizeof(struct timeval));
    const pthread_t worker = start(answer_after_a_minute, NULL);
    VF_ASSERT(!in_stdio());
    pthread_join(worker, NULL);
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

static atomic_bool is_about_to_nap;

static void *nap_on_the_real_clock(void *unused) {
    is_about_to_nap = true;
    usleep(200000), sem_post(&semaphore);
    return unused;
}

VF_TEST(a_real_sleep_from_before_the_redirect_is_waited_for) {
    if (TEST_UNDER_QEMU) vf_skip("/proc names the host's system calls");
    vf_redirect(.random = vf_system_random());
    const pthread_t worker = start(nap_on_the_real_clock, NULL);
    do usleep(20000);
    while (!is_about_to_nap);
    vf_redirect(.clock = provider);
    const struct timespec deadline = in_seconds(30);
    VF_ASSERT_EQ(sem_timedwait(&semaphore, &deadline), 0);
    pthread_join(worker, NULL);
}

/* ---- Bytes that the kernel has yet to deliver ---- */

static void connect_ends_by_tcp(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *plain = (struct sockaddr *)&address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    VF_ASSERT(bind(listener, plain, sizeof address) == 0 && listen(listener, 1) == 0);
    VF_ASSERT_EQ(getsockname(listener, plain, &(socklen_t){sizeof address}), 0);
    close_ends(NULL);
    ends[0] = socket(AF_INET, SOCK_STREAM, 0);
    VF_ASSERT_EQ(connect(ends[0], plain, sizeof address), 0);
    ends[1] = accept(listener, NULL, NULL);
    close(listener);
}

VF_TEST(a_second_small_write_on_tcp_arrives_before_time_passes, .variants = "poll,sleep") {
    char byte;
    sleep(1);
    connect_ends_by_tcp();
    for (int i = 0; i < 5; i++) {
        VF_ASSERT(write(ends[0], "q", 1) == 1 && read(ends[1], &byte, 1) == 1);
        VF_ASSERT(write(ends[1], "h", 1) == 1 && write(ends[1], "b", 1) == 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
        if (strcmp(vf_variant(), "sleep") == 0) sleep(1);
        VF_ASSERT_EQ(await_answer(strcmp(vf_variant(), "sleep") == 0 ? 0 : 30), 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
    }
}

VF_TEST(a_socket_far_above_the_other_descriptors_is_hurried_too) {
    char byte;
    sleep(1);
    connect_ends_by_tcp();
    for (int i = 0; i < 2; i++) {
        VF_ASSERT(dup2(ends[i], 600 + i) == 600 + i && close(ends[i]) == 0);
        ends[i] = 600 + i;
    }
    for (int i = 0; i < 5; i++) {
        VF_ASSERT(write(ends[0], "q", 1) == 1 && read(ends[1], &byte, 1) == 1);
        VF_ASSERT(write(ends[1], "h", 1) == 1 && write(ends[1], "b", 1) == 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
        VF_ASSERT_EQ(await_answer(30), 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
    }
}

VF_TEST(a_terminals_byte_arrives_before_time_passes) {
    sleep(1);
    close_ends(NULL);
    VF_ASSERT_EQ(openpty(&ends[0], &ends[1], NULL, NULL, NULL), 0);
    for (int i = 0; i < 200; i++) {
        int count = 0;
        VF_ASSERT_EQ(write(ends[1], "x", 1), 1);
        sleep(1);
        VF_ASSERT(ioctl(ends[0], FIONREAD, &count) == 0 && count == 1);
        VF_ASSERT_EQ(read(ends[0], &(char){0}, 1), 1);
    }
}

/* ---- Deadlocks ---- */

static void wait_on_the_semaphore(void) { in_sem_wait(); }

static void wait_on_the_socket(void) { in_poll(); }

static pthread_t stuck_worker;

static void *wait_as_a_worker(void *unused) { return in_sem_wait() ? unused : &ends; }

static void join_a_stuck_worker(void) { pthread_join(stuck_worker, NULL); }

VF_TEST(a_deadlock_says_who_waits_for_what) {
    VF_ASSERT_CONTAINS(failure_of(wait_on_the_semaphore),
                       "the test's thread waits in sem_wait on 0x");
    if (TEST_UNDER_QEMU) vf_skip("/proc names the host's system calls");
    VF_ASSERT_CONTAINS(failure_of(wait_on_the_socket),
                       vf_format("waits in poll [socket %d]", ends[0]));
    stuck_worker = start(wait_as_a_worker, NULL);
    const char *report = failure_of(join_a_stuck_worker);
    VF_ASSERT_CONTAINS(report, "deadlock: every thread is blocked");
    VF_ASSERT_CONTAINS(report, "waits in pthread_join for thread ");
    VF_ASSERT_CONTAINS(report, vf_format("waits in sem_wait on %p", (void *)&semaphore));
    sem_post(&semaphore), join_a_stuck_worker();
    VF_ASSERT_EQ(now(), 0);
}

VF_TEST(a_deadlock_inside_libc_ends_the_test) {
    if (TEST_UNDER_QEMU) vf_skip("/proc names the host's system calls");
    const shell_result result =
        shell(SPECIMEN("unit/redirect", "mistakes") " mistakes.crossed_locks");
    VF_ASSERT_CONTAINS(result.output, "deadlock: every thread is blocked");
#ifdef __GLIBC__
    VF_ASSERT_CONTAINS(result.output, "held by the test's thread");
#endif
    VF_ASSERT_EQ(result.status, 1);
}

static void *nap_for_real_and_post(void *unused) {
    const long length[2] = {0, 200000000};
    vf_redirect_pause();
    syscall(SYS_nanosleep, length, 0L);
    vf_redirect_resume();
    sem_post(&semaphore);
    return unused;
}

VF_TEST(a_thread_that_will_wake_by_itself_is_no_deadlock) {
    const pthread_t worker = start(nap_for_real_and_post, NULL);
    VF_ASSERT(in_sem_wait());
    pthread_join(worker, NULL);
}

VF_TEST(a_pipe_that_another_process_holds_is_no_deadlock) {
    if (TEST_UNDER_QEMU) vf_skip("/proc names the host's system calls");
    const shell_result result = shell("(sleep 0.3; echo x) | " SPECIMEN(
        "unit/redirect", "mistakes") " --no-fork mistakes.none_in_waiting_for_input");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
