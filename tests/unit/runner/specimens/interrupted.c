/* Tests that send the runner the signal in SIGNAL at a chosen moment. The program ends by saying
 * how many runs began after that. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct { atomic_int failures, signals, late_runs; } * counts;

static pid_t runner;

int main(int argc, char **argv) {
    counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    runner = getpid();
    const int status = vf_run_tests(argc, argv);
    printf("late runs: %d\n", counts->late_runs);
    return status;
}

VF_BEFORE_EACH { counts->late_runs += counts->signals; }

static void interrupt_if(bool now) {
    vf_count_check();
    if (!now || counts->signals) return;
    counts->signals = 1;
    const char *name = getenv("SIGNAL");
    kill(runner, name && strcmp(name, "TERM") == 0 ? SIGTERM : SIGINT);
    while (!vf_cancelled()) usleep(1000);
}

VF_TEST(sections) {
    VF_IT("before") {
        interrupt_if(false);
    }
    VF_IT("during") {
        interrupt_if(true);
    }
    VF_IT("after") {
        interrupt_if(false);
    }
}

VF_TEST(property, .runs = 100) { interrupt_if(vf_any_bool()); }

VF_TEST(failing_property, .runs = 100) {
    interrupt_if(true);
    vf_fail("on purpose");
}

VF_TEST(shrinking, .runs = 100) {
    const bool fails = vf_any_int(0, 1000000) > 4321;
    interrupt_if(fails && ++counts->failures == 3);
    VF_ASSERT(!fails);
}

VF_TEST(sweep, .sweep = true) {
    vf_fault("a");
    interrupt_if(vf_fault("b"));
    vf_fault("c");
}

VF_TEST(stuck) {
    interrupt_if(true);
    for (int left = 60; left > 0; left--) sleep(1);
}

VF_TEST(slow_to_stop) {
    interrupt_if(true);
    usleep(50000);
    puts("stopped in good order");
}

VF_TEST(last) { interrupt_if(false); }
