/* Built by ../flags.c. Each test's name says what must become of it. */
#include <vfake/test.h>

#include <string.h>

static double from_bits(uint64_t bits) {
    const volatile uint64_t hidden = bits;
    double number = 0;
    memcpy(&number, &(uint64_t){hidden}, sizeof number);
    return number;
}

#define NOT_A_NUMBER from_bits(UINT64_C(0x7FF8) << 48)
#define ENDLESS from_bits(UINT64_C(0x7FF0) << 48)

typedef enum { SMALL, LARGE } grade;
VF_ENUM(grade, SMALL, LARGE);

typedef struct {
    grade grade;
    float gain;
} setting;
VF_STRUCT(setting, (grade, grade), gain);

VF_TEST(passes_with_reals) {
    volatile float gain = 0.1F;
    VF_ASSERT_EQ(gain, 0.1F);
    VF_ASSERT_ARRAY_CONTAINS(&gain, 1, 0.1F);
    VF_ASSERT_NEAR(gain, 0.1F, 0);
    VF_ASSERT_NE(NOT_A_NUMBER, 1.0);
    VF_ASSERT_NEAR(ENDLESS, ENDLESS, 0);
    VF_ASSERT_GT(ENDLESS, UINT64_MAX);
    VF_ASSERT_NEAR(INT64_MAX, INT64_MAX - 1, 1);
}

VF_TEST(passes_with_enums) {
    const grade grades[] = {LARGE, SMALL};
    VF_ASSERT_ARRAY_EQ(grades, 2, VF_ITEMS(int, 1, 0));
    VF_ASSERT_EQ_AS(setting, {LARGE, 0.1F}, {LARGE, 0.1F});
    VF_ASSERT_STATUS(vf_error(VF_ERR_FAKE, "fake"), VF_ERR_FAKE);
}

VF_TEST(passes_with_null) {
    const char *none = NULL;
#if __STDC_VERSION__ > 201710L
    VF_ASSERT_EQ(none, nullptr);
    VF_ASSERT_NE(nullptr, &none);
    VF_ASSERT_ARRAY_CONTAINS(&none, 1, nullptr);
#endif
    VF_ASSERT_EQ(none, NULL);
}

// clang-format off
VF_TEST(fails_at_most) { VF_ASSERT_LE(NOT_A_NUMBER, 1.0); }
VF_TEST(fails_at_least_an_integer) { VF_ASSERT_GE(NOT_A_NUMBER, 1); }
VF_TEST(fails_equal) { VF_ASSERT_EQ(NOT_A_NUMBER, NOT_A_NUMBER); }
VF_TEST(fails_near) { VF_ASSERT_NEAR(NOT_A_NUMBER, 1.0, 0.5); }
VF_TEST(fails_tolerance) { VF_ASSERT_NEAR(1.5, 1.0, NOT_A_NUMBER); }
VF_TEST(fails_endless) { VF_ASSERT_NEAR(ENDLESS, 1.0, ENDLESS); }
VF_TEST(fails_wide) { VF_ASSERT_NEAR(INT64_MAX, INT64_MAX - 2, 1); }
VF_TEST(fails_unequal) { volatile float gain = 0.1F; VF_ASSERT_NE(gain, 0.1F); }
VF_TEST(fails_items) { VF_ASSERT_SAME_ITEMS(VF_ITEMS(double, NOT_A_NUMBER), VF_ITEMS(double, 1)); }
VF_TEST(fails_member) { VF_ASSERT_EQ_AS(setting, {LARGE, 1}, {SMALL, 1}); }
// clang-format on
