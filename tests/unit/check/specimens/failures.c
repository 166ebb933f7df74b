/* Every test here fails. golden/failures.txt pins what each one says. */
#include <vfake/test.h>

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

VF_RESOURCE(lamp, (int, level));

static const char *named(vf_resource self) { return self.handle ? "desk" : NULL; }
static bool always(vf_resource self) { return self.impl != NULL; }
static const lamp_impl plain = {.base.name = named}, other = {0},
                       gone = {.base.is_disposed = always};
static const int three[] = {1, 2, 3};
static const char *const nothing = NULL;
static const char poem[] =
    "The first line is long enough to need a window\nsecond line\nthird line\n";
static const signed char letters[] = "The first line is long enough to need a window",
                         lung[] = "The first line is lung";

static lamp desk(void) { return lamp_create_custom(7, &plain); }
static void last_words(void) { _exit(fputs("bye\n", stderr) < 0 ? 1 : 3); }
static void fails_a_check(void) { VF_ASSERT_EQ(1, 2); }

// clang-format off
VF_TEST(condition) { VF_ASSERT(three[0] > 1); }
VF_TEST(note) { VF_ASSERT_EQ(three[0], 2, "at index %d", 0); }
VF_TEST(reals_are_not_truncated) { VF_ASSERT_EQ(1.2, 1.9); }
VF_TEST(reals_that_are_close) { VF_ASSERT_EQ((float)0.1, 0.1); }
VF_TEST(signs) { VF_ASSERT_EQ(-1, UINT64_MAX); }
VF_TEST(not_equal) { VF_ASSERT_NE(3, 3.0); }
VF_TEST(less) { VF_ASSERT_LT(3, 3); }
VF_TEST(at_most) { VF_ASSERT_LE(4U, -4); }
VF_TEST(greater) { VF_ASSERT_GT("a", "a"); }
VF_TEST(at_least) { VF_ASSERT_GE(NAN, 0); }
VF_TEST(incomparable) { VF_ASSERT_NE("1", 1); }
VF_TEST(pointers) { VF_ASSERT_EQ(&three[0], NULL); }
VF_TEST(near) { VF_ASSERT_NEAR(5.1, 5, 0.01); }
VF_TEST(near_nan) { VF_ASSERT_NEAR(NAN, NAN, INFINITY); }
VF_TEST(near_negative) { VF_ASSERT_NEAR(1, 1, -1); }
VF_TEST(status) { VF_ASSERT_OK(vf_error(VF_ERR_FAKE, "it is a fake")); }
VF_TEST(other_status) { VF_ASSERT_STATUS(VF_OK, VF_ERR_IN_USE); }
VF_TEST(text) { VF_ASSERT_EQ("caf\xc3\xa9 \"x\"\t", "caf\xc3\xa8 \xff"); }
VF_TEST(null_text) { VF_ASSERT_EQ(nothing, ""); }
VF_TEST(long_text) { VF_ASSERT_EQ(poem, vf_format("%.55sane\n%060d", poem, 0)); }
VF_TEST(contains) { VF_ASSERT_CONTAINS("hello", "yellow"); }
VF_TEST(contains_long) { VF_ASSERT_CONTAINS(poem, "second lane"); }
VF_TEST(contains_null) { VF_ASSERT_CONTAINS(nothing, ""); }
VF_TEST(lacks) { VF_ASSERT_LACKS(poem, "d line\nt"); }
VF_TEST(lacks_null) { VF_ASSERT_LACKS(nothing, "x"); }
VF_TEST(starts_with) { VF_ASSERT_STARTS_WITH("abc", "abcd"); }
VF_TEST(starts_with_null) { VF_ASSERT_STARTS_WITH("abc", nothing); }
VF_TEST(huge_text) { VF_ASSERT_CONTAINS(vf_format("%0300d", 0), "1"); }
VF_TEST(bytes) { VF_ASSERT_BYTES("0123456789\x01" "abc", 14, "0123456789\x7f" "abc", 14); }
VF_TEST(bytes_sizes) { VF_ASSERT_BYTES("ab", 2, "abc", 3); }
VF_TEST(bytes_null) { VF_ASSERT_BYTES(NULL, 2, "ab", 2); }
VF_TEST(array) { VF_ASSERT_ARRAY_EQ(three, 3, VF_ITEMS(double, 1, 2.5, 3)); }
VF_TEST(array_counts) { VF_ASSERT_ARRAY_EQ(three, 1, three, 3); }
VF_TEST(array_window) { VF_ASSERT_ARRAY_EQ(letters, 40, lung, 22); }
VF_TEST(array_negative) { VF_ASSERT_ARRAY_EQ(three, -1, three, -1); }
VF_TEST(array_of_arrays) { VF_ASSERT_SAME_ITEMS(&three, 1, &three, 1); }
VF_TEST(array_empty) { VF_ASSERT_ARRAY_EMPTY(three, 2); }
VF_TEST(array_contains) { VF_ASSERT_ARRAY_CONTAINS(three, 3, 4); }
VF_TEST(array_lacks) { VF_ASSERT_ARRAY_LACKS(VF_ITEMS(const char *, "a", "b"), "b"); }
VF_TEST(array_lacks_incomparable) { VF_ASSERT_ARRAY_LACKS(three, 3, "b"); }
VF_TEST(same_items) { VF_ASSERT_SAME_ITEMS(VF_ITEMS(int, 1, 1, 2), VF_ITEMS(long, 2, 1, 2)); }
VF_TEST(same_items_many) { VF_ASSERT_SAME_ITEMS(letters, 14, three, 0); }
VF_TEST(same) { VF_ASSERT_SAME(desk(), lamp_create_custom(7, &other)); }
VF_TEST(same_handle) { VF_ASSERT_SAME(desk(), lamp_create_custom(0, &plain)); }
VF_TEST(same_zeroed) { VF_ASSERT_SAME((lamp){0}, (lamp){0}); }
VF_TEST(handle) { VF_ASSERT_HANDLE(desk(), 8); }
VF_TEST(handle_disposed) { VF_ASSERT_HANDLE(lamp_create_custom(1, &gone), 1); }
VF_TEST(handle_zeroed) { VF_ASSERT_HANDLE((lamp){0}, 0); }
VF_TEST(provider) { VF_ASSERT_PROVIDER(desk(), &other); }
VF_TEST(provider_zeroed) { VF_ASSERT_PROVIDER((lamp){0}, NULL); }
VF_TEST(disposed) { VF_ASSERT_DISPOSED(desk()); }
VF_TEST(disposed_zeroed) { VF_ASSERT_DISPOSED((lamp){0}); }
VF_TEST(no_panic) { VF_ASSERT_PANICS(VF_ERR_DISPOSED, lamp_name(desk())); }
VF_TEST(other_panic) { VF_ASSERT_PANICS(VF_ERR_DISPOSED, lamp_level(desk())); }
VF_TEST(panic) { VF_ASSERT(true); lamp_level(desk()); }
VF_TEST(survives) { VF_ASSERT_EXITS(0, "", puts("still here")); }
VF_TEST(dies_otherwise) { VF_ASSERT_DIES(SIGABRT, "", last_words()); }
VF_TEST(exits_otherwise) { VF_ASSERT_EXITS(4, "", last_words()); }
VF_TEST(dies_silently) { VF_ASSERT_EXITS(3, "farewell", last_words()); }
VF_TEST(dies_of_a_check) { VF_ASSERT_EXITS(1, "", fails_a_check()); }
VF_TEST(prints) { VF_ASSERT_PRINTS(stdout, "a\n", printf("a%c\n", 0)); }
VF_TEST(fails_while_captured) { VF_ASSERT_PRINTS(stdout, "", (puts("kept"), fails_a_check())); }
VF_TEST(waits) { VF_ASSERT_EVENTUALLY(three[0] == 2, .timeout = 0.01); }
VF_TEST(never_done) { VF_ASSERT_DONE(vf_done_new(), .timeout = 0.01); }
VF_TEST(fail) { vf_fail("no %s", "luck"); }
VF_TEST(skip_after_failure) { vf_record_failure(VF_HERE, "first"); vf_skip("then"); }
// clang-format on

static void *fails_and_goes_on(void *unused) {
    fails_a_check();
    vf_skip("here");
    puts("went on");
    return unused;
}

static void *panics(void *unused) {
    lamp_level(desk());
    return unused;
}

static void run_on_thread(void *(*function)(void *)) {
    pthread_t thread;
    VF_ASSERT(function); /* the last check, whichever thread runs first */
    if (pthread_create(&thread, NULL, function, NULL) == 0) pthread_join(thread, NULL);
}

VF_TEST(other_thread) { run_on_thread(fails_and_goes_on); }

VF_TEST(panic_on_other_thread) { run_on_thread(panics); }
