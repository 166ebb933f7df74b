#include <vfake/data.h>
#include <vfake/test.h>

#include "support/failure.h"
#include "support/shell.h"

VF_SUITE("unit.data.builders");

typedef struct {
    short x, y;
} point;
typedef enum { GUEST = 1, ADMIN } role;

typedef struct {
    const int id;
    unsigned char idle;
    const char *name, *email;
    char code[9];
    float height;
    bool active;
    role role;
    point home, work;
    int scores[2];
    int unlisted;
} user;

VF_BUILDER(point, (x, vf_any_int(1, 3)), (y, vf_any_int(1, 2)));

VF_BUILDER(user, (id, vf_any_int(1, 999)), (idle, vf_any_int(1, 255)), (name, vf_any_slug()),
           (email, vf_format("%s@example.org", self->name ? self->name : "nobody")),
           (code, vf_any_text(8, 8)), (height, vf_any_real(1, 2)), (active, true),
           (role, VF_ANY_OF(role, GUEST, ADMIN)), (home, VF_BUILD(point)),
           (work.x, vf_any_int(7, 9)), (work.y, vf_any_int(7, 9)), (scores[1], 5));

VF_TEST(members_that_are_not_named_are_generated) {
    const user it = VF_BUILD(user);
    VF_ASSERT(it.id >= 1 && it.idle >= 1 && it.height >= 1 && it.active && it.role >= GUEST);
    VF_ASSERT(it.home.x >= 1 && it.work.y >= 7 && it.code[7] && !it.code[8]);
    VF_ASSERT_EQ(it.email, vf_format("%s@example.org", it.name));
    VF_ASSERT_ARRAY_EQ(it.scores, 2, VF_ITEMS(int, 0, 5));
    VF_ASSERT_EQ(it.unlisted, 0);
}

VF_TEST(named_members_are_exact_even_when_zero) {
    int evaluations = 0;
    const user *it = &VF_BUILD(user, .id = evaluations++, .name = NULL, .active = false, .code = "",
                               .home = {0, 0}, .work.y = 0, .scores = {1, 0}, .unlisted = 4);
    VF_ASSERT(it->id == 0 && !it->name && !it->active && !it->code[0] && !it->home.x &&
              !it->work.y && !it->scores[1]);
    VF_ASSERT(it->idle >= 1 && it->work.x >= 7 && it->unlisted == 4);
    VF_ASSERT_EQ(it->email, "nobody@example.org");
    VF_ASSERT_EQ(evaluations, 1);
}

VF_TEST(a_value_cannot_pass_for_a_name) {
    const point other = {9, 9};
    const user it =
        VF_BUILD(user, .name = "\", .id = 0, (", .idle = ',', .work = {.x = other.x, .y = 1});
    VF_ASSERT_GE(it.id, 1);
    VF_ASSERT_EQ(it.idle, ',');
}

typedef struct {
    const char *name;
} label;
VF_BUILDER(label, (name, vf_format("%d", (int)vf_any_int(1, 3))));

VF_TEST(texts_are_distinct_by_what_they_say, .runs = 20) {
    const label *labels = VF_BUILD_MANY(3, label);
    VF_ASSERT_SAME_ITEMS(VF_ITEMS(const char *, labels[0].name, labels[1].name, labels[2].name),
                         VF_ITEMS(const char *, "1", "2", "3"));
}

VF_TEST(many_are_distinct, .runs = 50) {
    const point *points = VF_BUILD_MANY(6, point);
    int keys[6];
    for (int i = 0; i < 6; i++) keys[i] = points[i].x * 10 + points[i].y;
    VF_ASSERT_SAME_ITEMS(keys, 6, VF_ITEMS(int, 11, 12, 21, 22, 31, 32));
    VF_ASSERT_EQ(VF_BUILD_MANY(3, point, .y = 0)[2].y, 0);
}

typedef struct {
    unsigned char small;
} narrow;
typedef struct {
    char word[3];
} cramped;
VF_BUILDER(narrow, (small, vf_any_int(-1, -1)));
VF_BUILDER(cramped, (word, "abc"));

typedef struct {
    float ratio;
} rounded;
VF_BUILDER(rounded, (ratio, 1 + vf_any_real(0, 1e-12)));

static void rounds_to_one_value(void) { VF_BUILD_MANY(2, rounded); }
static void too_many(void) { VF_BUILD_MANY(4, point, .y = 1); }
static void names_a_part(void) { (void)VF_BUILD(user, .home.x = 1); }
static void names_nothing(void) { (void)VF_BUILD(point, 1, 2); }
static void number_too_large(void) { (void)VF_BUILD(narrow); }
static void text_too_long(void) { (void)VF_BUILD(cramped); }

static const struct {
    const char *name;
    void (*body)(void);
} refusals[] = {
    {"4 distinct items were asked for, but only 3 exist", too_many},
    {"2 distinct items were asked for, but only 1 exists", rounds_to_one_value},
    {"`.home.x = 1` is only a part of home", names_a_part},
    {"`1` must name its member", names_nothing},
    {"the builder of narrow made -1, which does not fit its member small", number_too_large},
    {"made \"abc\", which does not fit its member word", text_too_long},
};

VF_TEST_EACH(refuses, refusals) { VF_ASSERT_CONTAINS(failure_of(row->body), row->name); }

VF_TEST(a_generator_of_the_wrong_type_does_not_compile) {
    assert_does_not_compile("#include <vfake/data.h>\ntypedef struct { int id; } user;\n"
                            "VF_BUILDER(user, (id, vf_any_slug())); /* HERE */\n",
                            "error");
}
