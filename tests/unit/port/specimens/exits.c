/* A main that sets something up for all tests, and takes it down at exit. */
#include <vfake/test.h>

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void say_goodbye(void) { puts("main's handler ran"); }

static void say_tests_goodbye(void) { puts("the test's handler ran"); }

VF_TEST(plain) { VF_ASSERT_EQ(atexit(say_tests_goodbye), 0); }

VF_TEST(dies) {
    atexit(say_tests_goodbye);
    VF_ASSERT_EXITS(3, "the test's handler ran", exit(3));
}

VF_TEST(forks) {
    if (fork() == 0) exit(0);
    VF_ASSERT_GT(wait(NULL), 0);
}

VF_TEST(midway) { exit(4); }

int main(int argc, char **argv) { return atexit(say_goodbye) ? 9 : vf_run_tests(argc, argv); }
