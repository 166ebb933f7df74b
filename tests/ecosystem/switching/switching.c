/* A cmocka suite and its translation give the same verdict on each change to the driver. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.switching");

#define SUBJECT "tests/ecosystem/switching/subject"

/* The scratch folder gets the driver, and a script `build` that links it with the named suite. */
VF_BEFORE_EACH {
    scratch_file(
        "build", TEST_CC
        " " TEST_CFLAGS " -O0 -w modem.c \"$BUILT\"/obj/" SUBJECT "/$1_suite.c.o \\\n"
        "  -lcmocka \"$BUILT\"/libvfake-test.a \"$BUILT\"/libvfake.a -pthread -lm -o suite\n");
    VF_ASSERT_EQ(shell("cp " SUBJECT "/modem.? '%s'", scratch_folder()).status, 0);
}

static shell_result in_scratch(const char *command) {
    return shell("export BUILT=$(cd " BUILD_DIR " && pwd); cd '%s' && %s", scratch_folder(),
                 command);
}

static bool passes(const char *suite) {
    const shell_result built = in_scratch(vf_format("sh build %s", suite));
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
    return in_scratch("./suite").status == 0;
}

static const struct {
    const char *name, *edit;
    bool is_noticed;
} changes[] = {
    {"a doubled close", "s/port_close(port);/& &/", true},
    {"a doubled write", "s/status = \\(port_write(.*)\\);/status = (\\1, \\1);/", true},
    {"a stray log line", "s/port_close(port);/& log_line(\"closed\");/", true},
    {"a stray log line among queues", "s/led(false);/& log_line(\"said\");/", true},
    {"a stray call where none is expected",
     "s/if (size == 0) return 0;/if (size == 0) return led(true), 0;/", true},
    {"a swapped order", "/^    power(true);/d; s/int status = -1;/& power(true);/", true},
    {"a swapped order within a queue", "s/led(true)/led(0)/; s/led(false)/led(1)/", true},
    {"hheellllloo", "s/uart_put(\\*text);/{ & & if (text[1] == 111) & }/", true},
    {"a poll too many", "s/MOST_POLLS = 3/MOST_POLLS = 4/", true},
    {"a swapped order between queues", "/led(true);/d; s/led(false);/led(true); &/", false},
    {"an argument that nothing checks", "s/port_ready(port)/port_ready(0)/", false},
};

VF_TEST_EACH((both_suites_agree_on, .timeout = 300), changes) {
    VF_ASSERT_EQ(
        in_scratch(vf_format("cp modem.c old; sed -i '%s' modem.c; cmp -s old modem.c", row->edit))
            .status,
        1);
    VF_ASSERT_EQ(passes("cmocka"), !row->is_noticed);
    VF_ASSERT_EQ(passes("vfake"), !row->is_noticed);
}

static const char *survivors_of(const char *suite) {
    const shell_result result = in_scratch(vf_format(
        "\"$BUILT\"/vfake-mutate --jobs 1 --build 'sh build %s' --test ./suite modem.c", suite));
    VF_ASSERT_EQ(result.status, 1, "%s", result.output);
    return result.output;
}

/* The suites leave some gaps on purpose, so that the two lists have something to differ in. */
VF_TEST(both_suites_kill_the_same_mutants, .timeout = 900) {
    const char *original = survivors_of("cmocka");
    VF_ASSERT_CONTAINS(original, ": survived: ");
    VF_ASSERT_EQ(survivors_of("vfake"), original);
    puts(original);
}
