/* Each way to write a test. golden/shapes.txt pins the report, with the order of hooks in its
 * output. */
#include <vfake/test.h>

#include <stdlib.h>

static char one[] = "deferred first", two[] = "deferred second", fake[] = "teardown";
static bool traced;

static void say(void *text) { puts(text); }

static void say_and_fail(void *text) {
    say(text);
    vf_fail("in clean-up");
}

VF_BEFORE_EACH {
    traced = false;
    VF_ASSERT(true);
}

VF_AFTER_EACH {
    VF_ASSERT(true);
    if (traced) puts("after each");
}

VF_TEST(clean_up_runs_after_a_failure) {
    traced = true;
    vf_defer(say, one);
    vf_at_teardown(say, fake);
    vf_defer(say_and_fail, two);
    vf_fail("in the body");
}

VF_TEST(hooks_do_not_assert_for_it) {}

VF_TEST(skipped, .skip = "not # today") { abort(); }

VF_TEST(skips_itself) { vf_skip("no %s here", "GPU"); }

VF_TEST(fails_after_skipping) {
    vf_defer(say_and_fail, one);
    vf_skip("absent");
}

VF_TEST(remarks) {
    vf_remark("took a sample");
    vf_count_check();
}

static const struct {
    const char *name;
    int value;
} rows[] = {{"1", 1}, {"1.5", 1}, {"it's\n$(two) # TODO", 2}, {NULL, 1}};

VF_TEST_EACH(each, rows) { VF_ASSERT_EQ(row->value, 1); }

VF_TEST(varies, .variants = "memory, disk") { VF_ASSERT_EQ(vf_variant(), "memory"); }

static int real(void) { return 1; }

static int drifted(void) { return 2; }

VF_PROVIDERS(numbers, int, {"real", real}, {"fake", drifted});

VF_CONTRACT((is_one, .timeout = 20), numbers, number) { VF_ASSERT_EQ(number, 1); }

VF_TEST(stack) {
    int size = 0;
    VF_DESCRIBE("when empty") {
        VF_IT("has no size") {
            VF_ASSERT_EQ(size++, 0);
        }
        VF_IT("fails") {
            VF_ASSERT_EQ(size++, 1);
        }
        VF_IT("starts afresh") {
            VF_ASSERT_EQ(size++, 0);
        }
    }
    VF_DESCRIBE("when full") {
        VF_ASSERT_EQ(size++, 0);
        VF_IT("asserts nothing") {
        }
        VF_IT("breaks") {
            VF_ASSERT_EQ(size, 1);
            break;
        }
        VF_IT("returns") {
            VF_ASSERT_EQ(size, 1);
            return;
        }
        VF_DESCRIBE("deeper") {
            VF_IT("skips") {
                vf_skip("later");
            }
        }
    }
    VF_IT("twin") {
        VF_ASSERT_EQ(size, 0);
    }
    VF_IT("twin") {
        VF_ASSERT_EQ(size, 0);
    }
}

VF_TEST(tail) {
    VF_DESCRIBE("broken set-up") {
        vf_fail("before its leaves");
        VF_IT("is never reached") {
            abort();
        }
    }
    VF_IT("a") {
    }
    VF_IT("b") {
    }
    vf_fail("after the leaves");
}

VF_TEST(prints_anything) {
    fwrite("ok 99\nBail out!\r]]> <&\"\x01\xff\xef\xbf\xbf\0\xc3\xa9", 1, 31, stdout);
    vf_fail("<&>");
}
