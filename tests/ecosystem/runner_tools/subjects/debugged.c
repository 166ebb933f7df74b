/* Built by ../tools.c, to run under gdb and gcov. */
#include <vfake/test.h>

#include <unistd.h>

VF_TEST(fails, .timeout = 0.001) {
    usleep(100000);
    VF_ASSERT_EQ(1 + 1, 3);
    puts("went on");
}

VF_TEST(passes) {
    puts("covered");
    VF_ASSERT(true);
}

#ifdef MANY_COUNTERS /* A large profile takes many writes, which other processes could come \
                        between. */
#define TEN(x) x x x x x x x x x x
int branches(int value) {
    TEN(TEN(TEN(TEN(if (value) value++;))))
    return value;
}
#endif
