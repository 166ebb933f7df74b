/* VF_STRUCT, VF_ENUM and VF_ASSERT_EQ_AS. */
#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"
#include "support/shell.h"

VF_SUITE("unit.check.described");

typedef enum { LINK_DOWN = -1, LINK_UP = 1 } link_state;
VF_ENUM(link_state, LINK_DOWN, LINK_UP);

enum colour { RED, GREEN };
VF_ENUM(enum colour, RED, GREEN);

typedef struct {
    float x, y, z;
} vec3;
VF_STRUCT(vec3, z, x, y);

struct item {
    signed char grade;
    unsigned id;
    const char *name;
    char code[4];
    vec3 at, path[2];
    short grid[2][2];
    char words[2][4];
    link_state link;
    char *cursor;
    union {
        long number;
        char letter;
    } value;
};
VF_STRUCT(struct item, grade, id, name, code, (vec3, at), (vec3, path), grid, words,
          (link_state, link), (void *, cursor), value.number);

static char place[2];
static struct item got, wanted;

static void fill(struct item *item, int garbage) {
    memset(item, garbage, sizeof *item);
    item->grade = 'a';
    item->id = 255;
    item->name = vf_format("bolt");
    strcpy(item->code, "b");
    item->at = item->path[0] = item->path[1] = (vec3){3, 0, 4};
    memset(item->grid, 0, sizeof item->grid);
    strcpy(item->words[0], "to");
    memcpy(item->words[1], "four", 4);
    item->link = LINK_UP;
    item->cursor = place;
    item->value.number = 7;
}

VF_BEFORE_EACH {
    fill(&got, 0x11);
    fill(&wanted, 0x22);
    strncpy(wanted.code, "b", sizeof wanted.code);
    strncpy(wanted.words[0], "to", sizeof wanted.words[0]);
}

static void compares(void) { VF_ASSERT_EQ_AS(struct item, got, wanted); }

VF_TEST(padding_and_what_follows_the_actual_text_are_ignored) {
    compares();
    VF_ASSERT_EQ_AS(vec3, got.at, (vec3){3, 0, 4});
    VF_ASSERT_EQ_AS(vec3, (vec3){3, -0.0F, 4}, {3, 0, 4});
    VF_ASSERT_EQ_AS(enum colour, GREEN, GREEN);
}

#define ASSERT_NAMES(change, words)                      \
    do {                                                 \
        fill(&got, 0x11);                                \
        change;                                          \
        VF_ASSERT_CONTAINS(failure_of(compares), words); \
    } while (0)

VF_TEST(a_failure_names_the_member_that_differs) {
    ASSERT_NAMES(got.id = 16, "in id\n    actual:   16 (0x10)\n    expected: 255 (0xff)\n");
    ASSERT_NAMES(got.name = "belt", "in name\n    actual:   \"belt\"\n");
    ASSERT_NAMES(got.name = NULL, "in name\n    actual:   NULL\n");
    ASSERT_NAMES(got.code[0] = 'c', "in code\n");
    ASSERT_NAMES(got.at.z = 5, "in at.z\n    actual:   5\n    expected: 4\n");
    ASSERT_NAMES(got.path[1].x = 5, "in path[1].x\n    actual:   5\n    expected: 3\n");
    ASSERT_NAMES(got.grid[1][1] = 5, "in grid[3]\n");
    ASSERT_NAMES(got.words[1][3] = 'l', "in words[1]\n    actual:   \"foul\"\n");
    ASSERT_NAMES(got.link = LINK_DOWN, "in link\n    actual:   LINK_DOWN\n    expected: LINK_UP\n");
    ASSERT_NAMES(got.link = (link_state)0, "actual:   0\n");
    ASSERT_NAMES(got.cursor = place + 1, "in cursor\n");
    ASSERT_NAMES(got.value.number = 8, "in value.number\n");
    ASSERT_NAMES(got.grade = 'b',
                 "{.grade = 98, .id = 255 (0xff), .name = \"bolt\", .code = \"b\", "
                 ".at = {.z = 4, .x = 3, .y = 0}, .path = {{.z = 4,");
}

typedef struct {
    char key[4];
} keyed;
VF_STRUCT(keyed, (uint8_t, key));

static void compares_keys(void) { VF_ASSERT_EQ_AS(keyed, {{0, 1}}, {{0, 2}}); }

