/* Tests that show how the runner shares out its work. The program ends by saying how many of them
 * ran at once. */
#include <vfake/test.h>

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct { atomic_int running, most; } * counts;

int main(int argc, char **argv) {
    counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status = vf_run_tests(argc, argv);
    if (getenv("AGAIN")) status += vf_run_tests(2, (char *[]){argv[0], getenv("AGAIN"), NULL});
    printf("at once: %d\n", counts->most);
    return status;
}

/* It waits for as many others as WANTED says, and then long enough for one too many to come. */
static void meet_the_others(void) {
    const char *wanted = getenv("WANTED");
    const int running = ++counts->running;
    for (int most = counts->most; most < running; most = counts->most)
        atomic_compare_exchange_weak(&counts->most, &most, running);
    VF_ASSERT_EVENTUALLY(!wanted || counts->most >= *wanted - '0', .timeout = 20);
    usleep(10000);
    counts->running--;
}

VF_TEST(meets, .variants = "a,b,c,d,e,f") { meet_the_others(); }

VF_TEST(meets_in_a_sweep, .sweep = true) {
    for (int i = 0; i < 3; i++)
        if (vf_fault("step")) break;
    if (vf_faulted()) meet_the_others();
    vf_count_check();
}

VF_TEST(sweeps_slowly, .sweep = true) {
    vf_count_check();
    if (vf_fault("a") || vf_fault("b")) usleep(200000);
}

VF_TEST(naps_in_a_sweep, .sweep = true) {
    vf_fault("a");
    VF_ASSERT_EQ(usleep(30000), 0);
}

VF_TEST(naps_in_a_property, .runs = 2) { VF_ASSERT_EQ(usleep(30000), 0); }

VF_TEST(has_a_long_section) {
    const char *length = getenv("LENGTH");
    VF_IT(vf_format("%0*d", length ? (int)strtol(length, NULL, 10) : 1, 0)) {
        vf_count_check();
    }
}

VF_TEST(loses_the_worker_of_a_sweep, .sweep = true) {
    vf_count_check();
    if (vf_fault("a")) kill(getppid(), SIGKILL);
}

VF_TEST(has_too_many_points, .sweep = true, .timeout = 120) {
    char *label = memset(vf_alloc((1 << 20) + 1), 'a', 1 << 20);
    for (int i = 0; i < 70; i++, label++) vf_fault(label);
    vf_count_check();
}

VF_TEST(hides_bazels_variables) { VF_ASSERT_EQ(getenv("TESTBRIDGE_TEST_ONLY"), NULL); }

static void *open_a_section(void *unused) {
    VF_IT("is on the wrong thread") {
    }
    return unused;
}

VF_TEST(has_a_section_on_another_thread) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, open_a_section, NULL) || pthread_join(thread, NULL),
                 0);
}

VF_TEST(flush_fails) { vf_fail("on purpose"); }

VF_TEST(flush_writes) { VF_ASSERT_EQ(write(STDOUT_FILENO, "unbuffered\n", 11), 11); }

VF_TEST(flush_forks) {
    const pid_t child = fork();
    if (child == 0) exit(0);
    VF_ASSERT_EQ(waitpid(child, NULL, 0), child);
}

#line 900
VF_TEST(order_a_last) { vf_count_check(); }
#line 800
VF_TEST(order_b_second) { vf_count_check(); }
#line 700
VF_TEST(order_c_first) { vf_count_check(); }
