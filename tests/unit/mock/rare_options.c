/* Stubs and checks that few tests make. */
#include <errno.h>

#include "camera.h"
#include "support/failure.h"
#include "verdict.h"

VF_SUITE("unit.mock.rare_options");

typedef struct {
    int number;
} boxed;
VF_STRUCT(boxed, number);

typedef struct {
    boxed pair[2];
    const int *link;
} crate;

#define SHOP_METHODS (char *, label), (void *, shelf), (int, stock), (long long, sales)
VF_RESOURCE(shop, SHOP_METHODS);
VF_MOCK(shop, SHOP_METHODS);

VF_MOCK_STATIC(int, step, (int, n));
VF_MOCK_STATIC(void, widen, (int64_t, n));
VF_MOCK_STATIC(void, pack, (crate, value), (boxed, one));
VF_MOCK_STATIC(void, fetch, (size_t, room), (void *, buffer));
VF_MOCK_PRINTF(void, murmur, (int, level));

VF_TEST(a_fault_stub_answers_only_the_calls_that_it_matches, .sweep = true) {
    VF_STUB(step_mock, .returns = 0);
    VF_STUB(step_mock, .when.n = VF_EQ(2), .fault = true, .returns = -1);
    VF_ASSERT_EQ(step(1), 0);
    VF_ASSERT(!vf_faulted());
    step(2);
}

static void widen_once(void) { widen(0); }

VF_TEST(an_expectation_that_an_error_path_has_passed_over_is_gone, .sweep = true) {
    VF_EXPECT(widen_mock);
    VF_EXPECT(step_mock, .returns = 0);
    const bool has_failed = vf_fault("first");
    if (!has_failed) widen(0);
    VF_ASSERT_EQ(step(0), 0);
    if (has_failed) VF_ASSERT_CONTAINS(failure_of(widen_once), "was not expected");
}

VF_TEST(every_pointer_can_fail_with_null, .sweep = true) {
    shop_mock *mock = shop_mock_new();
    const shop it = shop_create_custom(1, &mock->impl);
    VF_STUB(mock->label, .returns = vf_format("open"));
    VF_STUB(mock->shelf, .returns = mock);
    VF_STUB(mock->stock, .returns = 1);
    VF_STUB(mock->sales, .returns = 1);
    VF_FAULT_ALL(mock, NULL);
    VF_ASSERT(shop_stock(it) && shop_sales(it) && !vf_faulted());
    const bool has_label = shop_label(it);
    VF_ASSERT_EQ(has_label, !vf_faulted());
}

VF_TEST(a_text_is_a_fault_only_of_methods_that_return_text, .sweep = true) {
    shop_mock *mock = shop_mock_new();
    const shop it = shop_create_custom(1, &mock->impl);
    VF_LENIENT(mock);
    VF_FAULT_ALL(mock, vf_format("shut"));
    VF_ASSERT(!shop_shelf(it));
    shop_label(it);
}

VF_TEST(the_room_may_be_the_first_parameter) {
    char buffer[4] = "";
    VF_STUB(fetch_mock, VF_FILLS(buffer, room, "abc", 3));
    fetch(2, buffer);
    VF_ASSERT_EQ(buffer, "ab");
}

VF_TEST(an_unsigned_value_keeps_its_top_bit) {
    widen(UINT32_MAX), widen(UINT32_MAX), widen(-1);
    VF_ASSERT_CALLED(widen_mock, 2, .n = VF_EQ(UINT32_MAX));
}

VF_TEST(a_null_format_is_a_null_text) {
    static const char *volatile no_format;
    murmur(0, no_format, 0); // NOLINT(clang-diagnostic-format-nonliteral)
    VF_ASSERT_EQ(VF_LAST_CALL(murmur_mock).text, NULL);
}

VF_TEST(an_array_in_a_struct_matches_item_by_item) {
    VF_STUB(pack_mock, .when.value = VF_FIELD(crate, pair, VF_EQ_AS(boxed, {1}, {2})), .times = 1);
    VF_STUB(pack_mock);
    pack((crate){.pair = {{1}, {3}}}, (boxed){0});
    pack((crate){.pair = {{1}, {2}}}, (boxed){0});
}

