/* The code that the manual's examples test. BUG in the environment picks what goes wrong, in the
 * test whose sensor has handle 1. The words in WITHOUT switch off vf_test_begin and vf_test_end. */
#include <vfake/check/assert.h>
#include <vfake/fakes/allocator.h>

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

VF_RESOURCE(sensor, (int, read), (int, calibrate));

int median_reading(sensor source, vf_allocator scratch);
void fail_as_the_runner_does(void *unused);

static bool lists(const char *variable, const char *word) {
    const char *words = getenv(variable);
    return words && strstr(words, word);
}

void __real_vf_test_begin(vf_failure_handler on_failure);
void __wrap_vf_test_begin(vf_failure_handler on_failure);
void __real_vf_test_end(void);
void __wrap_vf_test_end(void);

void __wrap_vf_test_begin(vf_failure_handler on_failure) {
    if (!lists("WITHOUT", "begin")) __real_vf_test_begin(on_failure);
}

void __wrap_vf_test_end(void) {
    static int calls;
    if (lists("BUG", "between_tests") && calls++ == 0) {
        __real_vf_test_end();
        vf_allocator_allocate(vf_fake_allocator_resource(vf_fake_allocator_new(NULL)), 1);
    }
    if (!lists("WITHOUT", "end")) __real_vf_test_end();
}

static void run_a_child(void) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) exit(0);
    int status = -1;
    waitpid(child, &status, 0);
    VF_ASSERT_EQ(status, 0);
}

int median_reading(sensor source, vf_allocator scratch) {
    const char *bugs = source.handle == 1 ? "BUG" : "LATER_BUG";
    int *readings = vf_allocator_allocate(scratch, 3 * sizeof *readings);
    for (int i = 0; i < (lists(bugs, "few_calls") ? 2 : 3); i++) readings[i] = sensor_read(source);
    const int median = readings[1]; /* the examples' readings are in order */

    if (lists(bugs, "unexpected_call")) sensor_calibrate(source);
    if (lists(bugs, "panic")) sensor_read((sensor){0});
    if (lists(bugs, "long_report")) vf_record_failure(NULL, "%030000d", 0);
    if (lists(bugs, "jump_from_clean_up")) vf_defer(fail_as_the_runner_does, NULL);
    if (lists(bugs, "fork")) run_a_child();
    VF_ASSERT(!lists(bugs, "assertion"));
    if (!lists(bugs, "leak")) vf_allocator_free(scratch, readings);
    return median + lists(bugs, "wrong_answer");
}
