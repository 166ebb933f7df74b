/* Waits on the redirected clock end as those of Linux and libc do. */
#include <sys/sendfile.h>
#include <sys/timerfd.h>

#include "port/port.h"
#include "waiting.h"

VF_SUITE("redirect.kernel_waits");

VF_BEFORE_EACH { redirect_to_a_new_clock(); }

static bool is_variant(const char *name) { return strcmp(vf_variant(), name) == 0; }

static int status_of_child(pid_t child) {
    int status = -1;
    VF_ASSERT_EQ(waitpid(child, &status, 0), child);
    return status;
}

/* ---- Signals ---- */

static _Thread_local volatile sig_atomic_t codes_seen, code_seen;

static void note_code(int number, siginfo_t *details, void *context) {
    (void)number, (void)context;
    code_seen = details->si_code, codes_seen++;
}

static void restore_alarm(void *unused) { (void)unused, signal(SIGALRM, SIG_DFL); }

static void note_alarms(void) {
    codes_seen = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = note_code, .sa_flags = SA_SIGINFO},
              NULL);
    vf_defer(restore_alarm, NULL);
}

static void *work_and_signal(void *unused) {
    sleep(1);
    if (is_variant("kill")) kill(getpid(), SIGALRM);
    if (is_variant("sigqueue")) sigqueue(getpid(), SIGALRM, (union sigval){0});
    sleep(2);
    return unused;
}

VF_TEST(a_signal_for_the_process_interrupts_the_main_thread,
        .variants = "alarm,timer,kill,sigqueue,child") {
    need_system_call_numbers();
    timer_t timer;
    note_alarms();
    VF_ASSERT_EQ(timer_create(CLOCK_MONOTONIC, NULL, &timer), 0);
    for (int round = 0; round < 10; round++) {
        const pid_t child = is_variant("child") ? fork() : -1;
        if (child == 0) sleep(1), _exit(kill(getppid(), SIGALRM));
        const pthread_t worker = start(work_and_signal, NULL);
        if (is_variant("alarm")) alarm(1);
        if (is_variant("timer"))
            timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = 1}, NULL);
        const int result =
            round % 2 ? poll(NULL, 0, 3600000) : nanosleep(&(struct timespec){3600, 0}, NULL);
        VF_ASSERT_EQ(pthread_join(worker, NULL), 0);
        if (child > 0) VF_ASSERT_EQ(status_of_child(child), 0);
        VF_ASSERT_EQ(result, -1);
        VF_ASSERT_EQ((int)code_seen, is_variant("timer")      ? SI_TIMER
                                     : is_variant("sigqueue") ? SI_QUEUE
                                                              : SI_USER);
    }
    VF_ASSERT_EQ((int)codes_seen, 10);
    VF_ASSERT_EQ(timer_delete(timer), 0);
}

static void *sleep_an_hour(void *left) { return *(unsigned *)left = sleep(3600), NULL; }

