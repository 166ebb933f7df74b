/* Matching and printing structs, enums and resources. */
#include <vfake/factory.h>

#include <string.h>

#include "camera.h"
#include "support/failure.h"
#include "verdict.h"

VF_SUITE("unit.mock.structs");

typedef enum { LOOSE, TIGHT } fit;
VF_ENUM(fit, LOOSE, TIGHT);
VF_STRUCT(vec3, x, y, z);

struct item {
    signed char grade;
    int id;
    const char *name;
    vec3 at;
    fit fit;
    char code[4];
};
VF_STRUCT(struct item, grade, id, name, (vec3, at), (fit, fit), code);

typedef struct {
    const char *name;
    uint8_t mac[2];
    const vec3 *at;
} plain;

VF_MOCK_STATIC(int, add, (struct item, item));
VF_MOCK_STATIC(int, add_all, (const struct item *, items, VF_COUNTED(count)), (int, count));
VF_MOCK_STATIC(int, peek, (const struct item *, item));
VF_MOCK_STATIC(int, show, (plain, value));
VF_MOCK_STATIC(fit, tighten, (fit, how), (const fit *, before, VF_POINTEE));
VF_MOCK_STATIC(void, send, (const vec3 *, points, VF_BYTES(size)), (size_t, size));

static struct item bolt(char *name) {
    struct item item;
    memset(&item, 0x5A, sizeof item);
    item.grade = 'a';
    item.id = 1;
    item.name = strcpy(name, "bolt");
    item.at = (vec3){3, 0, 4};
    item.fit = TIGHT;
    strcpy(item.code, "m6");
    return item;
}

#define BOLT \
    { 'a', 1, "bolt", {3, 0, 4}, TIGHT, "m6" }

VF_TEST(a_struct_matches_by_value_and_by_pointer) {
    char name[8], wanted[] = "bolt";
    struct item item = bolt(name);
    const vf_matcher matcher = VF_EQ_AS(struct item, {'a', 1, wanted, {3, 0, 4}, TIGHT, "m6"});
    VF_LENIENT(add_mock);
    VF_LENIENT(peek_mock);
    VF_STUB(add_mock, .when.item = matcher, .returns = 1);
    VF_STUB(peek_mock, .when.item = matcher, .returns = 1);
    wanted[0] = 'j';
    VF_ASSERT(add(item) && peek(&item) && !peek(NULL));
    item.at.z = 5;
    VF_ASSERT(!add(item) && !peek(&item));
}

VF_TEST(fields_match_by_value_and_by_pointer) {
    char name[8];
    struct item item = bolt(name);
    const vf_matcher matcher =
        VF_ALL_OF(VF_FIELD(struct item, id, VF_GT(0)), VF_FIELD(struct item, name, VF_EQ("bolt")),
                  VF_FIELD(struct item, at, VF_EQ_AS(vec3, {3, 0, 4})),
                  VF_FIELD(struct item, at.z, VF_NEAR(4, 0.1)),
                  VF_FIELD(struct item, code, VF_STARTS_WITH("m")));
    VF_LENIENT(add_mock);
    VF_LENIENT(peek_mock);
    VF_STUB(add_mock, .when.item = matcher, .returns = 1);
    VF_STUB(peek_mock, .when.item = matcher, .returns = 1);
    VF_ASSERT(add(item) && peek(&item) && !peek(NULL));
    name[0] = 'j';
    VF_ASSERT(!add(item) && !peek(&item));
    VF_ASSERT_CALLED(add_mock, 1, .item = matcher);
}

VF_TEST(a_field_needs_no_description) {
    VF_LENIENT(show_mock);
    VF_STUB(show_mock, .returns = 1,
            .when.value = VF_ALL_OF(VF_FIELD(plain, name, VF_EQ("a")),
                                    VF_FIELD(plain, mac, VF_BYTES_EQ("\1\2", 2)),
                                    VF_FIELD(plain, at, VF_FIELD(vec3, y, VF_EQ(2)))));
    VF_ASSERT_EQ(show((plain){"a", {1, 2}, &(vec3){1, 2, 3}}), 1);
    VF_ASSERT_EQ(show((plain){"a", {1, 3}, &(vec3){1, 2, 3}}), 0);
    VF_ASSERT_EQ(show((plain){"a", {1, 2}, NULL}), 0);
}