VF_TEST(chars_that_are_listed_as_bytes_count_past_a_nul) {
    VF_ASSERT_EQ_AS(keyed, {{0, 1}}, {{0, 1}});
    VF_ASSERT_CONTAINS(failure_of(compares_keys), "in key[1]\n");
}

typedef struct {
    char first, forgotten, third;
    int last;
} holed;
VF_STRUCT(holed, first, third, last);

typedef struct {
    char first, second;
    int third, forgotten;
} short_list;
VF_STRUCT(short_list, first, second, third);

typedef struct {
    holed inner;
} outer;
VF_STRUCT(outer, (holed, inner));

static void compares_holed(void) { VF_ASSERT_EQ_AS(outer, {{0}}, {{0}}); }
static void compares_short(void) { VF_ASSERT_EQ_AS(short_list, {0}, {0}); }

VF_TEST(a_member_that_is_left_out_fails_the_comparison) {
    VF_ASSERT_CONTAINS(failure_of(compares_holed), "(holed) leaves out a member, in bytes 1 to 1");
    VF_ASSERT_CONTAINS(failure_of(compares_short), "leaves out a member, in bytes 8 to 11");
}

typedef struct __attribute__((packed)) {
    char tag;
    int value;
} packed;
VF_STRUCT(packed, tag, value);

typedef struct { // NOLINT(*.Padding): the padding is what is tested.
    char tag;
    _Alignas(32) int value;
} spread;
VF_STRUCT(spread, tag, value);

VF_TEST(packing_and_alignment_are_no_gap) {
    VF_ASSERT_EQ_AS(packed, {1, 2}, {1, 2});
    VF_ASSERT_EQ_AS(spread, {1, 2}, {1, 2});
}

typedef struct {
    int kind;
    union {
        int count;
        double level;
    } as;
} tagged;
VF_STRUCT(tagged, kind, as.count, as.level);

typedef struct {
    char kind;
    union {
        char code[9];
        double level;
    };
    char last;
} anonymous;
VF_STRUCT(anonymous, kind, code, level, last);

typedef struct {
    int id;
    struct {
        char first;
        struct {
            char count;
            double sum;
            char last;
        } inner;
        char after;
    } stats;
    char flag;
} layered;
VF_STRUCT(layered, id, stats.first, stats.inner.count, stats.inner.sum, stats.inner.last,
          stats.after, flag);

VF_TEST(the_padding_round_a_nested_struct_or_union_is_no_gap) {
    VF_ASSERT_EQ_AS(tagged, {1, {.level = 2}}, {1, {.level = 2}});
    VF_ASSERT_EQ_AS(anonymous, {.kind = 1}, {.kind = 1});
    VF_ASSERT_EQ_AS(layered, {.id = 1}, {.id = 1});
}

typedef struct {
    int id;
    struct {
        int forgotten, count;
        _Alignas(8) double sum;
    } stats;
} lacks_the_first;
VF_STRUCT(lacks_the_first, id, stats.count, stats.sum);

typedef struct {
    struct {
        char count, forgotten, last;
        double sum;
    } stats;
} lacks_one_within;
VF_STRUCT(lacks_one_within, stats.count, stats.last, stats.sum);

typedef struct {
    struct {
        _Alignas(8) double sum;
    } stats;
    int forgotten, id;
} lacks_the_next;
VF_STRUCT(lacks_the_next, stats.sum, id);

static void compares_first(void) { VF_ASSERT_EQ_AS(lacks_the_first, {0}, {0}); }
static void compares_within(void) {
    VF_ASSERT_EQ_AS(lacks_one_within, {.stats.sum = 0}, {.stats.sum = 0});
}
static void compares_next(void) { VF_ASSERT_EQ_AS(lacks_the_next, {.id = 0}, {.id = 0}); }

VF_TEST(a_member_that_is_left_out_beside_a_path_is_noticed) {
    VF_ASSERT_CONTAINS(failure_of(compares_first), "leaves out a member, in bytes 4 to ");
    VF_ASSERT_CONTAINS(failure_of(compares_within), "leaves out a member, in bytes 1 to 1");
    VF_ASSERT_CONTAINS(failure_of(compares_next), "leaves out a member, in bytes 8 to 11");
}

#if !defined __clang__ && __GNUC__ >= 12
typedef struct {
    int id;
    struct {
        int count;
        double sum;
    };
} unnamed;
VF_STRUCT(unnamed, id, count, sum);

