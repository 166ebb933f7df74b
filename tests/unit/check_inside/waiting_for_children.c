/* Children and their keeper. Each scene runs in a process of its own, which it may change at will.
 */
#include "check/child.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

#include "check/host.h"
#include "watch.h"

VF_SUITE("unit.check.child");

#define IN_OWN_PROCESS(scene) VF_ASSERT_EXITS(0, "", (scene(), _exit(0)))

enum { MILLISECOND = 1000000 };

static vf_child run(void (*body)(void), int64_t time_limit) {
    const _Atomic int64_t deadline = time_limit ? vf_now() + time_limit : 0;
    vf_child child;
    const pid_t pid = vf_child_start(&child);
    if (pid == 0) {
        body();
        _exit(0);
    }
    VF_ASSERT_GT(pid, 0);
    vf_child_wait(&child, &deadline);
    vf_keep(child.output.items);
    return child;
}

static void say(const char *text) { dprintf(STDOUT_FILENO, "%s", text); }

static void hangs(void) {
    alarm(10);
    for (;;) pause();
}

static void do_nothing(int signal) { (void)signal; }

static void describes_its_signals(void) {
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    dprintf(STDOUT_FILENO, "own group %d, blocked %d %d, handlers %d %d", getpgrp() == getpid(),
            sigismember(&blocked, SIGTERM), sigismember(&blocked, SIGUSR1),
            signal(SIGTERM, SIG_DFL) == do_nothing, signal(SIGCHLD, SIG_DFL) == SIG_DFL);
}

static void gives_signals_back(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGTERM, do_nothing);
    VF_ASSERT_EQ(run(describes_its_signals, 0).output.items,
                 "own group 0, blocked 0 1, handlers 1 1");
    vf_keeper_begin(getppid());
    vf_keeper_begin(getppid());
    int on_parents_death = 0;
    prctl(PR_GET_PDEATHSIG, &on_parents_death);
    VF_ASSERT_EQ(on_parents_death, SIGTERM);
    VF_ASSERT_EQ(getpgrp(), getpid());
    VF_ASSERT_EQ(run(describes_its_signals, 0).output.items,
                 "own group 1, blocked 0 1, handlers 1 1");
}

VF_TEST(a_child_has_the_signals_from_before_its_keeper) { IN_OWN_PROCESS(gives_signals_back); }

static void leaves_an_orphan(void) {
    int ready[2];
    if (pipe(ready) != 0) return;
    const pid_t orphan = fork();
    if (orphan == 0) {
        setsid();
        close(ready[1]);
        hangs();
    }
    close(ready[1]);
    if (read(ready[0], &(char){0}, 1) == 0) dprintf(STDOUT_FILENO, "%d", (int)orphan);
}

static void keeps_order(void) {
    vf_keeper_begin(getppid());
    VF_ASSERT_EQ(run(hangs, MILLISECOND).end, VF_CHILD_TIMED_OUT);
    const vf_child parent = run(leaves_an_orphan, 0);
    VF_ASSERT_EQ(parent.end, VF_CHILD_EXITED);
    VF_ASSERT_EQ(getpgid((pid_t)strtol(parent.output.items, NULL, 10)), -1);
    VF_ASSERT(!vf_keeper_must_stop());
}

VF_TEST(a_keeper_ends_late_children_and_orphans) { IN_OWN_PROCESS(keeps_order); }

static void stops_its_keeper_and_finishes(void) {
    kill(getppid(), SIGTERM);
    vf_sleep(2 * MILLISECOND);
    say("finished");
}

static void is_stopped_while_waiting(void) {
    vf_keeper_begin(getppid());
    const vf_child child = run(stops_its_keeper_and_finishes, 0);
    VF_ASSERT_EQ(child.end, VF_CHILD_STOPPED);
    VF_ASSERT_EQ(child.output.items, "finished");
}

static void is_stopped_between_children(void) {
    vf_keeper_begin(getppid());
    raise(SIGTERM);
    VF_ASSERT(vf_keeper_must_stop());
}

static void speaks_and_hangs(void) {
    say("hello");
    hangs();
}

/* Its clock runs fast, so the time of grace passes at once. */
static void has_lost_its_parent(void) {
    vf_keeper_begin(getpid());
    VF_ASSERT(vf_keeper_must_stop());
    watched_clock = (struct watched_clock){.stopped = true, .step = 500 * MILLISECOND};
    VF_ASSERT_EQ(run(speaks_and_hangs, 0).end, VF_CHILD_STOPPED);
}

VF_TEST(a_keeper_stops_after_a_time_of_grace) {
    IN_OWN_PROCESS(is_stopped_while_waiting);
    IN_OWN_PROCESS(is_stopped_between_children);
    IN_OWN_PROCESS(has_lost_its_parent);
}

static void lingers(void) {
    vf_sleep(3 * MILLISECOND);
    say("late");
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    vf_sleep(3 * MILLISECOND);
    _exit(3);
}

static void ignores_children(void) {
    signal(SIGCHLD, SIG_IGN);
    VF_ASSERT_EQ(run(lingers, 0).code, -1);
}

static void is_interrupted(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    const vf_child child = run(lingers, 0);
    VF_ASSERT_EQ(child.output.items, "late");
    VF_ASSERT_EQ(child.code, 3);
}

VF_TEST(signals_lose_no_output_and_invent_no_status) {
    IN_OWN_PROCESS(ignores_children);
    IN_OWN_PROCESS(is_interrupted);
}

VF_TEST(a_signal_with_no_name_is_given_by_number) {
    vf_text text = {0};
    vf_describe_end(&text, VF_CHILD_SIGNALLED, 40);
    VF_ASSERT_EQ((char *)vf_keep(text.items), "signal 40");
}

VF_TEST(shared_memory_is_given_back_and_its_lack_is_loud) {
    void *memory = vf_shared_new(1);
    vf_shared_free(memory, 1);
    VF_ASSERT_EQ(msync(memory, 1, MS_ASYNC), -1);
    VF_ASSERT_DIES(SIGABRT, "cannot map shared memory", vf_shared_new(SIZE_MAX));
}

static void floods(void) {
    say("start");
    const size_t size = 25 << 20;
    if (write(STDOUT_FILENO, vf_alloc(size), size) > 0) say("end");
}

VF_TEST(a_flood_of_output_keeps_both_ends) {
    static const char notice[] = "\n... output left out ...\n";
    const vf_text output = run(floods, 0).output;
    VF_ASSERT_EQ(output.items, "start");
    VF_ASSERT_EQ(output.items + (8 << 20), notice);
    VF_ASSERT_EQ(output.items + output.count - 3, "end");
    VF_ASSERT_LT(output.count, 18 << 20);
}
