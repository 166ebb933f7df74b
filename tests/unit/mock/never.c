/* Checks that could never fail, because no value meets them or they can't judge the call. */
#include <math.h>

#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.never");

typedef struct {
    int address, length;
    char tag[4];
} message;
VF_STRUCT(message, address, length, tag);

typedef struct {
    double level;
} sample;
VF_STRUCT(sample, level);

VF_MOCK_STATIC(void, skip, (size_t, count), (int8_t, step), (float, gain), (bool, flag));
VF_MOCK_STATIC(void, greet, (const char *, name, VF_STRING), (int, times));
VF_MOCK_STATIC(void, transfer, (const message *, messages, VF_COUNTED(n)), (int, n));
VF_MOCK_STATIC(void, record, (sample, taken));

static bool is_empty(const void *name, void *unused) {
    (void)unused;
    return !*(const char *)name;
}

#define NEVER(name, member, ...) \
    FAILS(name, "no value of its type", VF_ASSERT_CALLED(member, 0, __VA_ARGS__))
#define TRANSFER_TWO transfer((message[]){{1, 1, ""}, {1, 4, ""}}, 2)

// clang-format off
NEVER(below_zero, skip_mock, .count = VF_LT(0))
NEVER(below_a_real_zero, skip_mock, .count = VF_LT(0.0))
NEVER(above_the_most, skip_mock, .step = VF_GT(127))
NEVER(above_true, skip_mock, .flag = VF_GT(1))
NEVER(above_infinity, skip_mock, .gain = VF_GT(INFINITY))
NEVER(near_no_integer, skip_mock, .step = VF_NEAR(0.5, 0.1))
NEVER(near_no_float, skip_mock, .gain = VF_NEAR(0.1, 0))
NEVER(not_any_count, skip_mock, .count = VF_NOT(VF_GE(0)))
NEVER(an_empty_range, skip_mock, .step = VF_ALL_OF(VF_GT(3), VF_LT(4)))
NEVER(two_numbers, skip_mock, .gain = VF_ALL_OF(VF_EQ(1), VF_EITHER(VF_EQ(2), VF_EQ(3))))
NEVER(two_texts, greet_mock, .name = VF_ALL_OF(VF_EQ("a"), VF_CONTAINS("b")))
NEVER(two_starts, greet_mock, .name = VF_ALL_OF(VF_STARTS_WITH("a"), VF_STARTS_WITH("b")))
NEVER(null_and_text, greet_mock, .name = VF_ALL_OF(VF_EQ("a"), VF_NULL))
NEVER(before_any_text, greet_mock, .name = VF_LT(""))
NEVER(one_field_twice, transfer_mock, .messages = VF_ALL_OF(VF_FIELD(message, length, VF_EQ(1)), VF_FIELD(message, length, VF_GT(1))))
NEVER(two_structs, record_mock, .taken = VF_ALL_OF(VF_EQ_AS(sample, {1}), VF_EQ_AS(sample, {2})))
#define FOREIGN(name, ...) FAILS(name, "one of this mock's own resources", MOCK_CAMERA; \
    const camera other = camera_create_custom(7, &camera_mock_new()->impl); (void)cam; \
    VF_ASSERT_CALLED(mock->zoom, 0, .self = __VA_ARGS__))
FOREIGN(another_mocks_self, VF_SAME(other))
FOREIGN(another_mocks_self_among_others, VF_EITHER(VF_SAME(other), VF_SAME(cam)))
FOREIGN(another_mocks_self_deep_inside, VF_ALL_OF(VF_ANYTHING, VF_NOT(VF_NOT(VF_SAME(other)))))
FAILS(text_that_overflows_its_field, "longer than the array", VF_STUB(transfer_mock, .when.messages = VF_FIELD(message, tag, VF_EQ("12345"))))
FAILS(a_struct_with_a_nan, "holds a NaN", VF_STUB(record_mock, .when.taken = VF_EQ_AS(sample, {NAN})))

