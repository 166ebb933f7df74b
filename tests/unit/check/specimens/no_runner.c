/* The check layer under a runner that is not vfake's, or under none. The argument picks a scene. */
#include <vfake/check/assert.h>
#include <vfake/check/fault.h>
#include <vfake/data.h>

#include <stdlib.h>
#include <string.h>

static char first[] = "first", second[] = "second", teardown[] = "teardown";

static void say(void *text) { puts(text); }

static void break_it(void *unused) {
    (void)unused;
    vf_record_failure(NULL, "it broke");
}

static void prints(const char *report) { printf("handler: %s", report); }

static void prints_and_exits(const char *report) {
    prints(report);
    exit(5);
}

static void defer_all(void) {
    vf_defer(say, first);
    vf_at_teardown(say, teardown);
    vf_defer(say, second);
}

static void with_no_runner(const char *scene) {
    if (strcmp(scene, "clean-up runs at exit") == 0) defer_all();
    if (strcmp(scene, "a failure aborts") == 0) break_it(NULL);
    if (strcmp(scene, "a failure at exit aborts") == 0) vf_at_teardown(break_it, NULL);
}

static void exit_with_three(void *unused) {
    (void)unused;
    _Exit(3);
}

/* Returns whether the scene was one of these. */
static bool play_alone(const char *scene) {
    if (strcmp(scene, "a check needs no test") == 0) {
        VF_ASSERT(!vf_fault(NULL) && vf_any_int(1, 1) == 1);
        VF_ANY_ARRAY(pair, vf_any_int(1, 2), .count = 2, .distinct = true);
        printf("drew %d\n", (int)(pair.items[0] + pair.items[1]));
    } else if (strcmp(scene, "a death leaves the clean-up alone") == 0) {
        vf_defer(exit_with_three, NULL);
        VF_ASSERT_EXITS(0, "", exit(0));
        puts("parent");
    } else if (strcmp(scene, "clean-up follows a test left open") == 0) {
        vf_test_begin(prints);
        vf_test_end();
        vf_defer(say, first);
        vf_test_begin(prints);
        vf_defer(say, second);
    } else if (strcmp(scene, "drawn values are shown") == 0) {
        vf_test_begin(prints);
        vf_any_int(7, 7);
        break_it(NULL);
        vf_test_end();
    } else if (strcmp(scene, "output is not lost") == 0) {
        vf_test_begin(NULL);
        break_it(NULL);
        fputs("buffered", stdout);
        vf_test_end();
    } else {
        return false;
    }
    return true;
}

static void with_a_handler_that_exits(const char *scene) {
    vf_test_begin(prints_and_exits);
    if (strstr(scene, "panic")) vf_panic(VF_ERR_FAKE, "no");
    if (strstr(scene, "skip")) vf_skip("absent");
    vf_defer(say, first);
    vf_fail("fatal");
}

int main(int argc, char **argv) {
    const char *scene = argv[argc - 1];
    if (strcmp(scene, "output is not lost") != 0) setvbuf(stdout, NULL, _IONBF, 0);
    if (play_alone(scene)) return 0;
    with_no_runner(scene);
    if (strstr(scene, "ends the test") || strstr(scene, "skip")) with_a_handler_that_exits(scene);
    if (strstr(scene, "a pass")) {
        vf_defer(say, first); /* from before the test, so it outlives it */
        vf_test_begin(prints);
        defer_all();
    } else if (strstr(scene, "handler") || strstr(scene, "missing")) {
        vf_test_begin(strstr(scene, "no handler") ? NULL : prints);
        break_it(NULL);
        if (strstr(scene, "next test")) vf_test_begin(prints);
        if (strstr(scene, "missing")) return 0;
        puts("body");
    } else {
        puts("body");
        return 0;
    }
    vf_test_end();
    vf_test_end();
    puts("ended");
    return 0;
}
