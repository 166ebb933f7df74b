/* How a twin passes, compares and prints arrays of resources, bytes and outputs. */
#include <vfake/fakes/fs.h>
#include <vfake/fakes/twins.h>
#include <vfake/test.h>

#include <string.h>

#include "store.h"
#include "support/failure.h"
#include "support/watch.h"

VF_SUITE("unit.twin.arguments");

typedef struct {
    int value;
} secret;
typedef int corners[2];

// clang-format off
#define SHELF_METHODS                                                                       \
    (void, fill, (shelf *, out, VF_COUNTED(count)), (size_t, count)),                       \
    (int, weigh, (shelf, one), (const shelf *, many, VF_COUNTED(count)), (size_t, count)),  \
    (void, dump, (void *, out, VF_BYTES(size)), (size_t, size)),                            \
    (void, report, (summary *, out, VF_BYTES(size)), (size_t, size)),                       \
    (void, show, (const int *, numbers, VF_COUNTED(count)), (size_t, count)),               \
    (secret, ignored, (secret *, out, VF_POINTEE)),                                         \
    (secret, ruled, (secret *, out, VF_POINTEE)),                                           \
    (void, hide, (const secret, what)),                                                     \
    (void, frame, (const corners *, plain), (const corners *, marked, VF_POINTEE)), \
    (const char *, title), (int, nested), (int, drift)
// clang-format on
VF_RESOURCE(shelf, SHELF_METHODS);
VF_TWIN(shelf, SHELF_METHODS);
VF_TWIN_IGNORE(shelf, ignored);
VF_TWIN_COMPARE(shelf, ruled) { return first->out->value + 1 == second->out->value; }

typedef struct {
    shelf_impl impl;
    int number;
    size_t skipped;      /* `fill` leaves this place alone. */
    bool drifts, clears; /* With `clears`, `fill` empties its last place. */
    shelf inner;
} shelf_provider;

static shelf_provider *of(shelf self) { return VF_PROVIDER(shelf_provider, self); }

static void fill(shelf self, shelf *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (i != of(self)->skipped) out[i] = (shelf){10 + i, self.impl};
    if (of(self)->clears) out[count - 1] = (shelf){0};
}

static int weigh(shelf self, shelf one, const shelf *many, size_t count) {
    int total = (one.impl == self.impl) + (int)self.handle;
    for (size_t i = 0; i < count; i++) total += many[i].impl == self.impl;
    return total;
}

static void dump(shelf self, void *out, size_t size) {
    if (out) memset(out, 'a' + of(self)->drifts, size);
}

static void report(shelf self, summary *out, size_t size) {
    memset(out, of(self)->number, size);
    *out = (summary){.tag = 1, .size = of(self)->drifts};
}

static void show(shelf self, const int *numbers, size_t count) {
    (void)self, (void)numbers, (void)count;
}
static secret tell(shelf self, secret *out) { return *out = (secret){of(self)->number}; }
static void hide(shelf self, secret what) { (void)self, (void)what; }
static void frame(shelf self, const corners *plain, const corners *marked) {
    (void)self, (void)plain, (void)marked;
}
static const char *title(shelf self) { return self.handle ? NULL : "books"; }
static int nested(shelf self) { return of(self)->inner.impl ? shelf_drift(of(self)->inner) : 0; }
static int drift(shelf self) { return of(self)->drifts ? 1 : 0; }

static shelf_provider *left, *right;

static shelf_provider *new_provider(int number) {
    return VF_NEW(
        shelf_provider,
        {{0}, fill, weigh, dump, report, show, tell, tell, hide, frame, title, nested, drift},
        .number = number, .skipped = SIZE_MAX);
}

static shelf new_twin(void) {
    left = new_provider(1), right = new_provider(2);
    return shelf_twin_new((shelf){0, &left->impl}, (shelf){0, &right->impl});
}

static shelf both;

VF_BEFORE_EACH { both = new_twin(); }

VF_TEST(each_place_of_an_array_gets_its_own_twin) {
    shelf out[4] = {[2] = both};
    left->skipped = right->skipped = 2;
    shelf_fill(both, out, 4);
    VF_ASSERT_SAME(out[2], both);
    VF_ASSERT_EQ(shelf_weigh(out[1], both, out, 4), 11 + 5);
    VF_ASSERT_EQ(shelf_weigh(out[3], both, NULL, 0), 13 + 1);
    left->skipped = right->skipped = 1;
    out[1] = (shelf){7, vf_handle_to_pointer(8)};
    shelf_fill(both, out, 4);
    VF_ASSERT_EQ(out[1].handle, 7);
    VF_ASSERT_EQ(shelf_weigh(out[2], both, NULL, 0), 12 + 1);
}

