/* Fault points, under plans such as a sweep makes. */
#include "check/fault.h"
#include "support/watch.h"

VF_SUITE("unit.scope.faults");

static vf_fault_plan plan;
static char trace[12];
static char verdicts[5]; /* an x for each point that fired */

static void reach_points(void) {
    static const char *const labels[] = {"a.1", "b.1", "a.2", NULL};
    vf_faults_follow(&plan);
    VF_ASSERT(!vf_faulted());
    for (size_t i = 0; i < 4; i++) verdicts[i] = vf_fault(labels[i]) ? 'x' : '-';
    VF_ASSERT_EQ(vf_faulted(), plan.fired);
    vf_faults_follow(NULL);
}

static const char *fired_by(vf_fault_plan followed) {
    plan = followed;
    assert_passes(reach_points);
    return verdicts;
}

VF_TEST(a_plan_fails_one_point_or_all_from_there) {
    VF_ASSERT_EQ(fired_by((vf_fault_plan){.mode = VF_FAULT_ONCE, .target = 2}), "-x--");
    VF_ASSERT_EQ(plan.label, "b.1");
    VF_ASSERT_EQ(fired_by((vf_fault_plan){.mode = VF_FAULT_ONWARDS, .target = 2}), "-xxx");
    VF_ASSERT_EQ(fired_by((vf_fault_plan){.mode = VF_FAULT_ONCE, .target = 5}), "----");
}

VF_TEST(only_points_that_match_a_pattern_count) {
    VF_ASSERT_EQ(fired_by((vf_fault_plan){.mode = VF_FAULT_ONCE, .target = 2, .only = "z\0a\0"}),
                 "--x-");
    VF_ASSERT_EQ(plan.patterns_matched, 2);
    VF_ASSERT_EQ(fired_by((vf_fault_plan){.mode = VF_FAULT_ONWARDS, .target = 1, .only = "*1\0"}),
                 "xx--");
}

VF_TEST(a_survey_traces_the_labels_that_fit) {
    VF_ASSERT_EQ(
        fired_by((vf_fault_plan){.mode = VF_FAULT_SURVEY, .trace = trace, .trace_size = 12}),
        "----");
    VF_ASSERT_BYTES(trace, plan.trace_used, "a.1\0b.1\0a.2", 12);
    VF_ASSERT_EQ(plan.reached, 4);
    VF_ASSERT(plan.overflowed);
    VF_ASSERT_EQ(fired_by((vf_fault_plan){.mode = VF_FAULT_ONCE, .target = 3, .trace = trace}),
                 "--x-");
}

VF_TEST(a_run_that_leaves_the_trace_fails_once_and_fires_nothing) {
    static char other[] = "a.1\0c.1\0c.2\0c.3";
    plan = (vf_fault_plan){.mode = VF_FAULT_ONCE, .target = 2, .trace = other};
    VF_ASSERT_EQ(outcome_of(reach_points)->report,
                 "the fault points differ from run to run: point 2 is \"b.1\", but was \"c.1\" in "
                 "the clean run\n    " VF_SWEEP_ADVICE "\n");
    VF_ASSERT_EQ(verdicts, "----");
}

static void pauses_twice(void) {
    plan = (vf_fault_plan){.mode = VF_FAULT_ONCE, .target = 1};
    vf_faults_follow(&plan);
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_faults_resume());
    vf_faults_pause();
    vf_faults_pause();
    vf_faults_resume();
    VF_ASSERT(!vf_fault("paused"));
    vf_faults_resume();
    VF_ASSERT(vf_fault(vf_format("%0100d", 0)));
    vf_faults_follow(NULL);
}

VF_TEST(pauses_nest_and_a_long_label_is_cut) {
    assert_passes(pauses_twice);
    VF_ASSERT_EQ(plan.label, vf_format("%063d", 0));
}
