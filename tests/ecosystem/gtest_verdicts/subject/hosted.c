/* vfake's own tests, in a GoogleTest program. A test's name says what its verdict must be. */
#include <vfake/test.h>

#include <stdlib.h>

VF_SUITE("Hosted");

static int set_up;

VF_BEFORE_EACH { set_up++; }

static int one(void) { return 1; }
static int two(void) { return 2; }
VF_PROVIDERS(numbers, int, {"Passes", one}, {"Fails", two});

VF_CONTRACT(Contract, numbers, number) { VF_ASSERT_EQ(number, set_up); }

VF_TEST(CrashFails) { abort(); }

VF_TEST(SectionFails) {
    VF_IT("first") {
        VF_ASSERT(true);
    }
    VF_IT("second") {
        VF_ASSERT(false);
    }
}

VF_TEST(IsSkipped) { vf_skip("not today"); }
