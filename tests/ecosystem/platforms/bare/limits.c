/* Each test meets a limit of firmware, and fails on purpose. */
#include <vfake/mock.h>
#include <vfake/test.h>

VF_MOCK_FUNCTION(int, is_ready);
VF_MOCK_PRINTF(void, log_line);

#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

VF_TEST(stuck) {
    VF_STUB(is_ready_mock, .returns = 0);
    while (!is_ready()) continue;
}

VF_TEST(stuck_with_a_low_limit) {
    vf_limit_history(500);
    VF_STUB(is_ready_mock, .returns = 0);
    while (!is_ready()) continue;
}

VF_TEST(format, .variants = "%2$s,%*1$d,%m,%n,%a,%ls,%lc,%y,a%") {
    log_line(vf_variant(), "a", "b");
    VF_ASSERT_CALLED(log_line_mock, 1);
}
