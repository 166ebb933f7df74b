/* The first three tests fail on purpose, and then their tear-down removes the fake's file. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>
#include <vfake/check/scope.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>

static void fail_test(const char *report) { fail_msg("%s", report); }

static int begin(void **state) {
    (void)state;
    vf_test_begin(fail_test);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    return 0;
}

static int end(void **state) {
    (void)state;
    remove("precious");
    vf_test_end();
    return 0;
}

static void cmocka_fails_in_a_pause(void **state) {
    vf_redirect_pause();
    assert_non_null(*state);
    vf_redirect_resume();
}

static void vfake_fails(void **state) {
    (void)state;
    vf_fail("on purpose");
}

void record_a_call(const char *path);

/* cmocka finds the value that was left over, and does not tell vfake. */
static void a_tape_is_recorded_in_vain(void **state) {
    (void)state;
    record_a_call("precious");
    will_return(unused, 1);
}

static void a_later_test_has_the_real_disk(void **state) {
    (void)state;
    assert_int_equal(fclose(fopen("precious", "r")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(vfake_fails, begin, end),
        cmocka_unit_test_setup_teardown(cmocka_fails_in_a_pause, begin, end),
        cmocka_unit_test_setup_teardown(a_tape_is_recorded_in_vain, begin, end),
        cmocka_unit_test(a_later_test_has_the_real_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
