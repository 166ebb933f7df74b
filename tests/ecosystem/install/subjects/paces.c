/* Tests to select from. Those that are meant to be left out fail. */
#include <vfake/test.h>

VF_TEST(quick) { VF_ASSERT(true); }

VF_TEST(slow) { vf_fail("it ran"); }

VF_TEST(mixed) {
    VF_IT("brisk") {
        VF_ASSERT(true);
    }
    VF_IT("tedious") {
        vf_fail("it ran");
    }
}
