/* Predicates run with no lock held, so whatever another thread could do meanwhile, they can. */
#include <errno.h>
#include <string.h>

#include "camera.h"
#include "support/failure.h"

VF_SUITE("unit.mock.reentry");

VF_MOCK_FUNCTION(int, ping, (int, n), (int, other));

static int asked;

/* These act when they are asked for the `*turn`th time, and always accept. */
static bool forgets(const void *argument, void *turn) {
    if (++asked == *(int *)turn) VF_FORGET_CALLS(ping_mock);
    return argument != NULL;
}

static bool pings(const void *argument, void *turn) {
    if (++asked == *(int *)turn) ping(100, 0);
    return argument != NULL;
}

static void *on_turn(int turn) {
    asked = 0;
    return VF_NEW(int, turn);
}

static void ping_times(int count) {
    VF_LENIENT(ping_mock);
    for (int n = 0; n < count; n++) ping(n, 0);
}

VF_TEST(a_check_is_about_the_calls_before_it_began) {
    ping_times(4);
    VF_ASSERT_CALLED(ping_mock, 4, .n = VF_WHERE(pings, on_turn(1)));
    VF_ASSERT_IN_ORDER(VF_CALLS(ping_mock, .n = VF_WHERE(pings, on_turn(1))));
    VF_ASSERT_EQ(asked, 5);
}

VF_TEST(a_check_stops_when_the_calls_are_forgotten) {
    ping_times(9);
    VF_ASSERT_CALLED(ping_mock, 0, .n = VF_WHERE(forgets, on_turn(1)), .other = VF_EQ(0));
    VF_ASSERT_EQ(asked, 1);
}

static void order_while_forgetting(void) {
    VF_ASSERT_IN_ORDER(VF_CALLS(ping_mock, .n = VF_WHERE(forgets, on_turn(1))));
}

static void disorder_while_forgetting(void) {
    VF_ASSERT_IN_ORDER(VF_CALLS(ping_mock, .n = VF_EQ(1)), VF_CALLS(ping_mock, .n = VF_EQ(0)),
                       VF_CALLS(ping_mock, .n = VF_WHERE(forgets, on_turn(9))));
}

VF_TEST(an_order_does_not_show_forgotten_calls) {
    ping_times(9);
    VF_ASSERT_CONTAINS(failure_of(order_while_forgetting), "ping was never called");
    VF_ASSERT_EQ(asked, 1);
    ping_times(9);
    VF_ASSERT_CONTAINS(failure_of(disorder_while_forgetting), "came:\n    > : step 2 or 3\n");
}

static bool forgets_and_refuses(const void *argument, void *turn) {
    return !forgets(argument, turn);
}

static int forget_at;

static void miscount_while_forgetting(void) {
    VF_ASSERT_CALLED(ping_mock, 1, .n = VF_WHERE(forgets_and_refuses, on_turn(forget_at)),
                     .other = VF_WHERE(forgets, VF_NEW(int, 0)));
}

VF_TEST(a_report_stops_when_the_calls_are_forgotten) {
    ping_times(9);
    forget_at = 10;
    VF_ASSERT_EQ(strstr(failure_of(miscount_while_forgetting), "[0]"),
                 "[0] ping(n = 0, other = 0) -> 0: n is 0, wanted what the predicate accepts\n");
    VF_ASSERT_EQ(asked, 11);
}

static void no_other_pings(void) { VF_ASSERT_NO_OTHER_CALLS(ping_mock); }

VF_TEST(a_forgotten_call_does_not_vouch_for_a_later_one) {
    VF_STUB(ping_mock, .when.n = VF_WHERE(forgets, on_turn(1)), .times = 1);
    ping_times(2);
    VF_ASSERT_CONTAINS(failure_of(no_other_pings), "ping(n = 1");
}

VF_TEST(a_stub_that_is_used_up_while_it_is_asked_does_not_answer) {
    VF_STUB(ping_mock, .returns = 1);
    VF_STUB(ping_mock, .when.n = VF_WHERE(pings, on_turn(1)), .times = 1, .returns = 2);
    VF_ASSERT_EQ(ping(0, 0), 1);
}

VF_TEST(a_stub_that_is_used_up_while_another_is_asked_does_not_answer) {
    VF_STUB(ping_mock, .times = 1, .returns = 1);
    for (int i = 0; i < 20; i++) VF_STUB(ping_mock, .returns = 2);
    VF_STUB(ping_mock, .when.n = VF_EQ(0), .when.other = VF_WHERE(pings, on_turn(1)), .times = 1,
            .returns = 3);
    VF_ASSERT_EQ(ping(0, 0), 3);
}

static bool spoils_errno(const void *argument, void *context) {
    errno = EIO;
    return argument != context;
}

VF_TEST(a_predicate_does_not_change_the_callers_errno) {
    VF_STUB(ping_mock, .when.n = VF_WHERE(spoils_errno), .returns = 1);
    errno = EDOM;
    VF_ASSERT(ping(0, 0) == 1 && errno == EDOM);
}

static bool outlives_the_history(const void *argument, void *context) {
    VF_FORGET_CALLS(ping_mock);
    for (int i = 0; i < 9; i++) ping(-1, 0);
    *(int *)context = *(const int *)argument;
    return true;
}

VF_TEST(a_predicates_argument_outlives_the_history) {
    int seen = 0;
    VF_LENIENT(ping_mock);
    ping(5, 0);
    VF_CALL_COUNT(ping_mock, .n = VF_WHERE(outlives_the_history, &seen));
    VF_ASSERT_EQ(seen, 5);
}

static vf_status dispose_quietly(vf_resource self) { return self.impl ? VF_OK : VF_ERR_INVALID; }

static const char *name_from_context(vf_resource self) {
    return self.impl ? vf_stub_context() : NULL;
}

VF_TEST(the_context_ends_with_dispose_and_name) {
    MOCK_CAMERA;
    char name[] = "front";
    VF_STUB(mock->name, .does = name_from_context, .context = name);
    VF_STUB(mock->dispose, .does = dispose_quietly, .context = name);
    VF_ASSERT_EQ(camera_name(cam), "front");
    VF_ASSERT_EQ(vf_stub_context(), NULL);
    VF_ASSERT_OK(camera_dispose(cam));
    VF_ASSERT_EQ(vf_stub_context(), NULL);
    VF_ASSERT_DISPOSED(cam);
}

static camera disposed_twice;

static vf_status dispose_meanwhile(vf_resource self) {
    return self.impl ? camera_dispose(disposed_twice) : VF_ERR_INVALID;
}

static void dispose_it(void) { vf_remark("%s", vf_status_name(camera_dispose(disposed_twice))); }

VF_TEST(of_two_disposals_that_overlap_one_fails) {
    MOCK_CAMERA;
    disposed_twice = cam;
    VF_STUB(mock->dispose, .times = 1, .does = dispose_meanwhile);
    VF_ASSERT_CONTAINS(failure_of(dispose_it), "a handle that is disposed\nVF_ERR_DISPOSED");
}
