/* What happens to mocks before, between and after tests. */
#include <vfake/test.h>

#include "support/count.h"
#include "support/shell.h"

VF_SUITE("unit.mock.outside_tests");

VF_TEST(each_test_starts_alike, .variants = "--fork,--no-fork") {
    const shell_result result = shell(SPECIMEN("unit/mock", "outside") " %s", vf_variant());
    VF_ASSERT_CONTAINS(result.output, "2 passed");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(with_no_runner_a_child_answers_only_for_itself) {
    const shell_result result = shell(SPECIMEN("unit/mock", "forking"));
    VF_ASSERT_STARTS_WITH(result.output, "child passed\n");
    VF_ASSERT_CONTAINS(result.output, "VF_STUB(flash_mock, .times = 1) was not used up");
    VF_ASSERT_CONTAINS(result.output, "child failed\nclean-up\n");
    VF_ASSERT_EQ(count_of(result.output, "clean-up"), 1);
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(expectations_in_main_can_be_met) {
    const shell_result result = shell(SPECIMEN("unit/mock", "expecting") " pr");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(expectations_in_main_refuse_other_calls, .variants = "rpr,prr,pbr") {
    const shell_result result = shell(SPECIMEN("unit/mock", "expecting") " %s", vf_variant());
    VF_ASSERT_CONTAINS(result.output, "expected");
    VF_ASSERT_NE(result.status, 0, "%s", result.output);
}
