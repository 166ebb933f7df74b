/* The costs that the docs promise, counted rather than timed. */
#include <string.h>

#include "camera.h"
#include "support/watch.h"

VF_SUITE("unit.mock.costs");

enum { STUBS = 100, FEW = 8 };

VF_MOCK_FUNCTION(int, find, (int, probe), (short, number), (const void *, address), (camera, owner),
                 (const char *, name, VF_STRING));
VF_MOCK_PRINTF(int, print, (int, probe));

static int stubs_met;

static bool counts(const void *argument, void *context) {
    stubs_met++;
    return argument != context;
}

static const camera_impl provider;
static const char places[STUBS];

static camera owner(int i) { return (camera){(vf_handle)i, &provider}; }

static bool variant_is(const char *name) { return strcmp(vf_variant(), name) == 0; }

static int find_item(int i) { return find(0, (short)-i, &places[i], owner(i), vf_format("%d", i)); }

VF_TEST(a_call_meets_only_stubs_for_its_exact_values, .variants = "number,address,owner,name") {
    for (int i = 0; i < STUBS; i++)
        VF_STUB(find_mock, .when.probe = VF_WHERE(counts), .returns = i,
                .when.number = variant_is("number") ? VF_EQ(-i) : VF_LE(0),
                .when.address =
                    variant_is("address") ? VF_EQ((const void *)&places[i]) : VF_NOT_NULL,
                .when.owner = variant_is("owner") ? VF_SAME(owner(i)) : VF_ANYTHING,
                .when.name = variant_is("name") ? VF_EQ(vf_format("%d", i)) : VF_NE("other"));
    for (int i = 0; i < STUBS; i++) {
        stubs_met = 0;
        VF_ASSERT_EQ(find_item(i), i);
        VF_ASSERT_LT(stubs_met, FEW);
    }
    VF_LENIENT(find_mock);
    VF_ASSERT_EQ(find(0, 1, NULL, owner(STUBS), NULL), 0);
}

VF_TEST(formatted_text_is_such_a_value) {
    for (int i = 0; i < STUBS; i++)
        VF_STUB(print_mock, .when.probe = VF_WHERE(counts), .when.text = VF_EQ(vf_format("%d", i)),
                .returns = i);
    stubs_met = 0;
    VF_ASSERT_EQ(print(0, "%d", FEW), FEW);
    VF_ASSERT_LT(stubs_met, FEW);
}

VF_TEST(other_matchers_still_match_among_many_stubs) {
    for (int i = 0; i < FEW; i++) VF_STUB(find_mock, .returns = 0);
    VF_STUB(find_mock, .when.name = VF_EQ((const char *)NULL), .returns = 1);
    VF_STUB(find_mock, .when.name = VF_EQ((const void *)places), .returns = 2);
    VF_STUB(find_mock, .when.name = VF_CONTAINS("7"), .returns = 3);
    VF_STUB(find_mock, .when.name = VF_EQ("1"), .fault = true, .returns = 4);
    VF_ASSERT_EQ(find(0, 0, NULL, owner(0), NULL), 1);
    VF_ASSERT_EQ(find(0, 0, NULL, owner(0), places), 2);
    VF_ASSERT_EQ(find_item(17), 3);
    VF_ASSERT_EQ(find_item(1), 0);
}

VF_TEST(a_null_string_goes_by_once_though_it_is_both_address_and_text) {
    for (int i = 0; i < FEW; i++) VF_STUB(find_mock, .when.name = VF_ANYTHING, .returns = 0);
    VF_STUB(find_mock, .when.name = VF_EQ("a"), .returns = 1);
    VF_STUB(find_mock, .when.name = VF_NULL, .after = 2, .returns = 2);
    for (int i = 0; i < 3; i++) VF_ASSERT_EQ(find(0, 0, NULL, owner(0), NULL), i < 2 ? 0 : 2);
}

static void forget_many_unmet_expectations(void) {
    static camera_mock *mocks[50 * STUBS];
    VF_STUB(print_mock, .returns = 0);
    print(0, "once");
    for (int i = 0; i < 50 * STUBS; i++) VF_EXPECT((mocks[i] = camera_mock_new())->save);
    for (int i = 0; i < 50 * STUBS; i++) VF_FORGET_STUBS(mocks[i]);
}

/* Each list of the latest calls takes a search of every mock. */
VF_TEST(only_the_first_failures_list_the_latest_calls) {
    const char *report = outcome_of(forget_many_unmet_expectations)->report;
    int lists = 0;
    for (const char *at = report; (at = strstr(at, "the last calls were")); at++) lists++;
    VF_ASSERT_GT(lists, 0);
    VF_ASSERT_LE(lists, 20);
}
