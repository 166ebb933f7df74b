/* What the process has set, and vfake's checks must leave alone: errno, signals and traps. */
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "verdict.h"

VF_SUITE("unit.mock.surroundings");

#if VF_DETAIL_HAS_FORK
VF_MOCK_STATIC(void, give_up, (int, code));

static void leave_on_signal(int number) { give_up(number); } // NOLINT: it is meant to leave

static void panic_on_signal(int number) { vf_panic(VF_ERR_INVALID, "%d", number); } // NOLINT

VF_TEST(a_handler_that_was_left_runs_again) {
    VF_STUB(give_up_mock, .leaves = true);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = leave_on_signal}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = panic_on_signal}, NULL);
    for (int i = 0; i < 2; i++) {
        VF_ASSERT_LEAVES(raise(SIGUSR1));
        VF_ASSERT_PANICS(VF_ERR_INVALID, raise(SIGUSR2));
    }
}

VF_TEST(a_death_assertion_keeps_errno) {
    errno = EDOM;
    VF_ASSERT_EXITS(EDOM, "", exit(errno));
    VF_ASSERT_EQ(errno, EDOM);
}
#endif

#ifdef FE_OVERFLOW
VF_MOCK_STATIC(void, amplify, (float, gain), (double, level));

VF_TEST(checks_raise_nothing_that_may_be_trapped) {
    amplify(1, 1);
    feclearexcept(FE_ALL_EXCEPT);
    VF_ASSERT_NE(1.0F, 1e300);
    VF_ASSERT_CALLED(amplify_mock, 1, .gain = VF_LT(1e300), .level = VF_LT(INFINITY));
    VF_ASSERT_CALLED(amplify_mock, 1, .gain = VF_ALL_OF(VF_NE(INFINITY), VF_GT(0)));
    VF_ASSERT_CALLED(amplify_mock, 0, .level = VF_NOT(VF_LE(INFINITY)));
    VF_ASSERT_EQ(fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO), 0);
}
#endif
