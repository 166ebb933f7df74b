#include <string.h>

#include "camera.h"
#include "value/value.h"

VF_SUITE("unit.mock.matchers");

VF_MOCK_FUNCTION(void, take_numbers, (int8_t, i8), (uint8_t, u8), (int16_t, i16), (uint16_t, u16),
                 (int32_t, i32), (uint32_t, u32), (int64_t, i64), (uint64_t, u64), (bool, flag));

static uint64_t edgy_bits(uint64_t *state) {
    const uint64_t random = vf_hash_number(++*state);
    const uint64_t edges[] = {0,        1U << 7,  1U << 8,           1U << 15,
                              1U << 16, 1U << 31, UINT64_C(1) << 32, UINT64_C(1) << 63};
    const uint64_t near_edge = edges[random % 8] + random / 8 % 3 - 1;
    return random / 64 % 3 ? near_edge : -near_edge;
}

#define TYPE_OF(x) (&(vf_detail_type){VF_DETAIL_WHOLE_OF(x)})

static bool is_beyond_type(const vf_detail_type *type, vf_detail_relation relation,
                           vf_value value) {
    const bool is_less = relation == VF_DETAIL_IS_LESS;
    if (!is_less && relation != VF_DETAIL_IS_GREATER) return false;
    const bool is_negative = vf_value_is_negative(&value);
    if (is_less ? is_negative && value.as_signed == INT64_MIN
                : !is_negative && value.as_unsigned == UINT64_MAX)
        return true;
    value.kind = is_negative || (is_less && !value.as_unsigned) ? VF_DETAIL_KIND_SIGNED
                                                                : VF_DETAIL_KIND_UNSIGNED;
    value.as_unsigned += is_less ? UINT64_MAX : 1;
    return !vf_value_write(&value, type, &(uint64_t){0});
}

/* A matcher that the parameter can't meet is left out here, and refused in misuse.c and never.c. */
#define ASSERT_AGREES(field, relation, matcher, value)                                       \
    do {                                                                                     \
        const __typeof__(*take_numbers_mock.calls) *call = take_numbers_mock.calls;          \
        const vf_value a = vf_value_read(TYPE_OF(call->field), &call->field),                \
                       b = vf_value_read(TYPE_OF(value), &value);                            \
        if (!vf_value_write(&b, TYPE_OF(call->field), &(uint64_t){0})) break;                \
        if (is_beyond_type(TYPE_OF(call->field), relation, b)) break;                        \
        VF_ASSERT_EQ(VF_CALL_COUNT(take_numbers_mock, .field = matcher),                     \
                     vf_relation_holds(relation, vf_value_compare(&a, &b)), "%llx and %llx", \
                     (unsigned long long)a.as_unsigned, (unsigned long long)b.as_unsigned);  \
    } while (0)

#define ASSERT_ALL_AGREE(relation, matcher, value) \
    ASSERT_AGREES(i8, relation, matcher, value);   \
    ASSERT_AGREES(u8, relation, matcher, value);   \
    ASSERT_AGREES(i16, relation, matcher, value);  \
    ASSERT_AGREES(u16, relation, matcher, value);  \
    ASSERT_AGREES(i32, relation, matcher, value);  \
    ASSERT_AGREES(u32, relation, matcher, value);  \
    ASSERT_AGREES(i64, relation, matcher, value);  \
    ASSERT_AGREES(u64, relation, matcher, value);  \
    ASSERT_AGREES(flag, relation, matcher, value)

#define SIX_MATCHERS(value) \
    { VF_EQ(value), VF_NE(value), VF_LT(value), VF_LE(value), VF_GT(value), VF_GE(value) }

VF_TEST(integers_match_as_assertions_compare_them) {
    const vf_detail_relation relations[] = {VF_DETAIL_IS_EQUAL,   VF_DETAIL_IS_UNEQUAL,
                                            VF_DETAIL_IS_LESS,    VF_DETAIL_IS_AT_MOST,
                                            VF_DETAIL_IS_GREATER, VF_DETAIL_IS_AT_LEAST};
    uint64_t state = vf_test_seed();
    for (int round = 0; round < 5000; round++) {
        const uint64_t x = edgy_bits(&state), positive = edgy_bits(&state);
        const int64_t any = (int64_t)positive;
        VF_FORGET_CALLS(take_numbers_mock);
        take_numbers((int8_t)x, (uint8_t)x, (int16_t)x, (uint16_t)x, (int32_t)x, (uint32_t)x,
                     (int64_t)x, x, x & 1);
        const vf_matcher of_signed[] = SIX_MATCHERS(any), of_unsigned[] = SIX_MATCHERS(positive);
        for (size_t i = 0; i < 6; i++) {
            ASSERT_ALL_AGREE(relations[i], of_signed[i], any);
            ASSERT_ALL_AGREE(relations[i], of_unsigned[i], positive);
        }
    }
}

