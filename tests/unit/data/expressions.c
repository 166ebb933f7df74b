/* The macros take any expression, and evaluate it once. Compilers differ most about compound
 * literals, statement expressions and side effects that a macro puts inside typeof or sizeof. */
#include <vfake/data.h>
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("unit.data.expressions");

typedef struct {
    int x, y;
} spot;

static int evaluations;

#define LITERAL(number) (((spot){evaluations++, number}).y)
#define BLOCK(number)  \
    __extension__({    \
        evaluations++; \
        (number);      \
    })
#define BOTH(number) (BLOCK(1) ? LITERAL(number) : 0)

VF_BEFORE_EACH { evaluations = 0; }

VF_TEST(values) {
    VF_ASSERT_EQ(vf_any_int(BOTH(3), 3), 3);
    VF_ASSERT_EQ(vf_any_uint(3, (uint64_t)BOTH(3)), 3);
    VF_ASSERT_EQ(vf_any_real(BOTH(3), 3), 3);
    VF_ASSERT_EQ(vf_any_text(0, (size_t)BOTH(0)), "");
    VF_ASSERT_EQ(VF_ANY_OF(int, BOTH(3), 3), 3);
    VF_ASSERT_EQ(VF_ANY_OF(const spot, {BOTH(3), 1}, {3, 2}).x, 3);
    VF_ASSERT_EQ(evaluations, 12);
    const int64_t bare = vf_any_int((spot){1, 2}.y, (spot){1, 2}.y);
    VF_ASSERT_EQ(bare, 2);
}

VF_TEST(arrays) {
    VF_ANY_ARRAY(numbers, BOTH(3), .count = (size_t)BOTH(2));
    VF_ANY_ARRAY(spots, ((spot){BOTH(4), 1}), .count = 1);
    VF_ASSERT_ARRAY_EQ(numbers.items, numbers.count, VF_ITEMS(int, 3, 3));
    VF_ASSERT_EQ(spots.items[0].x, 4);
    VF_ASSERT_EQ(evaluations, 8);
}

VF_BUILDER(spot, (x, BOTH(3)), (y, (spot){self->x, 1}.x));

VF_TEST(builders) {
    VF_ASSERT_EQ(VF_BUILD(spot).y, 3);
    VF_ASSERT_EQ(VF_BUILD_MANY(BOTH(1), spot)->y, 3);
    VF_ASSERT_EQ(VF_BUILD(spot, .x = BOTH(4)).y, 4);
    VF_ASSERT_EQ(evaluations, 8);
}

VF_FIXTURE(const spot *) { return VF_NEW(spot, *vf_parameter_name(), 0); }

VF_TEST(injection) {
    VF_SUPPLY(int, BOTH(3));
    VF_SUPPLY(spot, (spot){BOTH(4), 1});
    VF_ASSERT_EQ(VF_GET(int) + VF_GET(spot).x, 7);
    VF_ASSERT_EQ(VF_GET_NAMED(spot *, (const char *[]){"a", "b"}[BOTH(1)])->x, 'b');
    VF_ASSERT_EQ(evaluations, 6);
}

VF_TEST(sections) {
    VF_IT((const char *[]){"a", "b"}[BOTH(1)]) {
        VF_ASSERT_EQ(evaluations, 2);
    }
}

VF_TEST(a_range_needs_both_ends) {
    assert_does_not_compile(
        "#include <vfake/data.h>\nlong long f(void) { return vf_any_int(1); } /* HERE */\n",
        "error");
}
