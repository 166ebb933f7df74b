#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.runner.command_line");

#define PLAIN SPECIMEN("unit/runner", "plain")

/* The names that passed, without their suite. */
static const char *passed(const char *environment, const char *arguments) {
    return shell("%s " PLAIN " %s | sed -n 's/^ok *app.net.//p' | tr '\\n' ' '", environment,
                 arguments)
        .output;
}

static const struct {
    const char *name, *environment, *expected;
} selections[] = {
    {"--jobs=2", "", "a ab b c d.x.1 d.x.2 d.y "},
    {"--jobs 9 --seed 0 --replay run=0,case=9.0", "", "a ab b c d.x.1 d.x.2 d.y "},
    {"app", "", "a ab b c d.x.1 d.x.2 d.y "},
    {"app.net.a", "", "a "},
    {"app.net.c app.net.a", "", "a c "},
    {"'*.a*'", "", "a ab "},
    {"'app.*.[bc]'", "", "b c "},
    {"--exclude app.net.d --exclude '*b'", "", "a c "},
    {"app.net.d.x", "", "d.x.1 d.x.2 "},
    {"app.net.d.x.2 app.net.d.y --no-fork", "", "d.x.2 d.y "},
    {"app.net.d --exclude app.net.d.x.1", "", "d.x.2 d.y "},
    {"--exact -- app.net.a", "", "a "},
    {"app.net.a app.net.b --repeat 2", "", "a b a b "},
    {"--exclude '*b' --exclude app.net.d.y --only=app.net.a", "", "a "},
    {"--exclude '*b' --exclude app.net.d.y --only=app.net.d", "", "d.x.1 d.x.2 "},
    {"--shard 1/2", "", "a b d.x.1 d.x.2 d.y "},
    {"--shard 2/2", "", "ab c "},
    {"--shard 2/2 app.net.a app.net.b app.net.d.y", "", "b "},
    {"--jobs 1", "TEST_TOTAL_SHARDS=2 TEST_SHARD_INDEX=1", "ab c "},
    {"--jobs 3", "TESTBRIDGE_TEST_ONLY=app.net.a*:app.net.c,-app.net.ab", "a c "},
};

VF_TEST_EACH(selects, selections) {
    VF_ASSERT_EQ(passed(row->environment, row->name), row->expected);
    VF_ASSERT_EQ(shell("%s " PLAIN " %s", row->environment, row->name).status, 0);
}

static const struct {
    const char *name, *reason;
} refusals[] = {
    {"app.ne", "no test matches the filter \"app.ne\""},
    {"app.net.a typo", "no test matches the filter \"typo\""},
    {"--exclude typo", "no test matches the filter \"typo\""},
    {"app.net.d.z", "no test matches the filter \"app.net.d.z\""},
    {"app.net.a.z", "no test matches the filter \"app.net.a.z\""},
    {"--exact app", "no test matches"},
    {"''", "no test matches"},
    {"--exclude app", "the filters leave no test to run"},
    {"app.net.d --exclude app.net.d.x --exclude app.net.d.y",
     "the filters leave no section to run"},
    {"--only app.net", "no selected test is named \"app.net\""},
    {"--job 2", "unknown option --job"},
    {"-x", "unknown option -x"},
    {"--jobs", "--jobs needs a number from 1 to 1024"},
    {"--jobs 0", "not \"0\""},
    {"--jobs 2x", "not \"2x\""},
    {"--junit --tap", "--junit needs a file name"},
    {"--list=yes", "--list takes no value"},
    {"--seed -1", "--seed needs"},
    {"--seed 18446744073709551616", "--seed needs"},
    {"--timeout 0", "--timeout needs"},
    {"--timeout nan", "--timeout needs"},
    {"--repeat 0", "--repeat needs"},
    {"--shard 0/2", "I from 1 to N"},
    {"--shard 3/2", "I from 1 to N"},
    {"--shard 1", "I from 1 to N"},
    {"--replay 5", "--replay needs KEY=VALUE"},
    {"--replay run=", "--replay needs KEY=VALUE"},
    {"--replay fault=+", "--replay needs KEY=VALUE"},
    {"--replay case=1x", "--replay needs KEY=VALUE"},
    {"--timeout 1s", "--timeout needs"},
    {"--shard x", "I from 1 to N"},
    {"--exact 'app.*'", "no test matches"},
    {"--fork --no-fork", "vfake: --fork and --no-fork contradict each other\n"},
    {"--tap app.net.d.z", "\nBail out! a filter matched nothing\n"},
    {"--help >/dev/full", "cannot write"},
    {"--junit /dev/null/report.xml", "cannot write /dev/null/report.xml"},
    {"--junit /dev/full", "cannot write /dev/full"},
    {">/dev/full", "cannot write the report"},
    {"--no-fork >/dev/full", "cannot write the report"},
    {"--list >/dev/full", "cannot write"},
};

VF_TEST_EACH(refuses, refusals) {
    const shell_result result = shell(PLAIN " %s", row->name);
    VF_ASSERT_CONTAINS(result.output, row->reason);
    VF_ASSERT_EQ(result.status, 2);
}

static const struct {
    const char *name, *source, *reason;
} bad_programs[] = {
    {"no tests", "", "this program has no tests"},
    {"one name twice",
     "static const struct { const char *name; } r[] = {{\"x\"}, {\"x\"}};\nVF_TEST_EACH(t, r) {}",
     "two tests are named bad.t.x"},
    {"no rows",
     "__extension__ static const struct { const char *name; } r[0];\nVF_TEST_EACH(t, r) {}",
     "bad.t can't run: it has no rows"},
    {"negative timeout", "VF_TEST(t, .timeout = -1) {}",
     "bad.c:2: bad.t can't run: its .timeout is negative"},
    {"runs and a sweep", "VF_TEST(t, .runs = 2, .sweep = true) {}", "both .runs and .sweep"},
    {"faults without a sweep", "VF_TEST(t, .faults = \"a\") {}", "not .sweep = true"},
};

