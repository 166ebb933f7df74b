/* The clock waits for child processes, and for waits that are in real time. */
#include <pty.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

#include "waiting.h"

VF_SUITE("redirect.child_processes");

VF_BEFORE_EACH { redirect_to_a_new_clock(); }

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

static void *post_after_a_minute(void *unused) { return sleep(60), sem_post(&semaphore), unused; }

static void sleep_on_a_thread_and_join(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, post_after_a_minute, NULL) != 0) _exit(1);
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

VF_TEST(a_stopped_child_holds_nothing_up, .timeout = 10) {
    const pid_t child = fork_to_answer(sleep_a_minute);
    VF_ASSERT_EQ(kill(child, SIGSTOP), 0);
    VF_ASSERT_EQ(await_answer(3600), 0);
    VF_ASSERT_EQ(kill(child, SIGCONT), 0);
    reap(child);
}

static const struct itimerspec shortly = {.it_value.tv_nsec = 200000000};

static void await_a_timerfd(void) {
    const int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(fd, 0, &shortly, NULL);
    poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1);
}

static void await_a_posix_timer(void) {
    sigset_t wanted;
    timer_t timer;
    sigemptyset(&wanted), sigaddset(&wanted, SIGALRM), sigprocmask(SIG_BLOCK, &wanted, NULL);
    timer_create(CLOCK_MONOTONIC, NULL, &timer), timer_settime(timer, 0, &shortly, NULL);
    sigwait(&wanted, &(int){0});
}

static void await_a_sockets_timeout(void) {
    setsockopt(ends[1], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 200000},
               sizeof(struct timeval));
    recv(ends[1], &(char){0}, 1, 0);
}

static void await_an_empty_epoll(void) {
    enum { EPOLL_PWAIT2 = 441 };
    const int64_t length[2] = {0, 200000000};
    syscall(EPOLL_PWAIT2, (long)epoll_create1(0), &(struct epoll_event){0}, 1L, length, 0L, 0L);
}

static const struct {
    const char *name;
    void (*wait)(void);
} real_waits[] = {{"timerfd", await_a_timerfd},
                  {"posix_timer", await_a_posix_timer},
                  {"socket", await_a_sockets_timeout},
                  {"epoll_pwait2", await_an_empty_epoll}};

VF_TEST_EACH(a_childs_real_timer_is_waited_for, real_waits) {
    need_system_call_numbers();
    const pid_t child = fork_on_the_real_clock(row->wait);
    const int answers = await_answer(3600);
    reap(child);
    VF_ASSERT_EQ(answers, 1);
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
    need_system_call_numbers();
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 50000},
               sizeof(struct timeval));
    const pthread_t worker = start(answer_after_a_minute, NULL);
    VF_ASSERT(!in_stdio());
    pthread_join(worker, NULL);
}

static atomic_bool is_about_to_nap;

static void *nap_on_the_real_clock(void *length) {
    is_about_to_nap = true;
    nanosleep(length, NULL), sem_post(&semaphore);
    return NULL;
}

VF_TEST(a_real_sleep_from_before_the_redirect_is_waited_for, .variants = "short,long") {
    struct timespec length = {strcmp(vf_variant(), "long") == 0 ? 5 : 0, 200000000};
    is_about_to_nap = false;
    need_system_call_numbers();
    vf_redirect(.random = vf_system_random());
    const pthread_t worker = start(nap_on_the_real_clock, &length);
    do usleep(20000);
    while (!is_about_to_nap);
    vf_redirect(.clock = provider);
    const struct timespec deadline = in_seconds(30);
    VF_ASSERT_EQ(sem_timedwait(&semaphore, &deadline), 0);
    pthread_join(worker, NULL);
}

static void *idle_for_an_hour(void *unused) {
    const struct timespec deadline = in_seconds(3600);
    is_about_to_nap = true;
    sem_timedwait(&semaphore, &deadline);
    return unused;
}

VF_TEST(the_idling_of_a_pool_that_is_not_the_tests_is_not_waited_for, .timeout = 10) {
    is_about_to_nap = false;
    vf_redirect(.random = vf_system_random());
    vf_redirect_pause();
    const pthread_t worker = start(idle_for_an_hour, NULL);
    do usleep(20000);
    while (!is_about_to_nap);
    vf_redirect_resume();
    vf_redirect(.clock = provider);
    VF_ASSERT_EQ(await_answer(7200), 0);
    VF_ASSERT_EQ(sem_post(&semaphore) | pthread_join(worker, NULL), 0);
}
