/* Children of a process that is no supervisor. */
#include "children.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

VF_SUITE("unit.port.child");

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
    VF_ASSERT_EQ(run_child(lingers, 0).code, 3);
}

static void is_interrupted(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    const vf_child child = run_child(lingers, 0);
    VF_ASSERT_EQ(child.output.items, "late");
    VF_ASSERT_EQ(child.code, 3);
}

VF_TEST(signals_lose_no_output_and_invent_no_status) {
    IN_OWN_PROCESS(ignores_children);
    IN_OWN_PROCESS(is_interrupted);
}

VF_TEST(a_grandchild_that_holds_the_output_open_holds_up_nothing) {
    const vf_child child = run_child(leaves_a_child, 0);
    const pid_t grandchild = (pid_t)strtol(child.output.items, NULL, 10);
    VF_ASSERT_GT(grandchild, 1);
    VF_ASSERT_EQ(kill(grandchild, SIGKILL), 0);
    VF_ASSERT_EQ(child.output_pipe, -1);
}

static void exits_with_open_descriptors(void) { _exit(open_descriptors()); }

VF_TEST(a_child_has_no_descriptor_of_ours) {
    VF_ASSERT_EQ(run_child(exits_with_open_descriptors, 0).code, open_descriptors());
}

static const char *described(int signal) {
    vf_text text = {0};
    vf_describe_end(&text, VF_CHILD_SIGNALLED, signal);
    return vf_keep(text.items);
}

VF_TEST(a_signal_is_given_by_name_or_else_by_number) {
#define ASSERT_NAMED(name) VF_ASSERT_EQ(described(name), "signal " #name)
    // clang-format off
    ASSERT_NAMED(SIGABRT); ASSERT_NAMED(SIGALRM); ASSERT_NAMED(SIGBUS);  ASSERT_NAMED(SIGFPE);
    ASSERT_NAMED(SIGHUP);  ASSERT_NAMED(SIGILL);  ASSERT_NAMED(SIGINT);  ASSERT_NAMED(SIGKILL);
    ASSERT_NAMED(SIGPIPE); ASSERT_NAMED(SIGQUIT); ASSERT_NAMED(SIGSEGV); ASSERT_NAMED(SIGSYS);
    ASSERT_NAMED(SIGTERM); ASSERT_NAMED(SIGTRAP); ASSERT_NAMED(SIGUSR1); ASSERT_NAMED(SIGUSR2);
    // clang-format on
    VF_ASSERT_EQ(described(40), "signal 40");
}

VF_TEST(shared_memory_is_given_back_and_its_lack_is_loud) {
    void *memory = vf_shared_new(1);
    vf_shared_free(memory, 1);
    VF_ASSERT_EQ(msync(memory, 1, MS_ASYNC), -1);
    VF_ASSERT_DIES(SIGABRT, "cannot map shared memory", vf_shared_new(SIZE_MAX));
}

enum { MEBIBYTE = 1 << 20 };

static void floods(void) {
    static char block[MEBIBYTE];
    for (int i = 0; i < 25; i++) {
        memset(block, i < 8 ? 'a' : i < 16 ? 'm' : 'z', sizeof block);
        if (write(STDOUT_FILENO, block, sizeof block) < 0) return;
    }
    say("end");
}

VF_TEST(a_flood_of_output_keeps_both_ends) {
    static const char notice[] = "\n... output left out ...\n";
    const char *start = run_child(floods, 0).output.items, *middle = start + strspn(start, "a");
    VF_ASSERT_EQ(middle - start, 8 * MEBIBYTE);
    VF_ASSERT_STARTS_WITH(middle, notice);
    const char *rest = middle + strlen(notice);
    VF_ASSERT_GE(strspn(rest, "z"), 8 * MEBIBYTE);
    VF_ASSERT_EQ(rest + strspn(rest, "z"), "end");
}