VF_TEST(repeated_checks_tell_two_providers_apart) {
    MOCK_CAMERA;
    const camera other = camera_create_custom(7, &camera_mock_new()->impl);
    for (int i = 0; i < 50; i++) camera_follow(cam, i < 20 ? cam : other);
    VF_ASSERT_CALLED(mock->follow, 20, .leader = VF_SAME(cam));
    VF_ASSERT_CALLED(mock->follow, 30, .leader = VF_SAME(other));
}

static int questions;

static bool is_fifty(const void *argument, void *context) {
    (void)context;
    questions++;
    return *(const int *)argument == 50;
}

static void take_steps(void) {
    VF_LENIENT(step_mock);
    for (int n = 0; n < 100; n++) step(n);
}

static void leave_a_nested_predicate_unmet(void) {
    VF_STUB(step_mock, .when.n = VF_ALL_OF(VF_GE(0), VF_WHERE(is_fifty)), .times = 2);
    take_steps();
    questions = 0;
}

VF_TEST(no_predicate_is_asked_once_the_body_has_ended) {
    VF_ASSERT(outcome_of(leave_a_nested_predicate_unmet)->failed);
    VF_ASSERT_EQ(questions, 0);
}

static int line_of_stub;

static void forbid_a_step(void) {
    VF_STUB(step_mock, .times = 0), line_of_stub = __LINE__;
    step(1);
}

VF_TEST(a_forbidden_call_is_reported_at_its_stub) {
    const char *report = outcome_of(forbid_a_step)->report;
    VF_ASSERT_STARTS_WITH(report,
                          vf_format(__FILE__ ":%d: step(n = 1) is forbidden", line_of_stub));
}

static void ask_for_an_unkept_number(void) {
    VF_ASSERT_CALLED(pack_mock, 0, .value = VF_FIELD(crate, link, VF_BYTES_EQ("abcd", 4)));
}

static void ask_a_number_for_text(void) { VF_STUB(step_mock, .when.n = VF_CONTAINS("a")); }

VF_TEST(advice_about_structs_is_given_only_where_it_helps) {
    const char *report = outcome_of(ask_for_an_unkept_number)->report;
    VF_ASSERT_CONTAINS(report, "match it in a stub or an expectation\n");
    VF_ASSERT_CONTAINS(outcome_of(ask_a_number_for_text)->report, "fit n, which is a number");
}

// clang-format off
FAILS(a_checks_predicate_finds_its_call_amid_many, "[50] step(n = 50)", take_steps(); VF_ASSERT_CALLED(step_mock, 2, .n = VF_WHERE(is_fifty)))
FAILS(a_struct_does_not_fit_a_number_of_its_size, "doesn't fit n", VF_STUB(step_mock, .when.n = VF_EQ_AS(boxed, {1})))
FAILS(a_wanted_value_has_no_star, ": one is {.number = 0}, wanted", pack((crate){0}, (boxed){0}); VF_ASSERT_CALLED(pack_mock, 1, .one = VF_EQ_AS(boxed, {1})))
FAILS(a_history_of_no_bytes_holds_no_call, "has reached its limit", vf_limit_history(0); widen(1))
FAILS(a_handle_of_32_bits_is_decimal, "self = #4294967295,",
      MOCK_CAMERA; camera_move_to(camera_create_custom(UINT32_MAX, &mock->impl), (vec3){0}); VF_ASSERT_CALLED(mock->move_to, 0))
FAILS(only_a_mock_has_fault_points, "this is no live mock", static shop_mock none; VF_FAULT_ALL(&none, -EIO))
FAILS(a_call_that_no_check_saw_is_listed, "accounts for 1 call:\n      widen(n = 1)", widen(1); VF_ASSERT_NO_OTHER_CALLS())
// clang-format on