typedef struct {
    struct {
        int id;
    } head;
    int forgotten;
    struct {
        int count;
        _Alignas(8) double sum;
    } stats;
} lacks_one_between;
VF_STRUCT(lacks_one_between, head.id, stats.count, stats.sum);

static void compares_between(void) {
    VF_ASSERT_EQ_AS(lacks_one_between, {.head.id = 0}, {.head.id = 0});
}

VF_TEST(gcc_tells_padding_from_a_member_where_the_layout_cannot) {
    VF_ASSERT_EQ_AS(unnamed, {.id = 1}, {.id = 1});
    VF_ASSERT_CONTAINS(failure_of(compares_between), "leaves out a member, in bytes 4 to 7");
}
#endif

typedef struct {
    char kind;
    int length;
    char payload[];
} datagram;
VF_STRUCT(datagram, kind, length);

static void datagrams_differ(void) { VF_ASSERT_EQ_AS(datagram, {1, 2}, {1, 3}); }

VF_TEST(a_flexible_array_is_left_out) {
    VF_ASSERT_EQ_AS(datagram, {1, 2}, {1, 2});
    VF_ASSERT_CONTAINS(failure_of(datagrams_differ), "they differ in length");
}

static const struct {
    const char *name, *check;
} cut_numbers[] = {
    {"in an assertion", "VF_ASSERT_EQ_AS(pixel, {44}, {300})"},
    {"in a compound literal", "VF_ASSERT_EQ_AS(pixel, (pixel){.level = 300}, {44})"},
    {"in a matcher", "VF_ASSERT_CALLED(draw_mock, 1, .p = VF_EQ_AS(pixel, {300}))"},
    {"in a stub", "VF_EXPECT(draw_mock, .when.p = VF_EQ_AS(pixel, {300}))"},
};

VF_TEST_EACH(a_number_is_not_cut_to_fit_a_member, cut_numbers) {
#if defined(__clang__) && __clang_major__ > 19
    if (strstr(row->check, "VF_EQ_AS")) vf_skip("this clang heeds no pragma in a macro's argument");
#endif
    assert_does_not_compile(
        vf_format("#pragma GCC diagnostic ignored \"-Wconversion\"\n"
                  "#pragma GCC diagnostic ignored \"-Woverflow\"\n"
                  "#include <vfake/mock.h>\n#include <vfake/test.h>\n"
                  "typedef struct { uint8_t level; } pixel; VF_STRUCT(pixel, level);\n"
                  "VF_MOCK_STATIC(void, draw, (pixel, p));\nVF_TEST(t) { %s; } /* HERE */\n",
                  row->check),
        "changes value from");
}

static const struct {
    const char *name, *source, *advice;
} refused[] = {
    {"a missing member", "VF_STRUCT(vec3, x, y);", "leaves out a member of vec3"},
    {"an undescribed member", "VF_STRUCT(line, from, to);", "list it as (type, from)"},
    {"a member of another type", "VF_ENUM(side, LEFT); VF_STRUCT(line, (side, from), (side, to));",
     "list it as (type, from)"},
    {"a note", "VF_ENUM(side, LEFT); VF_TEST(t) { VF_ASSERT_EQ_AS(side, LEFT, LEFT, 0); }",
     "no note"},
};

VF_TEST_EACH(the_compiler_refuses, refused) {
    assert_does_not_compile(
        vf_format("#include <vfake/test.h>\ntypedef struct { float x, y, z; } vec3;\n"
                  "typedef struct { vec3 from, to; } line; typedef enum { LEFT } side;\n"
                  "%s /* HERE */\n",
                  row->source),
        row->advice);
}

VF_TEST(the_compiler_refuses_a_member_past_the_hundredth) {
    const char *members = "m0";
    for (int i = 1; i <= 100; i++) members = vf_format("%s, m%d", members, i);
    assert_does_not_compile(vf_format("#include <vfake/test.h>\ntypedef struct { int %s; } big;\n"
                                      "VF_STRUCT(big, %s); /* HERE */\n",
                                      members, members),
                            "lists more than 100 members of big");
}

typedef struct {
    int x;
} constant_part;
VF_STRUCT(constant_part, x);

typedef struct {
    const constant_part part;
    const char *tag;
} constant_holder;
VF_STRUCT(constant_holder, (const constant_part, part), (const void *, tag));

VF_TEST(a_members_type_may_be_listed_with_its_const) {
    const constant_holder holder = {{1}, NULL};
    VF_ASSERT_EQ_AS(constant_holder, holder, {{1}, NULL});
}
