/* Passing tests for the command line, under a main of its own. */
#include <vfake/test.h>

#include <stdlib.h>
#include <unistd.h>

VF_SUITE("app.net");

static int set_up_by_main, runs;

int main(int argc, char **argv) {
    set_up_by_main = 7;
    return vf_run_tests(argc, argv);
}

VF_TEST(a) { VF_ASSERT_EQ(set_up_by_main, 7); }

VF_TEST(ab) { VF_ASSERT_LT(runs++, 1); }

VF_TEST(b) { VF_ASSERT(printf("seed %llu\n", (unsigned long long)vf_test_seed())); }

VF_TEST(c) {
    if (getenv("SLOW")) sleep(60);
    if (getenv("EXITS")) _exit(0);
    for (int left = getenv("FLOOD") ? 3000000 : 0; left > 0; left--) putchar(1);
    if (getenv("FLOOD")) vf_fail("flooded");
    if (getenv("BUSY")) usleep(30000);
    if (getenv("NOTICES")) VF_ASSERT_EVENTUALLY(false, .timeout = 60);
    VF_ASSERT(!getenv("SEEDED") || vf_test_seed() == 0);
}

VF_TEST(d) {
    VF_DESCRIBE("x") {
        VF_IT("1") {
            VF_ASSERT(true);
        }
        VF_IT("2") {
            VF_ASSERT(true);
        }
    }
    VF_IT("y") {
        VF_ASSERT(true);
    }
}
