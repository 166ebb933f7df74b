/* Verdicts that must not depend on the flags that vfake was compiled with. Each test's verdict
 * is in its name. */
#include <vfake/data.h>
#include <vfake/mock.h>
#include <vfake/test.h>

#include <stdlib.h>

/* Under -ffast-math a compiler may fold NAN and INFINITY, but it can't see through strtod. */
#define NOT_A_NUMBER strtod("nan", NULL)
#define INFINITE strtod("inf", NULL)

VF_MOCK_FUNCTION(void, steer, (double, angle));

VF_TEST(fail_equal) { VF_ASSERT_EQ(NOT_A_NUMBER, 1.0); }
VF_TEST(fail_at_most) { VF_ASSERT_LE(NOT_A_NUMBER, 1.0); }
VF_TEST(fail_less_than_an_integer) { VF_ASSERT_LT(NOT_A_NUMBER, 1); }
VF_TEST(fail_at_least) { VF_ASSERT_GE((float)NOT_A_NUMBER, 1.0F); }
VF_TEST(fail_near) { VF_ASSERT_NEAR(NOT_A_NUMBER, 1.0, 0.5); }
VF_TEST(fail_near_infinity) { VF_ASSERT_NEAR(1.0, INFINITE, INFINITE); }
VF_TEST(fail_tolerance) { VF_ASSERT_NEAR(1.0, 5.0, NOT_A_NUMBER); }
VF_TEST(fail_array) { VF_ASSERT_ARRAY_EQ(((double[]){NOT_A_NUMBER}), 1, ((double[]){1}), 1); }

VF_TEST(fail_matcher) {
    steer(NOT_A_NUMBER);
    VF_ASSERT_CALLED(steer_mock, 1, .angle = VF_LE(1.0));
}

VF_TEST(fail_near_matcher) {
    steer(NOT_A_NUMBER);
    VF_ASSERT_CALLED(steer_mock, 1, .angle = VF_NEAR(1.0, 0.5));
}

VF_TEST(pass_infinities) { VF_ASSERT_NEAR(INFINITE, INFINITE, 0.5); }
VF_TEST(pass_large_integers) { VF_ASSERT_GT((INT64_C(1) << 53) + 1, 0x1p53); }

typedef enum { LOW, HIGH } level;
VF_MOCK_FUNCTION(level, toggle, (level, from), (level, limit));

VF_TEST(pass_enums) {
    VF_STUB(toggle_mock, .when.from = VF_EQ(LOW), .when.limit = VF_EQ(HIGH), .returns = HIGH);
    VF_ASSERT_EQ(toggle(LOW, HIGH), HIGH);
    VF_ASSERT_PANICS(VF_ERR_FAKE, vf_panic(VF_ERR_FAKE, "on purpose"));
}

VF_TEST(fail_enums) {
    VF_STUB(toggle_mock, .when.from = VF_EQ(LOW), .returns = HIGH);
    toggle(HIGH, HIGH);
}
