#include <vfake/test.h>

#include <signal.h>

#include "support/shell.h"

VF_SUITE("unit.mock.failures");

VF_TEST(explain_themselves) {
    const shell_result result =
        shell(SPECIMEN("unit/mock", "failing") " --jobs 1 | sed "
                                               "-e '/rerun/d' -e 's/of 4294967295 /of SIZE_MAX /' "
                                               "-e 's/of 18446744073709551615 /of SIZE_MAX /'");
    VF_ASSERT_CONTAINS(result.output, "\n0 passed");
    assert_golden(result.output, "tests/unit/mock/specimens/failing.txt");
}

static const struct {
    const char *name, *message;
} misuses[] = {
    {"plain_value", "level was given a plain value: write VF_EQ"},
    {"plain_zero", "a plain 0"},
    {"plain_zero_in_braces", "a plain 0"},
    {"plain_null_in_a_check", "a plain 0"},
    {"unnamed_matcher", "needs a name"},
    {"negative_times", ".times must be a whole number, 0 or more, but is -1"},
    {"returns_and_does", ".returns would be ignored"},
    {"text_for_a_number", "doesn't fit level, which is a number"},
    {"number_for_text", "doesn't fit path, which is text"},
    {"number_for_a_struct", "a struct with VF_WHERE"},
    {"handle_for_self", "a resource with VF_SAME"},
    {"bytes_for_a_struct", "padding"},
    {"bytes_for_a_struct_pointee", "padding"},
    {"text_for_an_unmarked_pointer", "mark it VF_STRING or VF_BYTES"},
    {"contains_for_a_number", "VF_CONTAINS is for text"},
    {"contains_null", "VF_CONTAINS was given NULL"},
    {"near_for_text", "VF_NEAR is for numbers"},
    {"same_for_a_number", "VF_SAME is for resources"},
    {"same_for_another_struct", "VF_SAME is for resources"},
    {"greater_than_null", "less or greater than NULL"},
    {"double_for_a_float", "write it with an f"},
    {"not_a_number", "NaN"},
    {"unmarked_pointee", "marked VF_POINTEE"},
    {"unmarked_text_afterwards", "mark it VF_STRING"},
    {"unmarked_predicate_afterwards", "mark it VF_POINTEE"},
    {"fills_from_null", "VF_FILLS was given NULL"},
    {"negative_index", "there is no call -1"},
    {"waiting_for_nothing", "must be more than 0"},
    {"copied_mock", "not a copy"},
    {"zeroed_mock", "no live mock"},
};

VF_TEST_EACH(misuse_is_refused, misuses) {
    const shell_result result = shell(SPECIMEN("unit/mock", "misused") " misused.%s", row->name);
    VF_ASSERT_EQ(result.status, 1, "%s", result.output);
    VF_ASSERT_CONTAINS(result.output, "misused.c:");
    VF_ASSERT_CONTAINS(result.output, row->message);
}

VF_TEST(under_another_runner_and_none) {
    const shell_result result = shell(SPECIMEN("unit/mock", "other_runner"));
    VF_ASSERT_CONTAINS(result.output, "failed: VF_STUB(mock->save, .times = 1) was not used up");
    VF_ASSERT_CONTAINS(result.output, "after test 1, 0 beeps\nafter test 2, 0 beeps\n"
                                      "with no runner, save gives 5\n");
    VF_ASSERT_CONTAINS(result.output, "VF_STUB(mock->load, .times = 1) was not used up");
    VF_ASSERT_EQ(result.status, 128 + SIGABRT);
}

VF_TEST(function_mocks_are_reset_in_one_process) {
    const shell_result result =
        shell(BUILD_DIR "/tests/unit/mock/run --no-fork unit.mock.functions");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
