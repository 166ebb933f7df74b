/* What a process does as it forks and exits. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/forks.h"
#include "watch.h"

VF_SUITE("unit.check.at_exit");

static void exit_with_7(void *unused) { _exit(unused ? 1 : 7); }

static void defers_and_exits(bool in_a_test, bool forked) {
    const vf_scope test = vf_current;
    vf_current = (vf_scope){0};
    vf_defer(exit_with_7, NULL);
    if (in_a_test) vf_current = test;
    vf_is_forked_child = forked;
    exit(0);
}

VF_TEST(clean_up_from_outside_a_test_runs_only_in_its_own_process_and_between_tests) {
    VF_ASSERT_EXITS(7, "", defers_and_exits(false, false));
    VF_ASSERT_EXITS(0, "", defers_and_exits(false, true));
    VF_ASSERT_EXITS(0, "", defers_and_exits(true, false));
}

static void exit_with_8(void) { _exit(8); }

static void forks_with_a_hook(void) {
    int status = 0;
    vf_in_forked_children(exit_with_8);
    const pid_t child = fork();
    if (child == 0) _exit(0);
    waitpid(child, &status, 0);
    _exit(WEXITSTATUS(status));
}

VF_TEST(a_forked_child_starts_with_the_hook) { VF_ASSERT_EXITS(8, "", forks_with_a_hook()); }
