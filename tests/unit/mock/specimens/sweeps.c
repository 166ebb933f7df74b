/* Sweeps with a fault stub that is never reached. ../spies.c says which must fail. */
#include <vfake/mock.h>
#include <vfake/test.h>

VF_MOCK_STATIC(int, get, (int, pin));

static void stub_pin_seven(void) {
    VF_LENIENT(get_mock);
    VF_STUB(get_mock, .when.pin = VF_EQ(7), .fault = true, .returns = -1);
    vf_fault("other");
}

VF_TEST(never_matched, .sweep = true) {
    stub_pin_seven();
    VF_ASSERT_EQ(get(1), 0);
}

VF_TEST(only_while_paused, .sweep = true) {
    stub_pin_seven();
    vf_faults_pause();
    VF_ASSERT_EQ(get(7), 0);
}

VF_TEST(left_out_of_the_sweep, .sweep = true, .faults = "other") {
    stub_pin_seven();
    VF_ASSERT_EQ(get(1), 0);
}
