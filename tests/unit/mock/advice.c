/* Where a failure is reported, which calls it lists, and what it advises. */
#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.advice");

typedef struct {
    int number;
} boxed;
VF_STRUCT(boxed, number);

typedef struct {
    boxed pair[2];
    const int *link;
} crate;

VF_MOCK_STATIC(int, step, (int, n));
VF_MOCK_STATIC(void, widen, (int64_t, n));
VF_MOCK_STATIC(void, pack, (crate, value), (boxed, one));

typedef struct labelled_s {
    const char *label;
} labelled;
VF_STRUCT(labelled, label);

VF_MOCK_STATIC(void, file_away, (struct labelled_s, it),
               (const char *const *, words, VF_COUNTED(1)));
VF_MOCK_STATIC(void, arm, (const bool *, is_armed, VF_POINTEE));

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

static void compare_a_pointer_with_false(void) { VF_ASSERT_NE((const void *)&questions, false); }

VF_TEST(false_is_no_null_in_an_assertion) {
    VF_ASSERT_CONTAINS(outcome_of(compare_a_pointer_with_false)->report, "its first item");
}

// clang-format off
FAILS(a_struct_is_not_told_to_take_a_mark, "name that VF_STRUCT has", VF_ASSERT_CALLED(file_away_mock, 0, .it = VF_EQ_AS(labelled, {"a"})))
FAILS(a_marked_array_is_not_told_to_take_a_mark, "a pointer inside words", const char *word = "a"; file_away((labelled){0}, &word);
      VF_ASSERT_EQ(VF_CALL(file_away_mock, 0).words[0], "b"))
FAILS(false_is_no_null_in_a_matcher, "VF_POINTS_TO", VF_ASSERT_CALLED(arm_mock, 0, .is_armed = VF_EQ(false)))
#if !VF_SMALL_MEMORY
#define CALLED_ONCE(...) VF_ASSERT_CALLED(step_mock, 1, __VA_ARGS__)
FAILS(an_expanded_matcher_is_left_out, "(step_mock, 1, .n = ...) failed", CALLED_ONCE(.n = VF_EQ(1)))
#endif
FAILS(a_checks_predicate_finds_its_call_amid_many, "[50] step(n = 50)", take_steps(); VF_ASSERT_CALLED(step_mock, 2, .n = VF_WHERE(is_fifty)))
FAILS(a_struct_does_not_fit_a_number_of_its_size, "doesn't fit n", VF_STUB(step_mock, .when.n = VF_EQ_AS(boxed, {1})))
FAILS(a_wanted_value_has_no_star, ": one is {.number = 0}, wanted", pack((crate){0}, (boxed){0}); VF_ASSERT_CALLED(pack_mock, 1, .one = VF_EQ_AS(boxed, {1})))
FAILS(a_history_of_no_bytes_holds_no_call, "has reached its limit", vf_limit_history(0); widen(1))
FAILS(a_handle_of_32_bits_is_decimal, "self = #4294967295,",
      MOCK_CAMERA; camera_move_to(camera_create_custom(UINT32_MAX, &mock->impl), (vec3){0}); VF_ASSERT_CALLED(mock->move_to, 0))
FAILS(a_call_that_no_check_saw_is_listed, "accounts for 1 call:\n      widen(n = 1)", widen(1); VF_ASSERT_NO_OTHER_CALLS())
// clang-format on
