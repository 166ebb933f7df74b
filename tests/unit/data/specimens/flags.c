/* Tests whose verdicts a compiler's flags could change. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>

typedef enum { RED = 1, GREEN = 200 } colour;
typedef enum { DARK } shade;
VF_ENUM(colour, RED, GREEN);

typedef struct {
    colour first, second;
    char name[4];
} paint;

VF_BUILDER(paint, (second, GREEN), (first, VF_ANY_OF(colour, RED)), (name, "abc"));

VF_TEST_WITH((enums, .runs = 20), (colour, any), (unsigned char, byte), (const char *, text)) {
    VF_ASSERT(any == RED || any == GREEN);
    const paint it = VF_BUILD(paint);
    VF_ASSERT(it.first == RED && it.second == GREEN && it.name[2] == 'c' && strlen(text) <= 100);
    VF_ANY_ARRAY(both, VF_ANY_OF(colour, RED, GREEN), .count = 2, .distinct = true);
    VF_ASSERT_EQ(both.items[0] + both.items[1], RED + GREEN);
}

VF_TEST_WITH((reals, .runs = 300), (float, a), (double, b)) {
    VF_ASSERT(a != b);
    const double tiny = vf_any_real(0x1p-1070, 0x1p-1000);
    VF_ASSERT(tiny >= 0 && tiny <= 0x1p-1000);
    VF_ANY_ARRAY(pair, vf_any_real(-1, 1), .count = 2, .distinct = true);
    VF_ASSERT(pair.items[0] != pair.items[1]);
    VF_ANY_ARRAY(least, VF_ANY_OF(double, 0, 0x1p-1070, 1), .count = 2, .distinct = true);
    VF_ASSERT(least.items[0] != least.items[1]);
}

VF_TEST_WITH(an_undescribed_enum, (shade, any)) { VF_ASSERT(true); }

VF_TEST(an_endless_range) { VF_ASSERT(vf_any_real(0, strtod("nan", NULL)) >= 0); }
