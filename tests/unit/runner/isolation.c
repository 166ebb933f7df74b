#include <vfake/test.h>

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/machine.h"
#include "support/shell.h"

VF_SUITE("unit.runner.isolation");

#define HOSTILE SPECIMEN("unit/runner", "hostile")
#define STILL_RUNNING "still running when the run was ended by signal SIGTERM"
#define PLAIN SPECIMEN("unit/runner", "plain")

#if TEST_UNDER_QEMU
#define AFTER_A_CRASH "qemu: uncaught target signal"
#else
#define AFTER_A_CRASH "\n"
#endif

static const struct {
    const char *name, *cause;
} causes[] = {
    {"asserts_nothing", "hostile.c:17: the test asserted nothing"},
    {"aborts", "crashed with signal SIGABRT\n    the last check before it was at "
               "tests/unit/runner/specimens/hostile.c:20\n"
               "output:\n  | unfinished line" AFTER_A_CRASH},
    {"overflows", "stack"},
    {"exits", "exited midway, with status 0"},
    {"exits_at_once", "exited midway, with status 0"},
    {"exits_badly_afterwards", "then exited with status 3"},
    {"completes_only_in_a_fork", "exited midway"},
    {"hangs", "timed out after 0.3 s"},
    {"signals_its_group", "signal SIGTERM"},
    {"closes_everything", "VF_ASSERT_EQ(1, 2) failed"},
};

