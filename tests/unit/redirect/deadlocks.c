/* When nothing could ever wake anyone, the test fails at once and says who waits for what. */
#include "support/failure.h"
#include "support/growth.h"
#include "support/shell.h"
#include "waiting.h"

VF_SUITE("redirect.deadlocks");

VF_BEFORE_EACH { redirect_to_a_new_clock(); }

static void wait_on_the_semaphore(void) { in_sem_wait(); }

static void wait_on_the_socket(void) { in_poll(); }

static pthread_t stuck_worker;

static void *wait_as_a_worker(void *unused) { return in_sem_wait() ? unused : &ends; }

static void join_a_stuck_worker(void) { pthread_join(stuck_worker, NULL); }

VF_TEST(a_deadlock_says_who_waits_for_what) {
    VF_ASSERT_CONTAINS(failure_of(wait_on_the_semaphore),
                       "the test's thread waits in sem_wait on 0x");
    need_system_call_numbers();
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

#ifdef __GLIBC__
#define HELD_BY_THE_TEST "held by the test's thread"
#else
#define HELD_BY_THE_TEST "waits for the lock at"
#endif

static const struct {
    const char *name, *report;
    bool is_hidden_by_a_checker;
} stuck_in_libc[] = {
    {"crossed_locks", HELD_BY_THE_TEST, false},
    {"mutex_locked_twice", HELD_BY_THE_TEST, true},
    {"c11_mutex_locked_twice", HELD_BY_THE_TEST, true},
    {"read_lock_upgraded", "the test's thread waits for the", true},
    {"barrier_for_two", "the test's thread waits for the", true},
    {"own_pipe_overfilled", "the test's thread waits in write [pipe ", true},
    {"child_reaped_before_its_input_ends", "the test's thread waits in wait4", true}};

VF_TEST_EACH(a_deadlock_inside_libc_ends_the_test, stuck_in_libc) {
    if (row->is_hidden_by_a_checker && is_under_a_checker())
        vf_skip("a sanitizer has locks and threads of its own");
    need_system_call_numbers();
    const shell_result result =
        shell(SPECIMEN("unit/redirect", "deadlocks") " deadlocks.%s", row->name);
    VF_ASSERT_CONTAINS(result.output, "deadlock: every thread is blocked");
    VF_ASSERT_CONTAINS(result.output, row->report);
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
    need_system_call_numbers();
    const shell_result result = shell("(sleep 0.3; echo x) | " SPECIMEN(
        "unit/redirect", "deadlocks") " --no-fork deadlocks.none_in_waiting_for_input");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

/* ---- With child processes ---- */

static void await_a_request(void) {
    close(ends[0]);
    if (read(ends[1], &(char){0}, 1) != 1) _exit(1);
}

static void need_a_child_with_no_threads_of_a_checker(void) {
    need_system_call_numbers();
    if (is_under_a_checker()) vf_skip("a checker's threads wake by themselves");
}

VF_TEST(a_deadlock_with_a_child_says_what_the_child_waits_for) {
    need_a_child_with_no_threads_of_a_checker();
    const pid_t child = fork_to_answer(await_a_request);
    const char *report = failure_of(wait_on_the_socket);
    reap(child);
    VF_ASSERT_CONTAINS(report, vf_format("the test's thread waits in poll [socket %d]", ends[0]));
    VF_ASSERT_CONTAINS(report,
                       vf_format("process %d waits in read [socket %d]", (int)child, ends[1]));
}

static void ignore_signal(int number) { (void)number; }

static void pause_until_a_real_alarm(void) {
    signal(SIGALRM, ignore_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 400000}, NULL);
    pause();
}

VF_TEST(a_child_whose_alarm_is_out_of_sight_is_no_deadlock) {
    const pid_t child = fork_on_the_real_clock(pause_until_a_real_alarm);
    VF_ASSERT(in_poll());
    reap(child);
}

VF_TEST(a_program_that_seems_stuck_is_named_before_the_time_limit) {
    need_a_child_with_no_threads_of_a_checker();
    if (sizeof(long) < 8) vf_skip("the program's system calls have other numbers");
    const shell_result result =
        shell(SPECIMEN("unit/redirect", "deadlocks") " deadlocks.program_awaits_input");
    VF_ASSERT_CONTAINS(result.output, "this is a deadlock, unless");
    VF_ASSERT_CONTAINS(result.output, " waits in read [pipe 0]");
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(a_child_that_waits_to_write_the_tests_output_is_not_blocked) {
    need_system_call_numbers();
    const shell_result result = shell(
        SPECIMEN("unit/redirect",
                 "deadlocks") " --no-fork "
                              "deadlocks.none_in_a_childs_long_output | (sleep 0.3; tail -n 3)");
    VF_ASSERT_CONTAINS(result.output, "1 passed, 0 failed");
}
