/* Prohibitions that follow a call. Only the first test fails. */
#include <vfake/mock.h>
#include <vfake/test.h>

VF_SUITE("late");

VF_MOCK_FUNCTION(void, erase);
VF_MOCK_FUNCTION(void, report);

VF_TEST(alone) {
    erase();
    VF_STUB(erase_mock, .times = 0);
}

VF_TEST(before_more_code) {
    erase();
    VF_STUB(erase_mock, .times = 0);
    report();
}

VF_TEST(before_any_call) { VF_STUB(erase_mock, .times = 0); }
