#include <vfake/test.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/shell.h"

VF_SUITE("unit.runner.reports");

#define SHAPES SPECIMEN("unit/runner", "shapes")
#define SWEEPS SPECIMEN("unit/runner", "sweeps")
#define PLAIN SPECIMEN("unit/runner", "plain")
#define GOLDEN "tests/unit/runner/golden/"
#define VERDICTS " | grep -aoE '(ok   |FAIL |skip ) (shapes|sweeps).*'"

VF_TEST(console) {
    assert_golden(shell(SHAPES " --exclude shapes.prints_anything").output, GOLDEN "shapes.txt");
}

VF_TEST(tap) {
    assert_golden(shell(SHAPES " --tap '*.each' '*.skip*' '*.prints*'").output,
                  GOLDEN "shapes.tap");
}

VF_TEST(junit) {
    const char *path = scratch_file("report.xml", "");
    shell(SHAPES " --junit %s '*.each' '*.skip*' '*.prints*' '*.remarks'", path);
    assert_golden(shell("sed -E 's/ time=\"[0-9]+\\.[0-9]{3}\"//' %s", path).output,
                  GOLDEN "shapes.xml");
}

VF_TEST(junit_names_are_unique_when_repeated, .variants = "--jobs=2,--no-fork") {
    const char *path = scratch_file("report.xml", "");
    shell(PLAIN " --junit %s --repeat 2 app.net.a app.net.d.y %s", path, vf_variant());
    VF_ASSERT_EQ(shell("grep '^<testcase' %s | cut -d'\"' -f4", path).output,
                 "a (repeat 1)\nd.y (repeat 1)\na (repeat 2)\nd.y (repeat 2)\n");
}

VF_TEST(junit_keeps_both_ends_of_a_flood_under_the_limit_of_libxml2) {
    const char *path = scratch_file("report.xml", "");
    shell("FLOOD=1 " PLAIN " --junit %s app.net.c >/dev/null", path);
    const char *xml = read_text(path);
    VF_ASSERT_LT(strlen(xml), 10000000);
    VF_ASSERT_CONTAINS(xml, "flooded\noutput:\n  | \\x01");
    VF_ASSERT_CONTAINS(xml, "\n... output left out ...\n");
    VF_ASSERT_CONTAINS(xml, " app.net.c\n</failure>");
}

/* The callers are left out, since they depend on how the specimen was compiled. */
VF_TEST(sweeps) {
    assert_golden(shell(SWEEPS " 2>/dev/null | grep -v '^    at '").output, GOLDEN "sweeps.txt");
}

VF_TEST(verdicts_are_the_same_without_fork) {
    VF_ASSERT_EQ(shell(SHAPES " --no-fork" VERDICTS).output, shell(SHAPES VERDICTS).output);
    const char *filters = "--exclude sweeps.passes --exclude sweeps.crashes --exclude sweeps.hangs";
    VF_ASSERT_EQ(shell(SWEEPS " --no-fork %s" VERDICTS, filters).output,
                 shell(SWEEPS " %s" VERDICTS, filters).output);
}

VF_TEST(without_fork_a_tests_output_stays_out_of_tap) {
    const char *tap = shell(SHAPES " --tap --no-fork shapes.prints_anything 2>/dev/null").output;
    VF_ASSERT_LACKS(tap, "ok 99");
    VF_ASSERT_CONTAINS(tap, "\n1..1\n");
}

static void assert_reruns(const char *report) {
    VF_ASSERT_CONTAINS(report, "\nrerun: ");
    for (const char *at = report; (at = strstr(at, "\nrerun: ")); at++) {
        const char *command = vf_format("%.*s", (int)strcspn(at + 8, "\n"), at + 8);
        const char *again = shell("%s", command).output;
        VF_ASSERT_CONTAINS(again,
                           vf_format("\nrerun: %s\n\n0 passed, 1 failed, 0 skipped\n", command));
    }
}

VF_TEST(each_rerun_command_fails_just_that_test) {
    assert_reruns(
        shell(SHAPES " '*.each' '*.varies' 'shapes.stack.when empty' shapes.tail").output);
    assert_reruns(shell(SWEEPS " '*.fails*' '*.crashes'").output);
}

VF_TEST(a_replay_runs_one_point) {
    VF_ASSERT_EQ(shell(SWEEPS " --replay fault=1 sweeps.fails_only_if_faults_persist").status, 0);
    VF_ASSERT_EQ(shell(SWEEPS " --replay fault=1+ sweeps.fails_only_if_faults_persist").status, 1);
    VF_ASSERT_CONTAINS(shell(SWEEPS " --replay fault=3 sweeps.passes").output,
                       "whose points are 1 to 2");
    VF_ASSERT_CONTAINS(shell(SWEEPS " --no-fork sweeps.crashes").output,
                       "--replay fault=1 sweeps.crashes\n");
}

static const char *shown_in(unsigned short columns, const char *command) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
        vf_skip("no pseudo-terminals");
    VF_ASSERT_EQ(ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = columns}), 0);
    shell("TERM=xterm NO_COLOR= %s >%s", command, ptsname(terminal));
    char *shown = vf_alloc(4096);
    size_t size = 0;
    for (ssize_t got; (got = read(terminal, shown + size, 4095 - size)) > 0;) size += (size_t)got;
    close(terminal);
    return shown;
}

static const char *shown_by(const char *command) { return shown_in(80, command); }

static const char *on_a_terminal(const char *environment) {
    return shown_by(vf_format("%s " PLAIN " app.net.a", environment));
}

VF_TEST(a_terminal) {
    VF_IT("gets colour and a live line") {
        VF_ASSERT_CONTAINS(on_a_terminal(""), "\033[32mok");
        VF_ASSERT_CONTAINS(on_a_terminal(""), "[1/1] 0 failed  \r\033[K");
    }
    VF_IT("gets its totals in green, or after a failure in red") {
        VF_ASSERT_CONTAINS(on_a_terminal(""), "\033[32m1 passed, 0 failed, 0 skipped\033[0m");
        VF_ASSERT_CONTAINS(shown_by("SEEDED=1 " PLAIN " app.net.c --seed 1"),
                           "\033[1;31m0 passed, 1 failed");
    }
    VF_IT("gets no live line amid tests' output, and plain TAP") {
        VF_ASSERT_LACKS(shown_by(PLAIN " app.net.a --no-fork"), "[1/1]");
        VF_ASSERT_LACKS(shown_by(PLAIN " app.net.a --tap"), "\033");
    }
    VF_IT("sees how far a sweep has come") {
        const char *shown = shown_by(SPECIMEN("unit/runner", "workers") " --jobs 1 '*slowly'");
        VF_ASSERT_CONTAINS(shown, "[0/1] 0 failed  workers.sweeps_slowly: sweep: ");
        VF_ASSERT_CONTAINS(shown, " of 4 runs\r");
        VF_ASSERT_CONTAINS(shown, "[1/1] 0 failed  \r");
    }
    VF_IT("gets a live line that stays short of its last column") {
        VF_ASSERT_CONTAINS(shown_in(10, PLAIN " app.net.a"), "[1/1] 0 f\r\033[K");
    }
    VF_IT("honours NO_COLOR") {
        VF_ASSERT_LACKS(on_a_terminal("NO_COLOR=1"), "\033[3");
    }
    VF_IT("gets plain lines if it is dumb") {
        VF_ASSERT_LACKS(on_a_terminal("TERM=dumb"), "\033");
    }
}
