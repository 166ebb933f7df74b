/* No kind of call leaks, or lets a mock of libc see it. support/watch.c does the checking. */
#include <vfake/factory.h>

#include <signal.h>
#include <unistd.h>

#include "port/port.h"
#include "support/watch.h"

VF_SUITE("unit.scope.own_calls");

static bool odd_is_disposed(vf_resource self) {
    if (vf_own_depth) vf_fail("a provider is the user's code");
    return self.handle == 1;
}

static void passes_each_assertion(void) {
    static const vf_impl impl = {.is_disposed = odd_is_disposed};
    static const char text[] = "text";
    const vf_resource live = {vf_handle_from_pointer(text), &impl}, dead = {1, &impl};
    VF_ASSERT_NEAR(1, 1, 0);
    VF_ASSERT_OK(VF_OK);
    VF_ASSERT_CONTAINS(text, "x");
    VF_ASSERT_LACKS(text, "y");
    VF_ASSERT_STARTS_WITH(text, "t");
    VF_ASSERT_BYTES(text, 0, NULL, 0);
    VF_ASSERT_ARRAY_EQ(text, 2, text, 2);
    VF_ASSERT_SAME_ITEMS(text, 2, text, 2);
    VF_ASSERT_ARRAY_EMPTY(text, 0);
    VF_ASSERT_ARRAY_LACKS(text, 2, 'x');
    VF_ASSERT_ARRAY_LACKS((const int *)NULL, 0, 1);
    VF_ASSERT_SAME(live, live);
    VF_ASSERT_HANDLE(live, text);
    VF_ASSERT_HANDLE(live, (const void *)text);
    VF_ASSERT_PROVIDER(live, &impl);
    VF_ASSERT_DISPOSED(dead);
    VF_ASSERT_PANICS(VF_ERR_FAKE, vf_panic(vf_own_depth ? VF_ERR_INVALID : VF_ERR_FAKE, "no"));
    VF_ASSERT_PRINTS(stdout, "\xff", printf("\xff"));
    VF_ASSERT_EXITS(0, "own: 0", (printf("own: %u", vf_own_depth), _exit(0)));
    VF_ASSERT(vf_pattern_matches("*.b", "a.b.c"));
    vf_done *done = vf_done_new();
    vf_done_signal(done);
    VF_ASSERT_DONE(done);
}

VF_TEST(of_assertions_that_pass) { assert_passes(passes_each_assertion); }

static void fails_on_resources(void) {
    static const vf_impl impl = {.is_disposed = odd_is_disposed};
    const vf_resource live = {2, &impl}, zeroed = {0};
    VF_ASSERT_SAME(live, zeroed);
    VF_ASSERT_SAME(zeroed, live);
    VF_ASSERT_DISPOSED(live);
}

VF_TEST(of_assertions_that_fail) {
    const char *report = report_on_thread(fails_on_resources);
    VF_ASSERT_CONTAINS(report, "expected: a zeroed resource\n");
    VF_ASSERT_CONTAINS(report, "actual:   a zeroed resource\n");
    VF_ASSERT_CONTAINS(report, "resource #2 is live\n");
}