VF_TEST_EACH(fails_alone_with_its_cause, causes) {
    const shell_result result = shell(HOSTILE " hostile.first hostile.%s hostile.last", row->name);
    VF_ASSERT_STARTS_WITH(result.output,
                          vf_format("ok    hostile.first\nFAIL  hostile.%s\n", row->name));
    VF_ASSERT_CONTAINS(result.output, row->cause);
    VF_ASSERT_CONTAINS(result.output, "ok    hostile.last\n2 passed, 1 failed, 0 skipped\n");
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(the_order_does_not_depend_on_jobs) {
    const char *serial = shell(HOSTILE " --jobs 1 | grep -E '^(ok|FAIL|[0-9]+ passed)'").output;
    VF_ASSERT_EQ(shell(HOSTILE " --jobs 7 | grep -E '^(ok|FAIL|[0-9]+ passed)'").output, serial);
    VF_ASSERT_CONTAINS(serial, "8 passed, 10 failed, 0 skipped");
}

VF_TEST(output_is_shown_only_on_request) {
    VF_ASSERT_LACKS(shell(HOSTILE " hostile.first").output, "quiet");
    VF_ASSERT_CONTAINS(shell(HOSTILE " hostile.first --verbose").output, "| quiet on a pass\n");
    VF_ASSERT_EQ(shell(HOSTILE " hostile.prints_megabytes --verbose | grep -c '| 0'").output,
                 "3000\n");
}

/* If the output went to a file in place of a pipe, opening it would empty it. */
VF_TEST(output_is_kept_when_a_test_opens_dev_stderr) {
    VF_ASSERT_CONTAINS(shell("ALSO=reopen " HOSTILE " hostile.on_request --verbose").output,
                       "| before\n        | after\n");
}

VF_TEST(endless_output_keeps_both_ends) {
    const shell_result result =
        shell("ALSO=flood " HOSTILE
              " hostile.on_request | grep -oE 'left out|0{1018}(00000|39999)$' | tail -c 2100");
    VF_ASSERT_EQ(result.output, vf_format("%01023d\nleft out\n%01023d\n", 0, 39999));
}

static bool any_alive(const char *pids) {
    for (char *end = NULL;; pids = end) {
        const long pid = strtol(pids, &end, 10);
        if (end == pids) return false;
        if (kill((pid_t)pid, 0) == 0) return true;
    }
}

VF_TEST(no_process_outlives_its_test) {
    const char *pids = scratch_file("pids", "");
    shell("PIDS=%s " HOSTILE " hostile.leaves_processes", pids);
    VF_ASSERT_NE(read_text(pids), "");
    shell("PIDS=%s " HOSTILE " hostile.hangs", pids);
    VF_ASSERT_EVENTUALLY(!any_alive(read_text(pids)), .timeout = TEST_ADOPTS_ORPHANS ? 1e-9 : 20);
}

static shell_result signal_while_waiting(const char *signal, const char *flags, const char *pids) {
    return shell("PIDS=%s ALSO=wait " HOSTILE " --jobs 1 %s hostile.first hostile.on_request & "
                 "until [ $(wc -l <%s) = 2 ]; do sleep 0.01; done; kill -%s $!; wait $!",
                 pids, flags, pids, signal);
}

/* The test's own child outlives such a run, and would hold a pipe open. */
static shell_result signal_without_fork(const char *signal, const char *pids) {
    const char *log = scratch_file("log", "");
    const int status =
        signal_while_waiting(signal, vf_format("--no-fork >%s 2>&1", log), pids).status;
    shell("kill -KILL $(cut -d' ' -f2 %s)", pids);
    return (shell_result){status, read_text(log)};
}

VF_TEST(an_interrupted_run) {
    const char *pids = scratch_file("pids", "");
    VF_IT("reports what finished and leaves nothing") {
        const shell_result result = signal_while_waiting("INT", "", pids);
        VF_ASSERT_EQ(
            result.output,
            "ok    hostile.first\nvfake: the run was not carried out in full: interrupted\n"
            "1 passed, 0 failed, 0 skipped\n");
        VF_ASSERT_EQ(result.status, 2);
        VF_ASSERT_EVENTUALLY(!any_alive(read_text(pids)),
                             .timeout = TEST_ADOPTS_ORPHANS ? 1e-9 : 20);
        VF_ASSERT_EQ(access(vf_format("%s.cancelled", pids), F_OK), 0);
    }
    VF_IT("names the running test after SIGTERM, and shows its output") {
        const char *xml = scratch_file("report.xml", "");
        const shell_result result =
            signal_while_waiting("TERM", vf_format("--junit %s", xml), pids);
        VF_ASSERT_CONTAINS(result.output, "FAIL  hostile.on_request\n");
        VF_ASSERT_CONTAINS(result.output, STILL_RUNNING);
        VF_ASSERT_CONTAINS(result.output, "  | waiting\n");
        VF_ASSERT_CONTAINS(read_text(xml), STILL_RUNNING);
        VF_ASSERT_CONTAINS(read_text(xml), "  | waiting\n");
        VF_ASSERT_EQ(result.status, 2);
    }
    VF_IT("names it with --no-fork too") {
        const shell_result result = signal_without_fork("TERM", pids);
        VF_ASSERT_CONTAINS(result.output, "FAIL  hostile.on_request\n");
        VF_ASSERT_CONTAINS(result.output, STILL_RUNNING);
        VF_ASSERT_EQ(result.status, 2);
    }
    VF_IT("reports what finished with --no-fork too") {
        const shell_result result = signal_without_fork("INT", pids);
        VF_ASSERT_CONTAINS(result.output, "in full: interrupted\n1 passed, 0 failed, 0 skipped\n");
        VF_ASSERT_EQ(result.status, 2);
    }
    VF_IT("leaves nothing even when it is killed") {
        signal_while_waiting("KILL", "", pids);
        VF_ASSERT_EVENTUALLY(!any_alive(read_text(pids)), .timeout = 20);
    }
}

VF_TEST(sigterm_names_a_sweep_or_a_property, .variants = "sweep,property") {
    const char *output =
        shell("exec env ALSO=terminate RUNNER=$$ " HOSTILE " hostile.%s", vf_variant()).output;
    VF_ASSERT_STARTS_WITH(output, vf_format("FAIL  hostile.%s\n", vf_variant()));
    VF_ASSERT_CONTAINS(output, STILL_RUNNING);
    VF_ASSERT_CONTAINS(output, "  | waiting\n");
}

VF_TEST(a_lost_worker_is_never_a_pass) {
    const shell_result result =
        shell("ALSO='kill the worker' " HOSTILE " hostile.first hostile.on_request");
    VF_ASSERT_CONTAINS(result.output, "results are missing");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(statics_carry_over_only_without_fork) {
    VF_ASSERT_EQ(shell(PLAIN " app.net.ab --repeat 2").status, 0);
    VF_ASSERT_CONTAINS(shell(PLAIN " app.net.ab --repeat 2 --no-fork").output,
                       "1 passed, 1 failed");
}

VF_TEST(a_test_hears_that_its_time_is_nearly_up) {
    const shell_result result = shell("NOTICES=1 " PLAIN " app.net.c --timeout 3");
    VF_ASSERT_CONTAINS(result.output, "time was nearly up");
}

static const struct {
    const char *name, *command, *cause;
    int status;
} in_process[] = {
    {"exit", HOSTILE " hostile.exits", "exited midway", 2},
    {"abort", HOSTILE " hostile.aborts", "signal SIGABRT", 2},
    {"stack overflow", HOSTILE " hostile.overflows", "stack", 2},
    {"hang", "SLOW=1 " PLAIN " app.net.c --timeout 0.1", "timed out after 0.1 s", 2},
    {"hang with signals blocked", "ALSO=block " HOSTILE " hostile.on_request --timeout 0.1",
     "timed out after 0.1 s", 2},
#if VF_LINUX_EXTRAS
    {"_Exit", "ALSO=_Exit " HOSTILE " hostile.on_request", "exited midway", 2},
    {"execlp", "ALSO=execlp " HOSTILE " hostile.on_request", "called exec", 2},
    {"execv", "ALSO=execv " HOSTILE " hostile.on_request", "called exec", 2},
#endif
    {"no assertion", HOSTILE " hostile.asserts_nothing", "asserted nothing", 1},
};

VF_TEST_EACH(without_fork_nothing_passes_falsely, in_process) {
    const shell_result result = shell("%s --no-fork", row->command);
    VF_ASSERT_CONTAINS(result.output, row->cause);
    VF_ASSERT_CONTAINS(result.output, "0 passed, 1 failed, 0 skipped\n");
    VF_ASSERT_ARRAY_CONTAINS(VF_ITEMS(int, row->status, 66), result.status, "66 is TSan's");
}

VF_TEST(the_report_leaves_a_test_free_to_print_wide_text, .variants = "--tap,--shuffle") {
    const char *output =
        shell("ALSO=wide " HOSTILE " hostile.on_request --verbose %s", vf_variant()).output;
    VF_ASSERT_CONTAINS(output, "wide\n");
}

VF_TEST(without_fork_the_report_follows_wide_output) {
    const shell_result result = shell("ALSO=wide " HOSTILE " hostile.on_request --no-fork");
    VF_ASSERT_EQ(result.output, "wide\nok    hostile.on_request\n1 passed, 0 failed, 0 skipped\n");
}

#if VF_LINUX_EXTRAS
VF_TEST(a_test_can_start_a_session_once) {
    VF_ASSERT_EQ(setsid(), getpid());
    VF_ASSERT_EQ(setsid(), -1);
}

VF_TEST(a_child_can_exec) {
    VF_ASSERT_EQ(execlp("no such program", "", (char *)NULL), -1);
    VF_ASSERT_EXITS(3, "", execl("/bin/sh", "sh", "-c", "exit 3", (char *)NULL));
    VF_ASSERT_EXITS(
        4, "", execle("/bin/sh", "sh", "-c", "exit $N", (char *)NULL, (char *[]){"N=4", NULL}));
    VF_ASSERT_EXITS(5, "", execvp("sh", (char *[]){"sh", "-c", "exit 5", NULL}));
}
#endif

VF_TEST(a_test_that_ends_just_past_its_limit_fails) {
    VF_ASSERT_CONTAINS(shell("BUSY=1 " PLAIN " app.net.c --timeout 0.01 --no-fork").output,
                       "timed out");
}
