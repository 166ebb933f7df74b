/* A supervisor and its children. */
#include "children.h"
#include "support/machine.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

VF_SUITE("unit.port.supervisor");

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
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    VF_ASSERT_EQ(run_child(describes_its_signals, 0).output.items,
                 "own group 0, blocked 0 1, handlers 1 1");
    vf_supervisor_begin(getppid());
    vf_supervisor_begin(getppid());
    VF_ASSERT_EQ(getpgrp(), getpid());
    VF_ASSERT_EQ(run_child(describes_its_signals, 0).output.items,
                 "own group 1, blocked 0 1, handlers 1 1");
}

VF_TEST(a_child_has_the_signals_from_before_its_supervisor) { IN_OWN_PROCESS(gives_signals_back); }

/* Two generations, outside its group. The younger prints its number. */
static void leaves_orphans(void) {
    int ready[2];
    if (pipe(ready) != 0) return;
    const pid_t orphan = fork();
    if (orphan == 0) {
        setsid();
        if (fork() == 0) dprintf(STDOUT_FILENO, "%d", (int)getpid());
        close(ready[1]);
        hangs();
    }
    close(ready[1]);
    _exit((int)read(ready[0], &(char){0}, 1));
}

static void keeps_order(void) {
    vf_supervisor_begin(getppid());
    const int open_before = open_descriptors();
    VF_ASSERT_EQ(run_child(hangs, MILLISECOND).end, VF_CHILD_TIMED_OUT);
    const vf_child parent = run_child(leaves_orphans, 0);
    VF_ASSERT_EQ(parent.end, VF_CHILD_EXITED);
    if (TEST_ADOPTS_ORPHANS)
        VF_ASSERT_EQ(getpgid((pid_t)strtol(parent.output.items, NULL, 10)), -1);
    VF_ASSERT(!vf_supervisor_must_stop());
    VF_ASSERT_EQ(open_descriptors(), open_before);
}

VF_TEST(a_supervisor_ends_late_children_and_orphans) { IN_OWN_PROCESS(keeps_order); }

static void fills_the_pipe(void) { say(vf_format("%0200000d", 0)); }

static void starts_with_sigchld_blocked(void) {
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGALRM);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    vf_supervisor_begin(getppid());
    VF_ASSERT_EQ(run_child(fills_the_pipe, 0).output.count, 200000);
    VF_ASSERT_EQ(run_child(leaves_a_child, 0).end, VF_CHILD_EXITED);
}

VF_TEST(a_supervisor_reads_while_it_waits_and_hears_of_the_end) {
    IN_OWN_PROCESS(starts_with_sigchld_blocked);
}

static void stops_its_supervisor_and_finishes(void) {
    say("finished");
    kill(getppid(), SIGTERM);
}

static void is_stopped_while_waiting(void) {
    vf_supervisor_begin(getppid());
    const vf_child child = run_child(stops_its_supervisor_and_finishes, 0);
    VF_ASSERT_EQ(child.end, VF_CHILD_STOPPED);
    VF_ASSERT_EQ(child.output.items, "finished");
}

static void is_stopped_between_children(void) {
    vf_supervisor_begin(getppid());
    raise(SIGTERM);
    VF_ASSERT(vf_supervisor_must_stop());
}

static void hangs_in_silence(void) {
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    hangs();
}

static void has_lost_its_parent(void) {
    vf_supervisor_begin(getpid());
    VF_ASSERT(vf_supervisor_must_stop());
    VF_ASSERT_EQ(run_child(hangs_in_silence, 0).end, VF_CHILD_STOPPED);
}

VF_TEST(a_supervisor_stops_after_a_time_of_grace) {
    IN_OWN_PROCESS(is_stopped_while_waiting);
    IN_OWN_PROCESS(is_stopped_between_children);
    IN_OWN_PROCESS(has_lost_its_parent);
}
