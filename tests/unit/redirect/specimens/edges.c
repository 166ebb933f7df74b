/* Redirects and pauses that cross the edge of a test. The argument names one. Each then removes
 * "precious", of which the caller keeps a real one in the working folder. */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

static jmp_buf runner;

static void leave_to_runner(const char *report) { (void)report, longjmp(runner, 1); }

static void redirect(void) { vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL))); }

static void do_harm(void) { unlink("precious"), puts("it tried"); }

static void run_test(void (*body)(void), void (*tear_down)(void)) {
    vf_test_begin(leave_to_runner);
    if (setjmp(runner) == 0) body();
    if (tear_down) tear_down();
    vf_test_end();
}

static void spy(void) { vf_spy_on_libc(); }

static void redirect_and_harm(void) { redirect(), do_harm(); }

static void redirect_and_fail(void) { redirect(), vf_fail("on purpose"); }

static void harm_and_see_mains_folder(void) { do_harm(), VF_ASSERT_EQ(access("mains", F_OK), 0); }

static void see_real_file(void) { VF_ASSERT_EQ(access("precious", F_OK), 0); }

VF_TEST(returns_in_a_pause) { redirect(), vf_redirect_pause(), vf_count_check(); }

VF_AFTER_EACH { do_harm(), vf_redirect_resume(); }

int main(int argc, char **argv) {
    const char *edge = argv[argc - 1];
    if (strstr(edge, "under_mains")) {
        const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(NULL));
        vf_fs_mkdir(fs, "mains");
        vf_redirect(.fs = fs);
        run_test(strstr(edge, "spy") ? spy : redirect, NULL);
        run_test(harm_and_see_mains_folder, NULL);
    } else if (strcmp(edge, "pause_of_an_earlier_test") == 0) {
        run_test(vf_redirect_pause, NULL);
        run_test(redirect_and_harm, NULL);
    } else if (strcmp(edge, "tear_down_after_a_failure") == 0) {
        run_test(redirect_and_fail, do_harm);
        run_test(see_real_file, NULL);
    } else if (vf_run_tests(1, argv) != 0) {
        return 1;
    } else {
        puts("it tried");
    }
    puts("it ended");
    fflush(stdout);
    return 0;
}