VF_TEST(a_described_structs_text_outlives_the_call) {
    char name[8];
    const struct item items[] = {bolt(name), bolt(name)};
    VF_LENIENT(add_mock);
    VF_LENIENT(add_all_mock);
    add(items[0]);
    add_all(items, 2);
    strcpy(name, "gone");
    VF_ASSERT_EQ(VF_CALL(add_mock, 0).item.name, "bolt");
    VF_ASSERT_CALLED(add_mock, 1, .item = VF_FIELD(struct item, name, VF_EQ((void *)name)));
    VF_ASSERT_CALLED(add_all_mock, 1, .items = VF_EQ_AS(struct item, BOLT, BOLT));
    VF_ASSERT_CALLED(add_all_mock, 0, .items = VF_EQ_AS(struct item, BOLT));
}

static void add_a_nut(void) {
    VF_LENIENT(add_mock);
    add((struct item){'a', 1, "nut", {3, 0, 4}, TIGHT, "m6"});
}

// clang-format off
FAILS(a_struct_prints_by_member, "add(item = {.grade = 97, .id = 1, .name = \"nut\", .at = {.x = 3, .y = 0, .z = 4}, .fit = TIGHT, .code = \"m6\"})",
      add_a_nut(); VF_ASSERT_CALLED(add_mock, 0))
FAILS(a_mismatch_names_the_member, "; they differ in name\n", add_a_nut(); VF_ASSERT_CALLED(add_mock, 1, .item = VF_EQ_AS(struct item, BOLT)))
FAILS(a_combination_names_the_field, "item.fit is TIGHT, wanted LOOSE\n", add_a_nut();
      VF_ASSERT_CALLED(add_mock, 1, .item = VF_ALL_OF(VF_FIELD(struct item, id, VF_EQ(1)), VF_FIELD(struct item, fit, VF_EQ(LOOSE)))))
FAILS(an_enum_prints_by_name, "tighten(how = LOOSE, before = &TIGHT) -> TIGHT: how is LOOSE, wanted TIGHT",
      VF_STUB(tighten_mock, .returns = TIGHT); tighten(LOOSE, &(fit){TIGHT}); VF_ASSERT_CALLED(tighten_mock, 1, .how = VF_EQ(TIGHT)))
FAILS(a_result_prints_by_member, "-> {.x = 1, .y = 2, .z = 3}",
      MOCK_CAMERA; VF_STUB(mock->position, .returns = {1, 2, 3}); camera_position(cam); VF_ASSERT_CALLED(mock->position, 0))
FAILS(a_mocks_resource_prints_by_type, "leader = camera #7 of 0x", MOCK_CAMERA; camera_follow(cam, cam); VF_ASSERT_CALLED(mock->follow, 0))

FAILS(another_struct, "of another type", VF_STUB(add_mock, .when.item = VF_EQ_AS(vec3, {0})))
FAILS(another_struct_behind_a_pointer, "of another type", VF_STUB(peek_mock, .when.item = VF_FIELD(vec3, x, VF_EQ(0))))
FAILS(another_struct_of_the_same_size, "of another type",
      struct ints { int a, b, c; }; VF_STUB(add_mock, .when.item = VF_FIELD(struct item, at, VF_FIELD(struct ints, a, VF_EQ(0)))))
FAILS(a_field_of_a_number, "of another type", VF_STUB(add_all_mock, .when.count = VF_FIELD(vec3, x, VF_EQ(0))))
FAILS(two_values_for_one, "another number of items", VF_STUB(add_mock, .when.item = VF_EQ_AS(struct item, BOLT, BOLT)))
FAILS(an_unmarked_pointer_afterwards, "mark it VF_POINTEE", VF_ASSERT_CALLED(peek_mock, 0, .item = VF_EQ_AS(struct item, BOLT)))
FAILS(undescribed_text_afterwards, "describe its struct with VF_STRUCT", VF_ASSERT_CALLED(show_mock, 0, .value = VF_FIELD(plain, name, VF_EQ("a"))))
FAILS(bytes_that_end_inside_a_struct, "mark it VF_COUNTED", send((vec3[2]){{0}}, 2))
// clang-format on

static vf_factory *factory;
static const camera_impl no_methods;

static void follow_a_real_camera(void) {
    MOCK_CAMERA;
    camera real;
    VF_ASSERT_OK(VF_CREATE(VF_POOL(factory, camera, .impl = &no_methods), &real, .name = "front"));
    camera_follow(cam, real);
    VF_ASSERT_CALLED(mock->follow, 0);
}

VF_TEST(a_pools_resource_prints_by_name) {
    factory = vf_factory_new(NULL);
    const char *report = failure_of(follow_a_real_camera);
    vf_factory_free(factory);
    VF_ASSERT_CONTAINS(report, "leader = camera \"front\"");
}

VF_TEST(a_null_array_of_structs_has_no_text_to_keep) {
    VF_LENIENT(add_all_mock);
    add_all(NULL, 2);
    VF_ASSERT_CALLED(add_all_mock, 1, .items = VF_NULL);
}
