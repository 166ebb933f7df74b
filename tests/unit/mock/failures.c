#include <vfake/test.h>

#include <signal.h>
#include <string.h>

#include "board.h"
#include "camera.h"
#include "scope/scope.h"
#include "support/failure.h"
#include "support/shell.h"

VF_SUITE("unit.mock.failures");

VF_TEST(explain_themselves, .variants = "failing,wording") {
    const shell_result result =
        shell(SPECIMEN("unit/mock", "%s") " --jobs 1 | sed "
                                          "-e '/rerun/d' -e 's/of 4294967295 /of SIZE_MAX /' "
                                          "-e 's/of 18446744073709551615 /of SIZE_MAX /'",
              vf_variant());
    VF_ASSERT_CONTAINS(result.output, "\n0 passed");
    assert_golden(result.output, vf_format("tests/unit/mock/specimens/%s.txt", vf_variant()));
}

VF_TEST(under_another_runner_and_none) {
    const shell_result result = shell(SPECIMEN("unit/mock", "other_runner"));
    VF_ASSERT_CONTAINS(result.output, "failed: VF_STUB(beep_mock, .times = 1) was not used up: it "
                                      "answered 0 of 1 calls\n    beep was never called\n");
    VF_ASSERT_CONTAINS(result.output, "failed: VF_STUB(mock->save, .times = 1) was not used up");
    VF_ASSERT_CONTAINS(result.output, "after test 1, 0 beeps\n");
    VF_ASSERT_CONTAINS(result.output, "failed: VF_STUB(mock->save, .times = 2) was not used up");
    VF_ASSERT_CONTAINS(result.output, "after test 2, 0 beeps\nwith no runner, save gives 5\n");
    VF_ASSERT_CONTAINS(result.output, "VF_STUB(mock->load, .times = 1) was not used up");
    VF_ASSERT_EQ(result.status, 128 + SIGABRT);
}

VF_TEST(function_mocks_are_reset_in_one_process) {
    const shell_result result =
        shell(BUILD_DIR "/tests/unit/mock/run --no-fork unit.mock.functions");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

VF_TEST(with_no_runner_an_unstubbed_call_aborts) {
    VF_ASSERT_DIES(SIGABRT, "gpio_read(pin = 1) must return a value",
                   (vf_scope_end(), vf_program_has_runner = false, gpio_read(1)));
}

static void read_a_pin(void) { gpio_read(1); }

VF_TEST(a_method_that_has_complained_often_still_fails_the_next_test) {
    for (int test = 0; test < 5; test++) VF_ASSERT_CONTAINS(failure_of(read_a_pin), "no stub");
}

VF_MOCK_FUNCTION(void, adopt, (camera, stray));

static void expect_another_camera(void) {
    MOCK_CAMERA;
    adopt((camera){9, NULL});
    VF_ASSERT_CALLED(adopt_mock, 1, .stray = VF_SAME(cam));
}

VF_TEST(a_struct_that_should_be_a_resource_is_shown_as_one) {
    VF_ASSERT_CONTAINS(failure_of(expect_another_camera),
                       "stray is #9 of NULL, wanted camera #7 of 0x");
}

static void pass_a_plain_value(void) {
    const vf_matcher plain = {.plain = (const void *)&adopt_mock};
    VF_STUB(gpio_read_mock, .when.pin = plain);
}

VF_TEST(a_plain_value_is_not_also_called_a_plain_zero) {
    VF_ASSERT(!strstr(failure_of(pass_a_plain_value), "plain 0"));
}

static volatile sig_atomic_t traps;

static void count_trap(int number) { traps += number == SIGTRAP; }

static void miss_a_call_under_a_debugger(void) {
    vf_current.debugging = true;
    (void)VF_LAST_CALL(gpio_read_mock);
    traps = 0;
}

VF_TEST(a_missing_call_stops_a_debugger_and_then_the_test) {
#if !defined(__x86_64__) && !defined(__i386__)
    vf_skip("only here does a program go on after a trap");
#endif
    void (*const handler)(int) = signal(SIGTRAP, count_trap);
    traps = 0;
    failure_of(miss_a_call_under_a_debugger);
    signal(SIGTRAP, handler);
    VF_ASSERT_EQ(traps, 1);
}
