/* Built by ../tools.c, to run under gdb and gcov. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <unistd.h>

VF_TEST(fails, .timeout = 0.001) {
    usleep(100000);
    VF_ASSERT_EQ(1 + 1, 3);
    puts("went on");
}

VF_TEST(passes) {
    puts("covered");
    VF_ASSERT(!vf_cancelled());
}

VF_TEST(property, .runs = 5, .timeout = 0.001) {
    usleep(20000);
    VF_ASSERT(!vf_cancelled() && vf_any_int(0, 100) < 50);
}

VF_TEST(sweep, .sweep = true) { VF_ASSERT(!vf_fault("a") && !vf_fault("b")); }

#ifdef MANY_COUNTERS /* A large profile takes many writes, which other processes could come \
                        between. */
#define TEN(x) x x x x x x x x x x
int branches(int value) {
    TEN(TEN(TEN(TEN(if (value) value++;))))
    return value;
}
#endif
