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

VF_TEST(a_wanted_call_that_a_sweep_fails_is_no_other_call, .sweep = true,
        .variants = "expect,times") {
    VF_STUB(step_mock, .fault = true, .returns = -1);
    if (*vf_variant() == 'e')
        VF_EXPECT(step_mock, .when.n = VF_EQ(1), .returns = 0);
    else
        VF_STUB(step_mock, .when.n = VF_EQ(1), .times = 1, .returns = 0);
    const int result = step(1);
    VF_ASSERT_EQ(result, vf_faulted() ? -1 : 0);
    VF_ASSERT_NO_OTHER_CALLS();
}

static void allows_no_other_step(void) { VF_ASSERT_NO_OTHER_CALLS(step_mock); }

VF_TEST(an_unwanted_call_that_a_sweep_fails_is_an_other_call, .sweep = true) {
    VF_STUB(step_mock, .returns = 0);
    VF_STUB(step_mock, .fault = true, .returns = -1);
    step(1);
    VF_ASSERT_CONTAINS(failure_of(allows_no_other_step), "step(n = 1)");
}

#define VAULT_METHODS (int, size), (bool, save)
VF_RESOURCE(vault, VAULT_METHODS);
VF_MOCK(vault, VAULT_METHODS);

VF_TEST(false_faults_the_methods_that_return_bool, .sweep = true) {
    vault_mock *mock = vault_mock_new();
    const vault it = vault_create_custom(1, &mock->impl);
    VF_STUB(mock->size, .returns = 1);
    VF_STUB(mock->save, .returns = true);
    VF_FAULT_ALL(mock, false);
    VF_ASSERT_EQ(vault_size(it), 1);
    const bool is_saved = vault_save(it);
    VF_ASSERT_EQ(is_saved, !vf_faulted());
}

FAILS(a_zero_may_stand_for_false, "cast it to bool or to int", VF_FAULT_ALL(vault_mock_new(), 0))
PASSES(a_cast_zero_is_an_int, VF_FAULT_ALL(vault_mock_new(), (int)0))

static void fails_with_another_status(void) {
    vf_error(VF_ERR_NOT_FOUND, "an older sentence");
    VF_ASSERT_OK((vf_status)VF_ERR_IN_USE);
}

VF_TEST(a_stubbed_status_is_not_explained_by_an_older_error) {
    VF_ASSERT_CONTAINS(failure_of(fails_with_another_status), "VF_ERR_IN_USE\n");
}
