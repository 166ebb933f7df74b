/* What a test forgets or frees, the mocks give back. */
#include <string.h>

#include "camera.h"
#include "support/failure.h"
#include "support/growth.h"
#include "verdict.h"

VF_SUITE("unit.mock.memory");

typedef struct {
    const char *text;
    int level;
} remark;
VF_STRUCT(remark, text, level);

#define DIARY_METHODS (int, add, (remark, first), (remark, second))
VF_RESOURCE(diary, DIARY_METHODS);
VF_MOCK(diary, DIARY_METHODS);

VF_MOCK_STATIC(int, probe, (int, number));
VF_MOCK_PRINTF(void, shout, (int, level));

static bool forgets_calls(const void *argument, void *context) {
    VF_FORGET_CALLS(probe_mock);
    return argument != context;
}

/* A matcher that is made outside a stub or a check lasts until the test ends. */
static vf_matcher at_level_one, is_second;

static void use_a_mock(void) {
    diary_mock *mock = diary_mock_new();
    const diary it = diary_create_custom(1, &mock->impl);
    VF_STUB(mock->add, .returns = 0);
    VF_STUB(mock->add, .when.first = at_level_one, .returns = 1);
    VF_STUB(mock->add, .fault = true, .returns = -1);
    for (int i = 0; i < 30; i++) diary_add(it, (remark){"a", i}, (remark){"b", i});
    VF_ASSERT_EQ(VF_CALL_COUNT(mock->add, .first = at_level_one), 1);
    VF_ASSERT_CALLED(mock->add, 1, .second = is_second);
    VF_ASSERT_CALLED_WITHIN(mock->add, 1, 10, .second = is_second);
    VF_ASSERT_IN_ORDER(VF_CALLS(mock->add, .first = at_level_one));
    VF_ASSERT_OK(diary_dispose(it));
    diary_mock_free(mock);
}

static void use_a_function(void) {
    VF_STUB(probe_mock, .when.number = VF_WHERE(forgets_calls), .returns = 1);
    probe(1);
    shout(0, "%2000d", 1);
    VF_FORGET_STUBS(probe_mock);
    VF_FORGET_CALLS(shout_mock);
}

static void use_matchers_with_parts(void) {
    diary_mock *mock = diary_mock_new();
    VF_EXPECT(mock->add, .when.first = VF_FIELD(remark, level, VF_ALL_OF(VF_NEAR(1, 1), VF_GE(0))));
    diary_add(diary_create_custom(1, &mock->impl), (remark){"a", 1}, (remark){"b", 2});
    VF_ASSERT_CALLED(mock->add, 1, .second = VF_EQ_AS(remark, {"b", 2}));
    VF_ASSERT_CALLED_WITHIN(mock->add, 1, 10, .second = VF_EQ_AS(remark, {"b", 2}));
    VF_ASSERT_EQ(VF_CALL_COUNT(mock->add, .first = VF_EQ_AS(remark, {"b", 2})), 0);
    VF_ASSERT_IN_ORDER(VF_CALLS(mock->add, .first = VF_EQ_AS(remark, {"a", 1})));
    diary_mock_free(mock);
}

VF_TEST(a_statement_frees_the_matchers_that_it_makes) {
    assert_leaves_no_memory(use_matchers_with_parts, 2000);
}

static vf_matcher near_last_count(void) {
    const vf_matcher near_one = VF_NEAR(1, 0);
    return VF_EITHER(VF_NEAR(VF_CALL_COUNT(probe_mock, .number = near_one) + 5, 0), near_one);
}

// clang-format off
PASSES(an_inner_statement_leaves_the_outer_ones_matchers,
       VF_EXPECT(probe_mock, .when.number = near_last_count(), .times = 2); probe(1); probe(5))
FAILS(a_matcher_that_its_statement_has_freed, "was made inside an earlier stub or check",
      vf_matcher kept; VF_STUB(probe_mock, .when.number = (kept = VF_NEAR(1, 1)));
      VF_STUB(probe_mock, .when.number = kept))
// clang-format on

static void use_a_long_history(void) {
    for (int i = 0; i < 3000; i++) shout(0, "%100d", i);
    VF_FORGET_CALLS(shout_mock);
}

VF_TEST(a_freed_mock_leaves_nothing) {
    at_level_one = VF_FIELD(remark, level, VF_EQ(1));
    is_second = VF_EQ_AS(remark, {"b", 2});
    assert_leaves_no_memory(use_a_mock, 1000);
}

VF_TEST(forgotten_calls_and_stubs_leave_nothing) {
    assert_leaves_no_memory(use_a_function, 5000);
    assert_leaves_no_memory(use_a_long_history, 8);
}

VF_TEST(a_history_takes_little_more_than_its_calls_and_a_large_one_goes_back) {
    const size_t before = bytes_in_use();
    VF_LENIENT(probe_mock);
    for (int i = 0; i < 100; i++) {
        MOCK_CAMERA;
        VF_STUB(mock->save, .returns = 0);
        camera_save(cam, "a");
    }
    VF_ASSERT_LT(bytes_in_use(), before + (size_t)600 * 1024);
    MOCK_CAMERA;
    const size_t size = (size_t)40 << 20;
    const char *data = vf_alloc(size);
    const size_t with_data = bytes_in_use();
    camera_send(cam, data, size);
    VF_FORGET_CALLS(mock);
    VF_ASSERT_LT(bytes_in_use(), with_data + size / 4);
}

VF_TEST(freeing_a_mock_gives_its_history_back) {
    vf_limit_history(100000);
    for (int i = 0; i < 100; i++) {
        MOCK_CAMERA;
        for (int call = 0; call < 100; call++) camera_move_to(cam, (vec3){0});
        VF_ASSERT_CALLED(mock->move_to, 100);
        camera_mock_free(mock);
    }
}