VF_TEST(a_value_of_any_type_fits_if_the_parameter_can_hold_it) {
    MOCK_CAMERA;
    VF_STUB(mock->zoom, .when = {.level = VF_EQ(INT64_C(-1)), .ticks = VF_ANYTHING}, .returns = 2);
    VF_ASSERT_EQ(camera_zoom(cam, -1, UINT64_MAX), 2);
    VF_ASSERT_CALLED(mock->zoom, 1, .level = VF_EQ(-1.0), .ticks = VF_EQ(UINT64_MAX));
    VF_ASSERT_CALLED(mock->zoom, 1, .level = VF_LT(0U), .ticks = VF_GT((char)1));
}

VF_TEST(near_rounds_no_integer) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    camera_zoom(cam, 0, UINT64_MAX - 2);
    VF_ASSERT_CALLED(mock->zoom, 0, .ticks = VF_NEAR(UINT64_MAX, 1));
    VF_ASSERT_CALLED(mock->zoom, 1, .ticks = VF_NEAR(UINT64_MAX, 2));
}

VF_TEST(matchers_combine) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    for (int level = 0; level < 10; level++) camera_zoom(cam, level, 0);
    VF_ASSERT_CALLED(mock->zoom, 3, .level = VF_ALL_OF(VF_GT(2), VF_LE(5), VF_ANYTHING));
    VF_ASSERT_CALLED(mock->zoom, 3, .level = VF_EITHER(VF_EQ(0), VF_GE(8)));
    VF_ASSERT_CALLED(mock->zoom, 7, .level = VF_NOT(VF_EITHER(VF_EQ(0), VF_GE(8))));
}

static vf_matcher on_the_card(void) {
    return VF_ALL_OF(VF_STARTS_WITH("/card"), VF_NOT(VF_CONTAINS("..")));
}

VF_TEST(a_combination_outlives_the_function_that_made_it) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    VF_STUB(mock->load, .when.path = on_the_card(), .returns = 1);
    VF_ASSERT_EQ(camera_load(cam, "/card/a"), 1);
    VF_ASSERT_EQ(camera_load(cam, "/card/../a"), 0);
    VF_ASSERT_EQ(camera_load(cam, "/car"), 0);
    VF_ASSERT_EQ(camera_load(cam, "a/card"), 0);
    VF_ASSERT_EQ(camera_load(cam, NULL), 0);
}

VF_TEST(a_char_array_is_not_read_past_its_size) {
    static const struct { char tag[2], rest[2]; } chunk = {{'a', 'b'}, "c"};
    MOCK_CAMERA;
    VF_LENIENT(mock);
    camera_save(cam, "ab");
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_ALL_OF(VF_EQ(chunk.tag), VF_CONTAINS(chunk.tag)));
}

VF_TEST(compound_literals_are_arguments_like_any_other) {
    MOCK_CAMERA;
    char bytes[3] = "";
    VF_STUB(mock->send, .when.data = VF_BYTES_EQ((const uint8_t[]){1, 2}, 2), .times = 1,
            .when.self = VF_SAME((camera){7, &mock->impl}),
            .when.size = VF_EQ((size_t[]){1, 2}[1]));
    VF_STUB(mock->read, VF_FILLS(buffer, room, (char[]){'a', 'b'}, 2));
    camera_send(cam, "\1\2", 2);
    camera_read(cam, bytes, 2);
    VF_ASSERT_EQ(bytes, "ab");
}

VF_TEST(reals) {
    MOCK_CAMERA;
    VF_LENIENT(mock->expose);
    camera_expose(cam, 0.1f);
    VF_ASSERT_CALLED(mock->expose, 1, .seconds = VF_EQ(0.1f));
    VF_ASSERT_CALLED(mock->expose, 1, .seconds = VF_NEAR(0.1, 1e-6));
    VF_ASSERT_CALLED(mock->expose, 0, .seconds = VF_NEAR(0.2, 0.05));
    VF_ASSERT_CALLED(mock->expose, 1, .seconds = VF_GT(0));
    VF_ASSERT_CALLED(mock->expose, 1, .seconds = VF_LT(0.25L));
}

VF_TEST(text_and_null) {
    MOCK_CAMERA;
    VF_LENIENT(mock);
    camera_save(cam, "photos/a.cam");
    camera_save(cam, NULL);
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_CONTAINS("a.cam"));
    VF_ASSERT_CALLED(mock->save, 0, .path = VF_CONTAINS("b.cam"));
    VF_ASSERT_CALLED(mock->save, 0, .path = VF_EQ("photos"));
    VF_ASSERT_CALLED(mock->save, 2, .path = VF_NE("photos"));
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_GT("photos"));
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_NULL);
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_NOT_NULL);
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_EQ((const char *)NULL));
}

static vf_matcher deeper_than(int level) { return VF_GT(level); }