FAILS(a_check_with_a_predicate, "never asked about NULL", greet(NULL, 1); VF_ASSERT_CALLED(greet_mock, 0, .name = VF_WHERE(is_empty)))
FAILS(a_count_with_a_predicate, "never asked about NULL", greet(NULL, 1); VF_CALL_COUNT(greet_mock, .name = VF_WHERE(is_empty)))
FAILS(a_prohibition_with_a_predicate, "never asked about NULL", VF_STUB(greet_mock); VF_STUB(greet_mock, .when.name = VF_WHERE(is_empty), .times = 0); greet(NULL, 1))
FAILS(an_exact_count, "never asked about NULL", greet("", 1); greet(NULL, 1); VF_ASSERT_CALLED(greet_mock, 1, .name = VF_WHERE(is_empty)))
FAILS(an_order, "never asked about NULL", greet("", 1); greet("a", 2); greet(NULL, 1);
      VF_ASSERT_IN_ORDER(VF_CALLS(greet_mock, .name = VF_WHERE(is_empty)), VF_CALLS(greet_mock, .times = VF_EQ(2))))
FAILS(a_negated_predicate, "never asked about NULL", VF_EXPECT(greet_mock, .when.name = VF_NOT(VF_WHERE(is_empty))); greet(NULL, 1))
FAILS(a_negated_field, "there are several", TRANSFER_TWO; VF_ASSERT_CALLED(transfer_mock, 1, .messages = VF_NOT(VF_FIELD(message, address, VF_EQ(1)))))
FAILS(a_check_with_a_field, "there are several", TRANSFER_TWO; VF_ASSERT_CALLED(transfer_mock, 0, .messages = VF_FIELD(message, address, VF_EQ(1))))
FAILS(a_long_history, "there are several", for (int i = 0; i < 50; i++) TRANSFER_TWO; VF_ASSERT_CALLED(transfer_mock, 0, .messages = VF_FIELD(message, address, VF_EQ(1))))
FAILS(a_prohibition_with_a_field, "there are several", VF_STUB(transfer_mock); VF_STUB(transfer_mock, .when.messages = VF_FIELD(message, address, VF_EQ(1)), .times = 0); TRANSFER_TWO)
// clang-format on

VF_TEST(one_value_is_enough) {
    skip(SIZE_MAX, 4, NAN, true);
    skip(0, -128, 0.5F, false);
    VF_ASSERT_CALLED(skip_mock, 1, .count = VF_GT(SIZE_MAX - 1), .flag = VF_NOT(VF_EQ(false)));
    VF_ASSERT_CALLED(skip_mock, 1, .step = VF_ALL_OF(VF_GT(3), VF_LT(4.5)));
    VF_ASSERT_CALLED(skip_mock, 1, .step = VF_NOT(VF_NEAR(0, 127)));
    VF_ASSERT_CALLED(skip_mock, 1, .gain = VF_NOT(VF_EITHER(VF_LT(1), VF_GE(1))));
    VF_ASSERT_CALLED(skip_mock, 1, .gain = VF_ALL_OF(VF_GT(0), VF_LT(1)));
    VF_ASSERT_CALLED(skip_mock, 0, .gain = VF_LT(0));
    greet("ab", 1);
    VF_ASSERT_CALLED(greet_mock, 1,
                     .name = VF_ALL_OF(VF_NOT_NULL, VF_EQ("ab"), VF_STARTS_WITH("a")));
}

VF_TEST(a_call_that_the_rest_rules_out_needs_no_judging) {
    greet(NULL, 1);
    transfer(&(message){2, 1, ""}, 1);
    VF_ASSERT_CALLED(greet_mock, 0, .name = VF_WHERE(is_empty), .times = VF_EQ(2));
    VF_ASSERT_CALLED(greet_mock, 0, .name = VF_ALL_OF(VF_WHERE(is_empty), VF_NOT_NULL));
    VF_ASSERT_CALLED(transfer_mock, 0, .messages = VF_FIELD(message, address, VF_EQ(1)));
}

/* ---- Members that hide in padding ---- */

#if !defined __clang__ && __GNUC__ >= 12
typedef struct {
    int id;
    bool done, failed;
} job;
VF_STRUCT(job, id, done);

FAILS(a_member_in_the_padding, "leaves out a member, in bytes 5 to 5",
      VF_ASSERT_EQ_AS(job, {1, 1, 1}, {1, 1, 0}))

typedef struct {
    bool done, failed;
    int id;
    char log[];
} logged_job;
VF_STRUCT(logged_job, id, done);

