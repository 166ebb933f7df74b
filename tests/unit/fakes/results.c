/* Planned failures of operations that give something other than an errno. */
#include <vfake/fakes/failure.h>
#include <vfake/test.h>

#include <stdlib.h>

#include "support/watch.h"

VF_SUITE("unit.fakes.results");

enum { OPEN, READ };
static const vf_operation operations[] = {{"mixer.open", 0, false}, {"mixer.read", EIO, false}};
static vf_failures mixer;

VF_BEFORE_EACH { mixer = (vf_failures)VF_FAILURES(operations); }

static vf_status open_mixer(void) {
    vf_status status = VF_ERR_NO_MEMORY;
    return VF_FAILS(&mixer, OPEN, &status) ? status : VF_OK;
}

VF_TEST(a_plan_gives_its_status_or_else_the_usual_one) {
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT(VF_ERR_IN_USE), .after = 1);
    VF_ASSERT_OK(open_mixer());
    VF_ASSERT_STATUS(open_mixer(), VF_ERR_IN_USE);
    VF_PLAN_FAILURE(&mixer, "open");
    VF_ASSERT_STATUS(open_mixer(), VF_ERR_NO_MEMORY);
    VF_ASSERT_OK(open_mixer());
}

VF_TEST(a_sweep_gives_the_usual_one, .sweep = true) {
    const vf_status status = open_mixer();
    VF_ASSERT_STATUS(status, vf_faulted() ? VF_ERR_NO_MEMORY : VF_OK);
}

VF_TEST(a_result_may_be_zero_text_a_real_or_a_struct) {
    typedef struct {
        int code, line;
    } problem;
    size_t count = 9;
    const char *text = NULL;
    double level = 0;
    problem why = {0};
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT((size_t)0));
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT("busy"));
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT(-1.5));
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT((problem){3, 4}));
    VF_ASSERT(VF_FAILS(&mixer, OPEN, &count) && VF_FAILS(&mixer, OPEN, &text));
    VF_ASSERT(VF_FAILS(&mixer, OPEN, &level) && VF_FAILS(&mixer, OPEN, &why));
    VF_ASSERT_EQ(count, 0);
    VF_ASSERT_EQ(text, "busy");
    VF_ASSERT_NEAR(level, -1.5, 0);
    VF_ASSERT_EQ(why.line, 4);
}

static const int *same_address(const int *address) { return address; }

VF_TEST(a_result_may_not_point_at_a_compound_literal) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, (void)VF_RESULT(&(int){1}));
    VF_ASSERT_CONTAINS(vf_last_error(), "VF_NEW");
    VF_ASSERT_PANICS(VF_ERR_INVALID, (void)VF_RESULT((int[]){1, 2}));
    const int local = 2, *given = NULL;
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT(same_address(&local)));
    VF_ASSERT(VF_FAILS(&mixer, OPEN, &given) && *given == 2);
}

VF_TEST(a_result_reaches_a_death_test_and_counts) {
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT(VF_ERR_IN_USE));
    VF_ASSERT_EXITS(VF_ERR_IN_USE, "", _Exit((int)open_mixer()));
    VF_ASSERT_OK(open_mixer());
}

static void plan_an_errno_for_a_result(void) {
    VF_PLAN_FAILURE(&mixer, "open", .error = VF_ERR_IN_USE);
    open_mixer();
}

static void plan_a_result_for_an_errno(void) {
    VF_PLAN_FAILURE(&mixer, "read", .result = VF_RESULT(-1));
    vf_failures_check(&mixer, READ);
}

static void plan_another_size(void) {
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT((int64_t)5));
    open_mixer();
}

static void plan_another_kind(void) {
    VF_PLAN_FAILURE(&mixer, "open", .result = VF_RESULT(5.0F));
    open_mixer();
}

static void check_an_operation_with_no_errno(void) {
    VF_PLAN_FAILURE(&mixer, "open");
    vf_failures_check(&mixer, OPEN);
}

static const struct {
    const char *name;
    void (*body)(void);
    const char *says;
} mistakes[] = {
    {"errno", plan_an_errno_for_a_result, "plan .result = VF_RESULT(value)"},
    {"result", plan_a_result_for_an_errno, "\"mixer.read\" fails with an errno"},
    {"size", plan_another_size, "size 4, but its planned .result is a value of size 8"},
    {"kind", plan_another_kind, "is a floating-point number of size 4"},
    {"no_errno", check_an_operation_with_no_errno, "was to fail, but has no errno"},
};

VF_TEST_EACH(a_failure_that_cannot_be_given_fails_the_test, mistakes) {
    const vf_outcome *outcome = outcome_of(row->body);
    VF_ASSERT(outcome->failed);
    VF_ASSERT_CONTAINS(outcome->report, row->says);
}