VF_TEST(a_stub_keeps_its_matchers_text_and_bytes) {
    MOCK_CAMERA;
    char text[] = "a.cam";
    VF_LENIENT(mock);
    VF_STUB(mock->load, .when.path = VF_EQ(text), .returns = 1);
    VF_STUB(mock->save, .when.path = VF_CONTAINS(text), .returns = 2);
    VF_STUB(mock->read, .when.buffer = VF_BYTES_EQ(text, 2), .returns = 3);
    VF_STUB(mock->zoom, .when.level = deeper_than(3), .returns = 4);
    strcpy(text, "other");
    VF_ASSERT_EQ(camera_load(cam, "a.cam"), 1);
    VF_ASSERT_EQ(camera_load(cam, text), 0);
    VF_ASSERT_EQ(camera_save(cam, "/a.cam"), 2);
    VF_ASSERT_EQ(camera_read(cam, (char[]){"a.b"}, 3), 3);
    VF_ASSERT_EQ(camera_read(cam, (char[]){'b'}, 1), 0);
    VF_ASSERT_EQ(camera_zoom(cam, 4, 0), 4);
}

VF_TEST(bytes) {
    MOCK_CAMERA;
    camera_send(cam, "ab\0cd", 5);
    camera_send(cam, "abc", 2);
    VF_ASSERT_CALLED(mock->send, 1, .data = VF_BYTES_EQ("ab\0cd", 5));
    VF_ASSERT_CALLED(mock->send, 1, .data = VF_BYTES_EQ("ab", 2), .size = VF_EQ(2));
    VF_ASSERT_CALLED(mock->send, 1, .data = VF_EQ("ab"));
    VF_ASSERT_CALLED(mock->send, 1, .data = VF_CONTAINS("c"));
}

VF_TEST(resources) {
    MOCK_CAMERA;
    const camera second = camera_create_custom(8, &mock->impl),
                 stranger = camera_create_custom(8, &camera_mock_new()->impl);
    camera_follow(cam, second);
    VF_ASSERT_CALLED(mock->follow, 1, .self = VF_SAME(cam), .leader = VF_SAME(second));
    VF_ASSERT_CALLED(mock->follow, 0, .self = VF_SAME(second));
    VF_ASSERT_CALLED(mock->follow, 0, .leader = VF_SAME(stranger));
}

static bool is_higher(const void *argument, void *context) {
    const vec3 *point = argument;
    return point->y > (context ? *(const float *)context : 0);
}

VF_TEST(predicates_get_the_value_or_what_it_points_at) {
    MOCK_CAMERA;
    float five = 5;
    VF_STUB(mock->move_to, .when.to = VF_WHERE(is_higher, &five), .times = 1);
    VF_STUB(mock->move_to);
    camera_move_to(cam, (vec3){0, 1, 0});
    camera_move_to(cam, (vec3){0, 6, 0});
    camera_aim(cam, &(vec3){0, 6, 0}, &(int){30});
    camera_aim(cam, NULL, NULL);
    VF_ASSERT_CALLED(mock->move_to, 2, .to = VF_WHERE(is_higher));
    VF_ASSERT_CALLED(mock->move_to, 1, .to = VF_WHERE(is_higher, &five));
    VF_ASSERT_CALLED(mock->aim, 1, .at = VF_ALL_OF(VF_NOT_NULL, VF_WHERE(is_higher, &five)));
    VF_ASSERT_CALLED(mock->aim, 1, .speed = VF_POINTS_TO(VF_EQ(30)));
    VF_ASSERT_CALLED(mock->aim, 0, .speed = VF_POINTS_TO(VF_NE(30)));
}

VF_TEST(marked_pointers_are_copied_and_keep_their_address) {
    MOCK_CAMERA;
    char text[] = "first";
    vec3 at = {1, 2, 3};
    VF_LENIENT(mock);
    camera_save(cam, text);
    camera_send(cam, text, 3);
    camera_aim(cam, &at, NULL);
    memset(text, 'x', 5);
    at.z = 0;
    VF_ASSERT_EQ(VF_CALL(mock->save, 0).path, "first");
    VF_ASSERT_BYTES(VF_CALL(mock->send, 0).data, VF_CALL(mock->send, 0).size, "fir", 3);
    VF_ASSERT_EQ(VF_LAST_CALL(mock->aim).at->z, 3);
    VF_ASSERT_EQ(VF_LAST_CALL(mock->aim).speed, NULL);
    VF_ASSERT_CALLED(mock->aim, 1, .at = VF_EQ(&at));
    VF_ASSERT_CALLED(mock->send, 1, .data = VF_EQ((void *)text));
}

VF_TEST(an_unmarked_pointer_is_never_read) {
    MOCK_CAMERA;
    void *wild = vf_handle_to_pointer(16);
    VF_STUB(mock->load, .when.path = VF_NOT_NULL, .returns = 1);
    VF_ASSERT_EQ(camera_load(cam, wild), 1);
    VF_ASSERT_CALLED(mock->load, 1, .path = VF_EQ(wild));
}
