/* What happens inside a death assertion counts in the test. */
#include <vfake/test.h>

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/failure.h"
#include "support/growth.h"
#include "support/shell.h"
#include "support/watch.h"

VF_SUITE("unit.scope.deaths");

typedef struct {
    unsigned born;
    char text[16];
} notebook;

static void write_down(void *context, const void *bytes, size_t size) {
    notebook *book = context;
    memcpy(book->text + strlen(book->text), bytes, size);
    vf_death_log(book->born, write_down, book, bytes, size);
}

static notebook *notebook_new(void) { return VF_NEW(notebook, .born = vf_death_depth()); }

VF_TEST(the_log_is_replayed_however_the_child_ends) {
    notebook *book = notebook_new();
    write_down(book, "a", 1);
    VF_ASSERT_EXITS(0, "", (write_down(book, "b", 1), write_down(book, "cd", 2), _exit(0)));
    VF_ASSERT_DIES(SIGKILL, "", (write_down(book, "e", 1), raise(SIGKILL)));
    VF_ASSERT_EQ(book->text, "abcde");
}

static void dies_after_a_nested_death(notebook *outer) {
    notebook *inner = notebook_new();
    write_down(outer, "a", 1);
    VF_ASSERT_EXITS(1, "", (write_down(outer, "b", 1), write_down(inner, "x", 1), _exit(1)));
    write_down(outer, "c", 1);
    printf("%s %s", outer->text, inner->text);
    _exit(2);
}

VF_TEST(nested_deaths_reach_each_process_once) {
    notebook *book = notebook_new();
    VF_ASSERT_EXITS(2, "abc x", dies_after_a_nested_death(book));
    VF_ASSERT_EQ(book->text, "abc");
}

static void survives_a_nested_death(void) {
    VF_ASSERT_EXITS(0, "", { VF_ASSERT_EXITS(1, "", _exit(1)); });
}

static void logs_too_much(void) {
    notebook *book = notebook_new();
    VF_ASSERT_EXITS(0, "", (vf_death_log(book->born, write_down, book, "", 256 << 20), _exit(0)));
}

static void fails_and_dies(void) {
    VF_ASSERT_DIES(SIGABRT, "", (vf_record_failure(NULL, "a fake objects"), abort()));
}

VF_TEST(what_goes_wrong_in_the_child_fails_the_test) {
    VF_ASSERT_CONTAINS(failure_of(survives_a_nested_death), "it returned");
    VF_ASSERT_CONTAINS(failure_of(logs_too_much), "more than 256 MiB");
    VF_ASSERT_CONTAINS(failure_of(fails_and_dies), "a fake objects");
}

VF_TEST(a_fault_point_in_the_child_is_swept, .sweep = true) {
    notebook *book = notebook_new();
    VF_ASSERT_EXITS(0, "", (write_down(book, vf_fault("disk") ? "y" : "n", 1), _exit(0)));
    VF_ASSERT_EQ(book->text, vf_faulted() ? "y" : "n");
}

static void dies_loudly(void) {
    VF_ASSERT_DIES(SIGABRT, "boo", (fputs("boo", stderr), abort()));
    VF_ASSERT_PRINTS(stderr, "boo", fputs("boo", stderr));
}

VF_TEST(the_standard_streams_may_be_closed, .variants = "2,12,012") {
    VF_ASSERT_EXITS(0, "", {
        for (const char *digit = vf_variant(); *digit; digit++) close(*digit - '0');
        dies_loudly();
        _exit(write(STDERR_FILENO, "x", 1) == 1);
    });
}

static void reap_all(int number) {
    (void)number;
    while (waitpid(-1, NULL, WNOHANG) > 0) continue;
}

VF_TEST(the_program_may_ignore_or_reap_children, .variants = "ignore,reap") {
    void (*const handler)(int) = *vf_variant() == 'i' ? SIG_IGN : reap_all;
    void (*const before)(int) = signal(SIGCHLD, handler);
    dies_loudly();
    VF_ASSERT_EXITS(1, "", _exit(signal(SIGCHLD, SIG_DFL) == handler));
    VF_ASSERT(signal(SIGCHLD, before) == handler);
}

static void *hold_the_lock(void *pipe_end) {
    vf_fakes_lock();
    close(*(int *)pipe_end);
    usleep(20000);
    vf_fakes_unlock();
    return NULL;
}

VF_TEST(a_child_inherits_no_lock, .timeout = 10) {
    int ready[2];
    VF_ASSERT_EQ(pipe(ready), 0);
    pthread_t thread;
    pthread_create(&thread, NULL, hold_the_lock, &ready[1]);
    pthread_detach(thread); /* ThreadSanitizer would call it a leak in the child. */
    VF_ASSERT_EQ(read(ready[0], &(char){0}, 1), 0);
    VF_ASSERT_EXITS(0, "", (vf_fakes_lock(), _exit(0)));
    close(ready[0]);
}

static void captures_with_folders(const char *bazels, const char *users) {
    setenv("TEST_TMPDIR", bazels, 1);
    setenv("TMPDIR", users, 1);
    VF_ASSERT_PRINTS(stdout, "", (void)0);
    _exit(0);
}

VF_TEST(temporary_files_go_where_the_environment_says) {
    const char *folder = scratch_folder();
    VF_ASSERT_EXITS(0, "", captures_with_folders(folder, "/absent"));
    VF_ASSERT_DIES(SIGABRT, "cannot capture output in /absent",
                   captures_with_folders("", "/absent"));
    VF_ASSERT_EQ(shell("ls -A %s", folder).output, "");
}

static void remarks_and_dies(void) {
    VF_ASSERT_EXITS(0, "", (vf_remark("last words"), _exit(0)));
    vf_fail("on purpose");
}

static void expects_a_status_that_no_int_holds(void) { VF_ASSERT_EXITS(1LL << 32, "", _exit(0)); }

VF_TEST(a_remark_outlives_the_child) {
    VF_ASSERT_CONTAINS(failure_of(remarks_and_dies), "last words");
}

VF_TEST(a_status_is_not_cut_down) { VF_ASSERT(failure_of(expects_a_status_that_no_int_holds)); }

VF_TEST(a_sweep_goes_on_after_a_death, .sweep = true) {
    VF_ASSERT_EXITS(0, "", _exit(0));
    const bool fired = vf_fault("after");
    VF_ASSERT_EQ(fired, vf_faulted());
}

static void dies_with_the_seed(void) { VF_ASSERT_EXITS(0, "", (vf_test_seed(), _exit(0))); }

static void die_once(void) { VF_ASSERT_EXITS(0, "", _exit(0)); }

VF_TEST(a_rerun_needs_the_seed_if_the_child_did) {
    VF_ASSERT(outcome_of(dies_with_the_seed)->used_seed);
    VF_ASSERT(!outcome_of(die_once)->used_seed);
}

VF_TEST(a_death_leaves_no_page_behind, .timeout = 120) {
    enum { DEATHS = 50 };
    die_once();
    const size_t before = bytes_in_use();
    for (int i = 0; i < DEATHS; i++) die_once();
    VF_ASSERT_LT(bytes_in_use(), before + (size_t)DEATHS * 2048);
}

static void fails_in_an_inner_capture(void) { VF_ASSERT_PRINTS(stderr, "", vf_fail("on purpose")); }

static void print_around_a_failure(void) {
    fputs("before ", stdout);
    outcome_of(fails_in_an_inner_capture);
    fputs("after", stdout);
}

VF_TEST(a_failure_inside_a_capture_leaves_the_outer_one_going) {
    VF_ASSERT_PRINTS(stdout, "before after", print_around_a_failure());
}
