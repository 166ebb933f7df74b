/* The recorded scenarios, and fs-replay itself. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("contract.fs.replay");

#define FS_REPLAY BUILD_DIR "/fs-replay "

static shell_result replay(const char *text) {
    return shell(FS_REPLAY "%s", scratch_file("cases.txt", text));
}

VF_TEST(the_fake_gives_what_linux_gave) {
    const shell_result result = shell(FS_REPLAY "tests/contract/fs/scenarios.txt");
    VF_ASSERT_EQ(result.output, "113 passed, 0 failed\n");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(shows_each_difference_and_counts_scenarios) {
    const shell_result result = replay("case good\nmkdir d => ok\n"
                                       "case bad\nstat d => dir:755\nopen 0 f read => ok\n"
                                       "close 0 => ok\n");
    VF_ASSERT_CONTAINS(result.output,
                       "cases.txt:4: bad: stat d\n    fake:     ENOENT\n    expected: dir:755\n");
    VF_ASSERT_CONTAINS(result.output, "cases.txt:5: bad: open 0 f read\n");
    VF_ASSERT_CONTAINS(result.output, "\n1 passed, 1 failed\n");
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(reads_a_file_as_editors_save_it) {
    const shell_result result = replay("\xEF\xBB\xBF"
                                       "case a \r\n\r\n  mkdir  d => ok\t\r\nlist . => names:d");
    VF_ASSERT_EQ(result.output, "1 passed, 0 failed\n");
}

static const struct {
    const char *name, *text, *message;
} malformed[] = {
    {"empty", "# nothing\n", "holds no scenario"},
    {"no_steps", "case a\ncase b\nmkdir d => ok\n", ":2: the scenario above has no step"},
    {"no_last_steps", "case a\n", "the scenario above has no step"},
    {"no_case", "mkdir d => ok\n", ":1: a step comes before"},
    {"no_name", "case\n", ":1: a scenario starts with"},
    {"no_result", "case a\nmkdir d\n", ":2: a step is"},
    {"many_words", "case a\nmkdir a b c d e f => ok\n", ":2: a step is"},
    {"unknown_step", "case a\nmknod d => ok\n", "\"mknod\" is not a step"},
    {"few_arguments", "case a\nrename d => ok\n", "rename takes 2 arguments, not 1"},
    {"slot", "case a\nopen 8 f read => ok\n", "\"8\" is not a slot"},
    {"closed_slot", "case a\nclose 0 => ok\n", "slot 0 is not open"},
    {"open_slot", "case a\nopen 0 . read => ok\nopen 0 . read => ok\n", "slot 0 is already open"},
    {"flags", "case a\nopen 0 f create => ok\n", "\"create\" is not read or write"},
    {"number", "case a\nseek 0 9223372036854775808 set => 0\n", "is not a 64-bit number"},
    {"origin", "case a\nseek 0 0 start => 0\n", "is not set, cur or end"},
    {"mode", "case a\nchmod . 9 => ok\n", "is not an octal mode"},
    {"count", "case a\nread 0 -1 => ok\n", "is not a count"},
    {"lone_cr", "case a\rmkdir d => ok\r", "a lone CR"},
};

VF_TEST_EACH(refuses_a_malformed_file, malformed) {
    const shell_result result = replay(row->text);
    VF_ASSERT_CONTAINS(result.output, row->message);
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(refuses_a_file_that_it_cannot_read) {
    VF_ASSERT_EQ(shell(FS_REPLAY "%s/missing", scratch_folder()).status, 2);
    VF_ASSERT_EQ(shell(FS_REPLAY "%s", scratch_folder()).status, 2);
    VF_ASSERT_EQ(shell(FS_REPLAY).status, 2);
}
