/* A main that has a life before and after vf_run_tests. Its first argument says what it tries. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/growth.h"

enum { ROUNDS = 12 };

static size_t measured;

static int lowest_free_descriptor(void) {
    const int fd = dup(STDOUT_FILENO);
    close(fd);
    return fd;
}

static void ignore(int number) { (void)number; }

static void say_goodbye(void) { puts("goodbye"); }

static int list_leftovers(int argc, char **argv) {
    signal(SIGINT, ignore);
    signal(SIGTERM, SIG_DFL);
    atexit(say_goodbye);
    const int lowest = lowest_free_descriptor(), status = vf_run_tests(argc, argv);
    if (signal(SIGINT, SIG_DFL) != ignore || signal(SIGTERM, SIG_DFL) != SIG_DFL) puts("a handler");
    if (wait(NULL) >= 0 || errno != ECHILD) puts("a child");
    if (lowest_free_descriptor() != lowest) puts("a descriptor");
    return status;
}

static int run_with_spare_descriptors(rlim_t count, int argc, char **argv) {
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE,
              &(struct rlimit){(rlim_t)lowest_free_descriptor() + count, usual.rlim_max});
    const int status = vf_run_tests(argc, argv);
    setrlimit(RLIMIT_NOFILE, &usual);
    return status;
}

static size_t memory_after_rounds(int argc, char **argv) {
    for (int round = 0; round < ROUNDS; round++) (void)!vf_run_tests(argc, argv);
    (void)!vf_run_tests(
        3, (char *[]){argv[0], (char[]){"--no-fork"}, (char[]){"guest.measures"}, NULL});
    return measured;
}

static int print_growth(int argc, char **argv) {
    memory_after_rounds(argc, argv);
    const size_t before = memory_after_rounds(argc, argv), after = memory_after_rounds(argc, argv);
    printf("bytes left by a round: %zu\n", after > before ? (after - before) / ROUNDS : 0);
    return before ? 0 : 1;
}

int main(int argc, char **argv) {
    const char *errand = argv[1];
    argv[1] = argv[0];
    argc--, argv++;
    if (strcmp(errand, "leftovers") == 0) return list_leftovers(argc, argv);
    if (strcmp(errand, "growth") == 0) return print_growth(argc, argv);
    if (errand[0] <= '9') return run_with_spare_descriptors(strtoul(errand, NULL, 10), argc, argv);
    (void)!vf_run_tests(argc, argv);
    printf("outside: \"%s\" %d %d\n", vf_variant(), vf_fault("a"), vf_faulted());
    if (strcmp(errand, "abort") == 0) abort();
    return 0;
}

VF_TEST(measures) {
    measured = bytes_in_use();
    vf_count_check();
}

VF_TEST(passes, .variants = "a") { vf_count_check(); }

VF_TEST(has_sections) {
    VF_IT("passes") {
        vf_count_check();
    }
    VF_IT("asserts nothing") {
    }
}

VF_TEST(shrinks, .runs = 5) {
    vf_any_text(0, 1);
    vf_any_bytes(1);
    VF_ASSERT_LT(vf_any_int(0, 3) + VF_ANY_OF(int, 0, 1), 2);
}

VF_TEST(sweeps, .sweep = true, .faults = "a,b") {
    VF_ASSERT(!vf_fault("a"));
    VF_ASSERT(!vf_fault("b"));
}
