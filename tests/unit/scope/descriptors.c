/* Captures and death assertions give their descriptors back, and say so when there are none. */
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("unit.scope.descriptors");

static int lowest_free_descriptor(void) {
    const int descriptor = dup(STDOUT_FILENO);
    close(descriptor);
    return descriptor;
}

static int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 64; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

static int spare;
static struct rlimit limit;

static void lift_limit(void *unused) {
    (void)unused;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void limit_descriptors(void) {
    getrlimit(RLIMIT_NOFILE, &limit);
    vf_defer(lift_limit, NULL);
    setrlimit(RLIMIT_NOFILE,
              &(struct rlimit){(rlim_t)(lowest_free_descriptor() + spare), limit.rlim_max});
}

static void captures_and_forks(void) {
    limit_descriptors();
    for (int i = 0; i < 3; i++) {
        VF_ASSERT_PRINTS(stdout, "", (void)0);
        VF_ASSERT_EXITS(0, "", _exit(0));
    }
}

VF_TEST(are_given_back) {
    spare = 3;
    assert_passes(captures_and_forks);
}

static void forks(void) {
    limit_descriptors();
    VF_ASSERT_EXITS(0, "", _exit(0));
}

VF_TEST(running_out_is_a_failure_that_names_the_cause) {
    const int open_before = open_descriptors();
    for (spare = 0; spare < 2; spare++)
        VF_ASSERT_CONTAINS(outcome_of(captures_and_forks)->report, "cannot capture output in ");
    spare = 1;
    VF_ASSERT_CONTAINS(outcome_of(forks)->report, "cannot start a process: ");
    VF_ASSERT_EQ(open_descriptors(), open_before);
}

static void fails_in_two_captures(void) {
    VF_PRINTED(stdout, printf("outer "), VF_PRINTED(stdout, printf("inner"), vf_detail_leave()));
}

VF_TEST(captures_that_are_left_early_give_their_output_back) {
    VF_ASSERT_EXITS(0, "outer inner", (outcome_of(fails_in_two_captures), _exit(0)));
}

VF_TEST(a_capture_holds_only_what_its_statement_printed) {
    FILE *file = tmpfile();
    fputs("before ", file);
    VF_ASSERT_PRINTS(file, "during", fputs("during", file));
    fclose(file);
}

VF_TEST(text_for_an_earlier_dup_is_noticed_where_no_folder_lists_descriptors) {
    const char *source =
        scratch_file("unlisted.c", "#include <unistd.h>\n#include <vfake/test.h>\n"
                                   "void *opendir(const char *path) { return NULL; }\n"
                                   "VF_TEST(t) { int copy = dup2(1, 200);\n"
                                   "VF_ASSERT_PRINTS(stdout, \"\", write(copy, \"x\", 1)); }\n");
    const shell_result result = shell(USER_CC " -w %s " USER_LIBS " -o %s/unlisted && %s/unlisted",
                                      source, scratch_folder(), scratch_folder());
    VF_ASSERT_CONTAINS(result.output, "text went to an earlier copy of a descriptor");
    VF_ASSERT_EQ(result.status, 1);
}