static void fill_three(void) { shelf_fill(both, (shelf[3]){{0}}, 3); }

VF_TEST(a_later_place_may_lack_its_resource, .variants = "first,second") {
    const bool is_first = strcmp(vf_variant(), "first") == 0;
    (is_first ? left : right)->skipped = 2;
    VF_ASSERT_CONTAINS(failure_of(fill_three),
                       is_first ? "actual:   a resource\n    expected: no resource"
                                : "actual:   no resource\n    expected: a resource");
}

VF_TEST(a_rule_needs_no_description_and_the_caller_gets_the_firsts_output) {
    secret out = {0};
    VF_ASSERT_EQ(shelf_ignored(both, &out).value + out.value, 2);
    VF_ASSERT_EQ(shelf_ruled(both, &out).value + out.value, 2);
}

VF_TEST(a_struct_in_bytes_is_compared_by_member) {
    shelf_report(both, &(summary){0}, sizeof(summary));
    shelf_dump(both, NULL, 100);
    VF_ASSERT_EQ(shelf_drift(both), 0);
}

VF_TEST(a_pointer_to_a_const_array_is_const) {
    static const corners fixed = {1, 2};
    shelf_frame(both, &fixed, &fixed);
    VF_ASSERT_EQ(shelf_drift(both), 0);
}

static void dump_three(void) { shelf_dump(both, (char[3]){0}, 3); }
static void report_one(void) { shelf_report(both, &(summary){0}, sizeof(summary)); }
static void report_one_and_a_bit(void) {
    shelf_report(both, (summary[2]){{0}}, sizeof(summary) + 1);
}
static void hide_one(void) { shelf_hide(both, (secret){1}); }
static void just_drift(void) { shelf_drift(both); }

static const struct {
    const char *name;
    void (*body)(void);
    const char *says;
} differences[] = {
    {"bytes", dump_three, "actual:   62 62 62"},
    {"a struct", report_one, "they differ in size"},
    {"a struct and more", report_one_and_a_bit, "they differ in size"},
    {"a const struct", hide_one, "a twin cannot check shelf.hide("},
    {"its advice", hide_one, "add VF_STRUCT(secret, ...)"},
};

VF_TEST_EACH(explains, differences) {
    right->drifts = true;
    const char *said = failure_of(row->body);
    VF_ASSERT_CONTAINS(said, row->says);
    VF_ASSERT_LACKS(said, "before it");
}

VF_TEST(the_story_shows_every_sort_of_argument) {
    const shelf stranger = {0, &new_provider(3)->impl};
    shelf out[2] = {{0}, {7, vf_handle_to_pointer(8)}};
    left->skipped = right->skipped = 1;
    shelf_fill(both, out, 2);
    shelf_weigh(both, stranger, (shelf[]){out[0], {0}, stranger}, 3);
    shelf_weigh(both, (shelf){0}, out, 0);
    shelf_show(both, (int[]){4, 5}, 2);
    shelf_show(both, NULL, 2);
    shelf_title(both), shelf_title(out[0]);
    right->drifts = true;
    VF_ASSERT_EQ(strstr(failure_of(just_drift), "      shelf.fill"),
                 "      shelf.fill(self = shelf #1, out = {shelf #2, none}, count = 2)\n"
                 "      shelf.weigh(self = shelf #1, one = a resource that is no twin, many = "
                 "{shelf #2, none, a resource that is no twin}, count = 3) -> 1\n"
                 "      shelf.weigh(self = shelf #1, one = none, many = {}, count = 0) -> 0\n"
                 "      shelf.show(self = shelf #1, numbers = {4, 5}, count = 2)\n"
                 "      shelf.show(self = shelf #1, numbers = NULL, count = 2)\n"
                 "      shelf.title(self = shelf #1) -> \"books\"\n"
                 "      shelf.title(self = shelf #2) -> NULL\n");
}

VF_TEST(a_resource_can_be_a_side_of_many_twins) {
    const shelf first = {0, &left->impl};
    VF_ASSERT_SAME(shelf_twin_new(first, (shelf){0, &right->impl}), both);
    shelf_provider *third = new_provider(3);
    VF_ASSERT_NE(shelf_twin_new(first, (shelf){0, &third->impl}).handle, both.handle);
    const shelf ahead = shelf_twin_new((shelf){1, &left->impl}, (shelf){0, &right->impl});
    VF_ASSERT_NE(shelf_twin_new(first, (shelf){1, &right->impl}).handle, ahead.handle);
}