VF_TEST(a_signal_that_the_main_thread_blocks_goes_to_a_worker) {
    unsigned left = 0;
    sigset_t only;
    note_alarms();
    const pthread_t worker = start(sleep_an_hour, &left);
    sigemptyset(&only), sigaddset(&only, SIGALRM), pthread_sigmask(SIG_BLOCK, &only, NULL);
    alarm(1), pthread_join(worker, NULL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    VF_ASSERT_GT(left, 0);
    VF_ASSERT_EQ((int)codes_seen, 0);
}

/* ---- Locks ---- */

VF_TEST(a_timed_wait_for_oneself_is_an_error_at_once) {
    const struct timespec deadline = in_seconds(30);
    pthread_mutexattr_t checks;
    pthread_mutex_t mutex;
    pthread_mutexattr_init(&checks), pthread_mutexattr_settype(&checks, PTHREAD_MUTEX_ERRORCHECK);
    VF_ASSERT(pthread_mutex_init(&mutex, &checks) == 0 && pthread_mutex_lock(&mutex) == 0);
    VF_ASSERT_EQ(pthread_mutex_timedlock(&mutex, &deadline), EDEADLK);
    VF_ASSERT_EQ(pthread_mutex_unlock(&mutex), 0);
#ifdef __GLIBC__
    pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    VF_ASSERT_EQ(pthread_rwlock_wrlock(&lock), 0);
    VF_ASSERT_EQ(pthread_rwlock_timedwrlock(&lock, &deadline), EDEADLK);
    VF_ASSERT_EQ(pthread_rwlock_timedrdlock(&lock, &deadline), EDEADLK);
    VF_ASSERT_EQ(pthread_rwlock_unlock(&lock), 0);
#endif
    VF_ASSERT_EQ(now(), 0);
}

#ifdef __GLIBC__
static void *try_to_write_for_a_minute(void *lock) {
    const struct timespec deadline = in_seconds(60);
    VF_ASSERT_EQ(pthread_rwlock_timedwrlock(lock, &deadline), ETIMEDOUT);
    return NULL;
}

static void *read_after_the_writer(void *lock) {
    const struct timespec deadline = in_seconds(10);
    sleep(1);
    VF_ASSERT_EQ(pthread_rwlock_timedrdlock(lock, &deadline), ETIMEDOUT);
    VF_ASSERT_EQ(pthread_rwlock_tryrdlock(lock), EBUSY);
    VF_ASSERT(pthread_rwlock_rdlock(lock) == 0 && pthread_rwlock_unlock(lock) == 0);
    VF_ASSERT_EQ(now(), VF_MINUTE);
    return NULL;
}

VF_TEST(a_timed_writer_holds_back_new_readers) {
    static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    if (TEST_SANITIZER_TAKES_WEAK_NAMES) vf_skip("the sanitizer takes the calls of readers");
    VF_ASSERT_EQ(pthread_rwlock_rdlock(&lock), 0);
    const pthread_t writer = start(try_to_write_for_a_minute, &lock);
    VF_ASSERT_EQ(pthread_join(start(read_after_the_writer, &lock), NULL), 0);
    VF_ASSERT_EQ(pthread_join(writer, NULL) | pthread_rwlock_unlock(&lock), 0);
}
#endif

/* ---- Timers and children ---- */

VF_TEST(an_early_time_has_passed_though_the_clock_was_never_read) {
    const int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    VF_ASSERT_EQ(
        timerfd_settime(fd, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL),
        0);
    VF_ASSERT_EQ(poll(&(struct pollfd){fd, POLLIN, 0}, 1, 60000), 1);
    VF_ASSERT_EQ(now() | close(fd), 0);
}

static void need_to_borrow_descriptors(pid_t child) {
    enum { PIDFD_OPEN = 434, PIDFD_GETFD = 438 };
    const long handle = syscall(PIDFD_OPEN, (long)child, 0L);
    const long borrowed = syscall(PIDFD_GETFD, handle, (long)ends[0], 0L);
    close((int)handle), close((int)borrowed);
    if (borrowed < 0) reap(child), vf_skip("a child's descriptors are out of reach");
}

VF_TEST(a_child_keeps_a_timerfd_that_its_parent_closed) {
    const int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    VF_ASSERT_EQ(
        timerfd_settime(
            fd, 0, &(struct itimerspec){.it_value.tv_sec = 60, .it_interval.tv_sec = 3600}, NULL),
        0);
    const pid_t child = fork();
    if (child == 0) _exit(read(fd, &(uint64_t){0}, 8) + read(fd, &(uint64_t){0}, 8) != 16);
    close(fd);
    need_to_borrow_descriptors(child);
    VF_ASSERT_EQ(status_of_child(child), 0);
    VF_ASSERT_GE(now(), VF_HOUR + VF_MINUTE);
}

static void end_well(void) { _exit(0); }

VF_TEST(a_child_ends_with_its_last_thread) {
    static unsigned left;
    need_system_call_numbers();
#ifndef __GLIBC__
    vf_skip("musl 1.2.3 itself hangs when a forked child's main thread exits");
#endif
    if (vf_race_checker.acquire) vf_skip("ThreadSanitizer has a thread that never ends");
    const pid_t child = fork();
    if (child == 0) atexit(end_well), start(sleep_an_hour, &left), pthread_exit(NULL);
    VF_ASSERT_EQ(status_of_child(child), 0);
    VF_ASSERT_EQ(now(), VF_HOUR);
}

/* ---- Sockets ---- */

static void give_a_minute(int fd, int option) {
    VF_ASSERT_EQ(
        setsockopt(fd, SOL_SOCKET, option, &(struct timeval){60, 0}, sizeof(struct timeval)), 0);
}

static void *send_the_rest(void *unused) { return sleep(1), send_a_line(NULL), unused; }

VF_TEST(a_peek_at_tcp_waits_for_all_its_bytes) {
    char bytes[8];
    close_ends(NULL), connect_by_tcp(ends);
    give_a_minute(ends[0], SO_RCVTIMEO), send_a_line(NULL);
    const pthread_t sender = start(send_the_rest, NULL);
    VF_ASSERT_EQ(recv(ends[0], bytes, 4, MSG_PEEK | MSG_WAITALL), 4);
    VF_ASSERT_EQ(pthread_join(sender, NULL), 0);
    VF_ASSERT_EQ(recv(ends[0], bytes, 8, MSG_PEEK), 4);
    VF_ASSERT_EQ(now(), VF_SECOND);
    VF_ASSERT_EQ(recv(ends[0], bytes, 8, MSG_PEEK | MSG_WAITALL), 4);
    VF_ASSERT_EQ(now(), VF_SECOND + VF_MINUTE);
    VF_ASSERT_EQ(shutdown(ends[1], SHUT_WR), 0);
    VF_ASSERT_EQ(recv(ends[0], bytes, 8, MSG_PEEK | MSG_WAITALL), 4);
    VF_ASSERT_EQ(now(), VF_SECOND + VF_MINUTE);
}

VF_TEST(sendfile_and_splice_time_out_on_the_clock) {
    char bytes[8] = "";
    int pipes[2];
    const int file = open("/proc/self/exe", O_RDONLY);
    give_a_minute(ends[0], SO_RCVTIMEO), give_a_minute(ends[0], SO_SNDTIMEO);
    VF_ASSERT_EQ(pipe(pipes), 0);
    ASSERT_FAILS(splice(ends[0], NULL, pipes[1], NULL, 8, 0), EAGAIN);
    send_a_line(NULL), send_a_line(NULL);
    VF_ASSERT_EQ(splice(ends[0], NULL, pipes[1], NULL, 8, 0), 4);
    VF_ASSERT_EQ(splice(pipes[0], NULL, ends[0], NULL, 3, 0), 3);
    VF_ASSERT_EQ(sendfile(ends[0], file, &(off_t){1}, 3), 3);
    VF_ASSERT_EQ(read(ends[1], bytes, 7), 6);
    VF_ASSERT_EQ(bytes, "x\nxELF");
    while (send(ends[0], bytes, sizeof bytes, MSG_DONTWAIT) > 0) continue;
    ASSERT_FAILS(sendfile(ends[0], file, NULL, 8), EAGAIN);
    ASSERT_FAILS(splice(pipes[0], NULL, ends[0], NULL, 8, 0), EAGAIN);
    VF_ASSERT_EQ(now(), 3 * VF_MINUTE);
    VF_ASSERT_EQ(read(pipes[0], bytes, sizeof bytes), 1);
    VF_ASSERT_EQ(close(file) | close(pipes[0]) | close(pipes[1]), 0);
}
