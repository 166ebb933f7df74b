/* Which calls a stub with .fault, or VF_FAULT_ALL, answers in a sweep. */
#include <errno.h>

#include "support/failure.h"
#include "verdict.h"

VF_SUITE("unit.mock.fault_points");

#define SHOP_METHODS (char *, label), (void *, shelf), (int, stock), (long long, sales)
VF_RESOURCE(shop, SHOP_METHODS);
VF_MOCK(shop, SHOP_METHODS);

VF_MOCK_STATIC(int, step, (int, n));
VF_MOCK_STATIC(void, widen, (int64_t, n));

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

// clang-format off
FAILS(only_a_mock_has_fault_points, "this is no live mock", static shop_mock none; VF_FAULT_ALL(&none, -EIO))
// clang-format on