static shelf filled[2];

static void fill_two(void) { shelf_fill(both, filled, 2); }

VF_TEST(a_place_that_one_side_empties_is_a_difference) {
    filled[1] = both;
    left->skipped = 1;
    right->clears = true;
    VF_ASSERT_CONTAINS(failure_of(fill_two), "actual:   no resource\n    expected: a resource");
}

static void call_what_is_ignored(void) { shelf_ignored(new_twin(), &(secret){0}); }

VF_TEST(a_call_that_is_ignored_is_no_assertion) {
    const unsigned checks = outcome_of(call_what_is_ignored)->checks;
    VF_ASSERT_EQ(checks, 0);
}

VF_TEST(a_provider_may_call_another_twin) {
    shelf_provider *outer = left;
    const shelf first = both;
    outer->inner = new_twin();
    VF_ASSERT_EQ(shelf_nested(first), 0);
    VF_ASSERT_EQ(shelf_nested(first), 0);
}

static void drift_and_go_on(void) {
    both = new_twin();
    right->drifts = true;
    shelf_drift(both);
}

VF_TEST(a_difference_excuses_what_is_left_open) {
    const vf_outcome *outcome = outcome_of(drift_and_go_on);
    VF_ASSERT(outcome->failed && outcome->cut_short);
}

VF_TEST(a_long_argument_is_cut_in_the_story) {
    shelf_show(both, vf_alloc(4000 * sizeof(int)), 4000);
    shelf out[2] = {{0}};
    shelf_fill(both, out, 2);
    right->drifts = true;
    const char *said = failure_of(just_drift);
    VF_ASSERT_CONTAINS(said, "}..., count = 4000 ");
    VF_ASSERT_CONTAINS(said, "out = {shelf #2, shelf #3}, count = 2)\n");
}

static void count_dump(shelf self, void *out, size_t size) {
    (void)out, (void)size, of(self)->number++;
}

static void dump_too_much(void) { shelf_dump(both, vf_alloc(1), ((size_t)1 << 30) + 1); }

VF_TEST(a_refused_call_reaches_only_the_first_side) {
    left->impl.dump = right->impl.dump = count_dump;
    VF_ASSERT_CONTAINS(failure_of(dump_too_much), "longer than the 1 GiB");
    VF_ASSERT(left->number == 2 && right->number == 2);
}

static vf_fs both_disks;

static int ignore_name(const char *name, void *context) { return (void)name, (void)context, 0; }
static void list_the_folder(void) { vf_fs_list(both_disks, "d", ignore_name, NULL); }
static void look_at_the_file(void) { vf_fs_stat(both_disks, "f", &(vf_stat){0}); }

VF_TEST(two_files_differ_in_their_mode) {
    vf_fake_fs *one = vf_fake_fs_new(NULL), *other = vf_fake_fs_new(NULL);
    vf_fake_fs_put(one, "f", ""), vf_fake_fs_put(other, "f", "");
    VF_ASSERT_EQ(vf_fs_chmod(vf_fake_fs_resource(other), "f", 0600), 0);
    both_disks = vf_fs_twin_new(vf_fake_fs_resource(one), vf_fake_fs_resource(other));
    VF_ASSERT_CONTAINS(failure_of(look_at_the_file), "differ at vf_fs.stat(");
}

VF_TEST(two_disks_differ_in, .variants = "extra_name,missing_name,size") {
    vf_fake_fs *one = vf_fake_fs_new(NULL), *other = vf_fake_fs_new(NULL);
    const bool is_extra = strcmp(vf_variant(), "extra_name") == 0;
    vf_fake_fs_put(one, is_extra ? "d/" : "d/x", is_extra ? NULL : "");
    vf_fake_fs_put(other, is_extra ? "d/x" : "d/", is_extra ? "" : NULL);
    vf_fake_fs_put(one, "f", "1"), vf_fake_fs_put(other, "f", "12");
    both_disks = vf_fs_twin_new(vf_fake_fs_resource(one), vf_fake_fs_resource(other));
    if (strcmp(vf_variant(), "size") == 0)
        VF_ASSERT_CONTAINS(failure_of(look_at_the_file), "differ at vf_fs.stat(");
    else
        VF_ASSERT_CONTAINS(failure_of(list_the_folder),
                           is_extra ? "actual:   0, after \"x\"\n    expected: 0, after no name"
                                    : "actual:   0, after no name\n    expected: 0, after \"x\"");
}