VF_TEST_EACH(refuses_a_program_with, bad_programs) {
    const char *path =
        scratch_file("bad.c", vf_format("#include <vfake/test.h>\n%s\n", row->source));
    const shell_result result =
        shell(USER_CC " %s " USER_LIBS " -o %s.run && %s.run", path, path, path);
    VF_ASSERT_CONTAINS(result.output, row->reason);
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(a_file_with_no_extension_names_its_suite) {
    const char *path = scratch_file("a", "#include <vfake/test.h>\nVF_TEST(t) {}\n");
    VF_ASSERT_EQ(
        shell(USER_CC " -x c %s -x none " USER_LIBS " -o %s.run && %s.run --list", path, path, path)
            .output,
        "a.t\n");
}

VF_TEST(list_and_help_run_nothing) {
    VF_ASSERT_EQ(shell(PLAIN " --list app.net.a app.net.d").output, "app.net.a\napp.net.d\n");
    const char *help = shell(PLAIN " --help").output;
    VF_ASSERT_STARTS_WITH(help, "usage: " PLAIN " [OPTION]");
    VF_ASSERT_CONTAINS(help, "  --shard I/N         run part I of N");
    VF_ASSERT_CONTAINS(help, "\nExit status: 0 if all passed");
    VF_ASSERT(!strstr(help, "null") && !strstr(help, "app.net"), "%s", help);
}

VF_TEST(shuffling_follows_the_seed) {
    const char *order = passed("", "--shuffle --seed 3");
    VF_ASSERT_EQ(passed("", "--shuffle --seed 3 --jobs 1"), order);
    VF_ASSERT_NE(passed("", "--shuffle --seed 4"), order);
    VF_ASSERT_EQ(strlen(order), strlen(passed("", "")));
    VF_ASSERT_STARTS_WITH(shell(PLAIN " --shuffle --seed 3").output, "shuffled with --seed 3\n");
    VF_ASSERT_CONTAINS(shell(PLAIN " --shuffle --tap").output, "\n# shuffled with --seed 0\n");
}

VF_TEST(a_tests_seed_depends_only_on_the_seed_and_its_name) {
    const char *alone = shell(PLAIN " app.net.b --no-fork | grep -o 'seed.*'").output;
    VF_ASSERT_EQ(shell(PLAIN " --verbose --shuffle | grep -o 'seed [0-9][0-9].*'").output, alone);
    const char *random = shell(PLAIN " app.net.b --no-fork --seed random").output;
    VF_ASSERT_STARTS_WITH(random, "seed ");
    VF_ASSERT_LACKS(random, alone);
    VF_ASSERT_CONTAINS(shell("SEEDED=1 " PLAIN " --seed 5").output, "plain --seed 5 app.net.c\n");
}

VF_TEST(fail_fast_starts_nothing_after_a_failure, .variants = "--jobs=1,--no-fork") {
    const shell_result result = shell("SEEDED=1 " PLAIN " --fail-fast %s", vf_variant());
    VF_ASSERT_CONTAINS(result.output, "3 passed, 1 failed, 0 skipped");
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(bazel) {
    const char *folder = scratch_folder();
    VF_IT("gets its files") {
        VF_ASSERT_EQ(
            shell("XML_OUTPUT_FILE=%s/xml TEST_SHARD_STATUS_FILE=%s/status " PLAIN, folder, folder)
                .status,
            0);
        VF_ASSERT_CONTAINS(read_text(vf_format("%s/xml", folder)), "tests=\"7\"");
        VF_ASSERT_EQ(read_text(vf_format("%s/status", folder)), "");
    }
    VF_IT("learns of a premature exit") {
        const char *command = vf_format("TEST_PREMATURE_EXIT_FILE=%s/running " PLAIN, folder);
        shell("EXITS=1 %s --no-fork", command);
        VF_ASSERT_EQ(shell("ls %s", folder).output, "running\n");
        VF_ASSERT_EQ(shell("EXITS=1 %s", command).status, 1);
        VF_ASSERT_EQ(shell("ls %s", folder).output, "");
    }
    VF_IT("may have more shards than tests") {
        const shell_result result = shell("TEST_TOTAL_SHARDS=9 TEST_SHARD_INDEX=8 " PLAIN);
        VF_ASSERT_CONTAINS(result.output, "this shard is empty");
        VF_ASSERT_EQ(result.status, 0);
    }
    VF_IT("must name a shard that exists") {
        VF_ASSERT_EQ(shell("TEST_TOTAL_SHARDS=2 TEST_SHARD_INDEX=2 " PLAIN).status, 2);
        VF_ASSERT_EQ(shell("TEST_TOTAL_SHARDS=2 " PLAIN).status, 2);
        VF_ASSERT_EQ(shell("TEST_SHARD_INDEX=0 " PLAIN).status, 2);
    }
    VF_IT("hears of a file that can't be written") {
        const shell_result result = shell("TEST_PREMATURE_EXIT_FILE=%s/no/file " PLAIN, folder);
        VF_ASSERT_CONTAINS(result.output, "cannot write TEST_PREMATURE_EXIT_FILE");
        VF_ASSERT_LACKS(result.output, "passed");
        VF_ASSERT_EQ(result.status, 2);
    }
}
