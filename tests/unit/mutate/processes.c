/* Mutants that run away, interruptions, and the terminal. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/machine.h"
#include "unit/mutate/project.h"

VF_SUITE("mutate.processes");

#define ON_THE_MUTANT(commands) \
    QUICK_BUILD("a.c") "--test 'grep -q + built || { " commands "; }' a.c"
#define HANG "sleep 100 & echo $! >$scratch/new; mv $scratch/new $scratch/pid; wait"

VF_BEFORE_EACH { project_file("a.c", "a + b\n"); }

/* Where nothing adopts orphans, what was killed waits for init to reap it. */
static void assert_sleeper_is_gone(void) {
    VF_ASSERT_EVENTUALLY(in_project("kill -0 $(cat ../pid)").status != 0,
                         .timeout = TEST_ADOPTS_ORPHANS ? 1e-9 : 20);
}

VF_TEST(a_hang_times_out_with_all_that_it_started) {
    const shell_result result = mutate(ON_THE_MUTANT(HANG));
    VF_ASSERT_EQ(result.output, "0 killed, 1 timed out, 0 not built, 0 survived: 100% caught\n");
    VF_ASSERT_EQ(result.status, 0);
    assert_sleeper_is_gone();
}

VF_TEST(the_time_limit_can_be_given) {
    VF_ASSERT_CONTAINS(mutate("--timeout 25 " ON_THE_MUTANT("sleep 2.5")).output, " 1 survived");
}

VF_TEST(a_crash_kills) {
    VF_ASSERT_STARTS_WITH(mutate(ON_THE_MUTANT("kill -SEGV $$")).output, "1 killed");
}

/* Both would pass, were they not stopped. */
VF_TEST(eating_memory_is_stopped, .timeout = 120) {
    project_file("eat.c", "#include <stdlib.h>\n#include <unistd.h>\n"
                          "int main(void) {\n"
                          "    volatile char *bytes = malloc(700 << 20);\n"
                          "    for (int i = 0; i < 700 << 20; i += 4096) bytes[i] = 1;\n"
                          "    sleep(20);\n"
                          "}\n");
    prepare("$CC eat.c -o eat");
    VF_ASSERT_CONTAINS(mutate("--timeout 100 " ON_THE_MUTANT("./eat")).output, " 1 timed out");
}

VF_TEST(endless_writing_is_stopped, .timeout = 120) {
    if (access("/proc/self/io", R_OK) != 0) vf_skip("this kernel does not count writes");
    VF_ASSERT_CONTAINS(
        mutate("--timeout 100 " ON_THE_MUTANT("yes | head -c 600M >/dev/null; sleep 20")).output,
        " 1 timed out");
}

static const struct {
    const char *name;
    int signal;
} endings[] = {{"Ctrl-C", SIGINT}, {"SIGTERM", SIGTERM}, {"SIGKILL", SIGKILL}};

VF_TEST_EACH(nothing_is_left_after, endings) {
    const char *state_before = project_state();
    signal(SIGINT, SIG_DFL);
    const shell_result result =
        in_project(vf_format("(until [ -e ../pid ]; do sleep 0.02; done; kill -%d $$) &\n"
                             "exec \"$mutate\" --timeout 100 %s",
                             row->signal, ON_THE_MUTANT(HANG)));
    /* The output has ended, so the jobs have too. */
    VF_ASSERT_EQ(result.status, 128 + row->signal);
    VF_ASSERT_EQ(result.output,
                 row->signal == SIGKILL
                     ? ""
                     : "0 killed, 0 timed out, 0 not built, 0 survived, 1 not tried\n");
    VF_ASSERT_EQ(in_project("ls -A $TMPDIR").output, "");
    assert_sleeper_is_gone();
    VF_ASSERT_EQ(project_state(), state_before);
}

VF_TEST(a_terminal_shows_progress_and_time_left) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    VF_ASSERT(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    project_file("a.c", "a + b\nc + d\n");
    const shell_result result = mutate(vf_format(
        QUICK_BUILD("a.c") "--test '! grep -q \"c - d\" built || sleep 1' --jobs 1 a.c 2>%s",
        ptsname(terminal)));
    char shown[1 << 16];
    size_t size = 0;
    for (ssize_t got; (got = read(terminal, shown + size, sizeof shown - 1 - size)) > 0;)
        size += (size_t)got;
    shown[size] = '\0';
    close(terminal);
    VF_ASSERT_CONTAINS(shown, "1/2 mutants, 1 survived, 0:0");
    VF_ASSERT_CONTAINS(shown, " left\r\033[K");
    VF_ASSERT_LACKS(result.output, "left");
}
