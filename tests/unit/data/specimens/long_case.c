/* A property whose smallest case is too long to spell on a command line. */
#include <vfake/data.h>
#include <vfake/test.h>

VF_TEST(full, .runs = 10) {
    int zeroes = 0;
    for (int i = 0; i < 120; i++) zeroes += vf_any_int(0, 9) == 0;
    VF_ASSERT_GT(zeroes, 0);
}
