/* Expectations in main. The argument spells the calls that it then makes. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <stdlib.h>

VF_SUITE("expecting");

VF_MOCK_FUNCTION(void, power_up);
VF_MOCK_FUNCTION(void, reset);
VF_MOCK_FUNCTION(void, beep);

VF_TEST(starts_with_no_calls) { VF_ASSERT_CALLED(reset_mock, 0); }

static void reset_late(void) { reset(); }

int main(int argc, char **argv) {
    VF_EXPECT(power_up_mock);
    VF_EXPECT(reset_mock);
    atexit(reset_late);
    for (const char *call = argv[argc - 1]; *call; call++)
        (*call == 'p' ? power_up : *call == 'r' ? reset : beep)();
    return vf_run_tests(1, argv);
}