FAILS(a_member_in_the_padding_before_a_flexible_array, "leaves out a member, in bytes 1 to 1",
      VF_ASSERT_EQ_AS(logged_job, {1, 1, 1}, {1, 0, 1}))
#endif

typedef struct {
    int kind;
    union {
        short small;
        int large;
    } value;
} tagged;
VF_STRUCT(tagged, kind, value.small);

VF_TEST(padding_and_the_rest_of_a_union_hide_nothing) {
    VF_ASSERT_EQ_AS(tagged, {1, {2}}, {1, {2}});
}

/* ---- Enumerators ---- */

typedef enum { BUS_OK, BUS_ERROR, BUS_BUSY } bus_status;
typedef enum { LINK_DOWN, LINK_UP } link_state;

#define STORE_METHODS \
    (int, rows), (unsigned, pages), (vf_status, commit), (bus_status, poll), (link_state, link)
VF_RESOURCE(store, STORE_METHODS);
VF_MOCK(store, STORE_METHODS);

// clang-format off
FAILS(a_bare_enumerator, "cast it to the type", VF_FAULT_ALL(store_mock_new(), VF_ERR_NO_MEMORY))
FAILS(one_of_two_enums, "cast the value", const bus_status status = BUS_BUSY; VF_FAULT_ALL(store_mock_new(), status))
FAILS(a_vendors_status, "actual:   2\n    expected: 0", const bus_status status = BUS_BUSY; VF_ASSERT_OK(status))
FAILS(a_vendors_constant, "actual:   1\n    expected: 2", const int status = 1; VF_ASSERT_STATUS(status, BUS_BUSY))
// clang-format on

VF_TEST(an_enum_faults_only_its_own_methods, .sweep = true) {
    store_mock *mock = store_mock_new();
    const store it = store_create_custom(1, &mock->impl);
    VF_LENIENT(mock);
    VF_FAULT_ALL(mock, (vf_status)VF_ERR_NO_MEMORY);
    VF_ASSERT_EQ(store_pages(it), 0);
    VF_ASSERT_EQ(store_poll(it), BUS_OK);
    VF_ASSERT_EQ(store_rows(it), 0);
    const vf_status status = store_commit(it);
    VF_ASSERT_EQ(status, vf_faulted() ? VF_ERR_NO_MEMORY : VF_OK);
}

VF_TEST(an_integer_faults_no_status, .sweep = true) {
    store_mock *mock = store_mock_new();
    const store it = store_create_custom(1, &mock->impl);
    const int lost = -5;
    VF_LENIENT(mock);
    VF_FAULT_ALL(mock, lost);
    VF_FAULT_ALL(mock, 1U);
    VF_ASSERT_OK(store_commit(it));
    const int rows = store_rows(it);
    VF_ASSERT_EQ(rows, vf_faulted() ? lost : 0);
}

typedef struct extent {
    int width, height;
} extent_t;

typedef struct {
    int height, width;
} shape;

VF_MOCK_STATIC(int, resize, (extent_t, to));

// clang-format off
FAILS(a_field_of_another_struct_of_that_size, "another type",
      VF_ASSERT_CALLED(resize_mock, 0, .to = VF_FIELD(shape, width, VF_EQ(0))))
PASSES(a_field_of_the_structs_tag, VF_ASSERT_CALLED(resize_mock, 0, .to = VF_FIELD(struct extent, width, VF_EQ(0))))
FAILS(zero_times_forbids_though_it_has_an_answer, ".times = 0", VF_STUB(resize_mock, .returns = 1);
      VF_STUB(resize_mock, .times = 0, .returns = 0); resize((extent_t){0, 0}))
PASSES(a_count_that_comes_to_zero_answers_none, const int failures = 0; VF_STUB(resize_mock, .returns = 1);
       VF_STUB(resize_mock, .times = failures, .returns = 0); VF_ASSERT_EQ(resize((extent_t){0, 0}), 1))
PASSES(a_bound_is_rounded_to_a_float, skip(0, 0, 0.7F, false);
       VF_ASSERT_CALLED(skip_mock, 1, .gain = VF_GE(0.7)); VF_ASSERT_CALLED(skip_mock, 0, .gain = VF_LT(0.7)))
// clang-format on
