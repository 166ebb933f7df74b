/* Long tests. Each would take minutes if the work of a step grew with the steps before it. */
#include "camera.h"

VF_SUITE("unit.mock.long_runs");

enum { STEPS = 60000 };

VF_MOCK_STATIC(int, visit, (int, a), (int, b), (short, c), (const char *, name, VF_STRING));

VF_BEFORE_EACH { VF_STUB(visit_mock, .returns = -1); }

VF_TEST(a_new_stub_before_each_call, .timeout = 120) {
    for (int i = 0; i < STEPS; i++) {
        VF_STUB(visit_mock, .when.a = VF_GT(0), .returns = i);
        VF_ASSERT_EQ(visit(1, 0, 0, NULL), i);
        VF_ASSERT_EQ(visit(0, 0, 0, NULL), -1);
    }
}

VF_TEST(a_new_stub_that_waits_before_each_call, .timeout = 120) {
    for (int i = 0; i < STEPS; i++) {
        VF_STUB(visit_mock, .after = 1, .times = 1, .returns = i);
        VF_ASSERT_EQ(visit(0, 0, 0, NULL), -1);
        VF_ASSERT_EQ(visit(0, 0, 0, NULL), i);
    }
}

VF_TEST(a_default_that_answers_between_expectations, .timeout = 120) {
    for (int i = 0; i < STEPS; i++) {
        VF_EXPECT(visit_mock, .when.a = VF_EQ(i), .returns = i);
        VF_STUB(visit_mock, .when.b = VF_EQ(i + 1), .times = 0);
        VF_ASSERT_EQ(visit(-1, 0, 0, NULL), -1);
        VF_ASSERT_EQ(visit(i, 0, 0, NULL), i);
    }
}

VF_TEST(a_wider_stub_of_the_same_start_stays_behind_a_narrower) {
    VF_STUB(visit_mock, .when.c = VF_LT(9), .returns = 9);
    VF_STUB(visit_mock, .when.c = VF_LT(5), .returns = 5);
    VF_ASSERT_EQ(visit(0, 0, 7, NULL), 9);
}
