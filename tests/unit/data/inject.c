#include <vfake/data.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/mock.h>
#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.data.inject");

typedef int user_id;

VF_TEST_WITH(plain_values_differ, (int, a), (const unsigned, b), (signed char, c), (user_id, d),
             (float, e), (bool, f), (bool, g), (const char *, h), (char *, i)) {
    const double numbers[] = {a, b, c, d, e};
    for (size_t at = 0; at < 5; at++) {
        VF_ASSERT(numbers[at] >= 2 && numbers[at] <= 1000);
        VF_ASSERT_ARRAY_LACKS(numbers, at, numbers[at]);
    }
    VF_ASSERT_NE(f, g);
    VF_ASSERT_NE(h, i);
}

VF_TEST(plain_values_differ_until_none_is_left) {
    bool seen[128] = {0};
    for (int left = 126; left > 0; left--) {
        const int value = (unsigned char)VF_GET(signed char);
        VF_ASSERT(!seen[value]);
        seen[value] = true;
    }
}

VF_TEST_WITH((a_property_gets_whole_ranges, .runs = 1), (int8_t, lowest), (int8_t, other),
             (uint64_t, zero)) {
    VF_ASSERT_EQ(lowest, INT8_MIN);
    VF_ASSERT_NE(other, lowest);
    VF_ASSERT(zero == 0 || other == 0);
}

VF_TEST_WITH(a_fake_and_its_controls_are_one, (vf_fs, fs), (vf_fake_fs *, disk),
             (vf_fake_clock *, time), (vf_clock, clock), (vf_allocator, memory),
             (vf_stream, stream), (vf_random, random)) {
    VF_ASSERT_SAME(fs, vf_fake_fs_resource(disk));
    VF_ASSERT_SAME(clock, vf_fake_clock_resource(time));
    VF_ASSERT_SAME(memory, vf_fake_allocator_resource(VF_GET(vf_fake_allocator *)));
    VF_ASSERT_SAME(stream, vf_fake_stream_resource(VF_GET(vf_fake_stream *)));
    VF_ASSERT_SAME(random, vf_fake_random_resource(VF_GET(vf_fake_random *)));

    vf_stat status;
    vf_fake_clock_advance(time, 5);
    vf_fake_fs_put(disk, "f", "");
    VF_ASSERT_EQ(vf_fs_stat(fs, "f", &status), 0);
    VF_ASSERT_EQ(status.modified, vf_clock_wall(clock));
}

VF_TEST_WITH(paths_exist_only_by_name, (vf_fs, fs), (vf_test_file, an_existing_file),
             (vf_test_dir, existing_dir), (vf_test_file, file), (vf_test_dir, dir),
             (vf_test_file, non_existing), (vf_test_file, nonexisting),
             (vf_test_dir, not_existing)) {
    vf_stat status;
    VF_ASSERT(vf_fs_stat(fs, an_existing_file, &status) == 0 && status.type == VF_REGULAR_FILE &&
              status.size > 0);
    VF_ASSERT(vf_fs_stat(fs, existing_dir, &status) == 0 && status.type == VF_FOLDER);
    VF_ASSERT_MISSING(fs, non_existing);
    VF_ASSERT_MISSING(fs, nonexisting);
    VF_ASSERT_MISSING(fs, not_existing);
    VF_ASSERT_EQ(vf_fs_mkdir(fs, dir), 0);
    VF_ASSERT_EQ(vf_fs_rename(fs, an_existing_file, file), 0);
}

VF_TEST_WITH(a_path_uses_the_fake_that_came_first, (vf_fake_fs *, disk),
             (vf_test_file, existing_file)) {
    VF_ASSERT_CONTAINS(vf_fake_fs_tree(disk), strrchr(vf_format("/%s", existing_file), '/') + 1);
}

VF_TEST_WITH((each_run_has_fresh_fakes, .runs = 3), (vf_fake_fs *, disk), (vf_fs, fs)) {
    VF_ASSERT_MISSING(fs, "left");
    vf_fake_fs_put(disk, "left", "");
}

typedef enum { DOWN = -1, UP = 5000 } link_state;
VF_ENUM(link_state, DOWN, UP);

VF_TEST(a_described_enum_gives_each_of_its_enumerators) {
    VF_ANY_ARRAY(states, VF_GET(link_state), .count = 2, .distinct = true);
    VF_ASSERT_SAME_ITEMS(states.items, states.count, VF_ITEMS(link_state, DOWN, UP));
}

#define GAUGE_METHODS (int, level)
VF_RESOURCE(gauge, GAUGE_METHODS);
VF_MOCK(gauge, GAUGE_METHODS);

VF_TEST_WITH((a_mock_and_its_resource_are_one, .runs = 2), (gauge, it), (gauge_mock *, mock)) {
    VF_STUB(mock->level, .returns = 4);
    VF_ASSERT_EQ(gauge_level(it), 4);
    VF_ASSERT_CALLED(mock->level, 1);
    VF_ASSERT_HANDLE(it, 1);
    VF_ASSERT_EQ(VF_GET(gauge_mock *), mock);
}

typedef struct {
    const char *name, *variant;
} mod;
typedef struct {
    const mod *owner;
} record;
typedef struct {
    int unused;
} registry;

static char order[8];

static void note_teardown(void *letter) { order[strlen(order)] = *(char *)letter; }

VF_SERVICE(registry *) {
    vf_defer(note_teardown, vf_format("r"));
    return VF_NEW(registry);
}

VF_FIXTURE(mod *) {
    (void)VF_GET(registry *);
    vf_defer(note_teardown, vf_format("%c", *vf_parameter_name()));
    return VF_NEW(mod, vf_parameter_name(), vf_variant());
}

VF_FIXTURE(record) {
    mod **latest = VF_LATEST(mod *);
    return (record){latest ? *latest : NULL};
}

VF_BEFORE_EACH { memset(order, 0, sizeof order); }

static void check_order(void *unused) {
    (void)unused;
    VF_ASSERT_EQ(order, "bar");
}

VF_TEST_WITH((fixtures_see_their_place, .variants = "x,y"), (record, first), (mod *, a),
             (const mod *const, b), (record, last)) {
    VF_ASSERT_EQ(a->name, "a");
    VF_ASSERT_EQ(b->name, "b");
    VF_ASSERT_EQ(a->variant, vf_variant());
    VF_ASSERT_EQ(first.owner, NULL);
    VF_ASSERT_EQ(last.owner, b);
    VF_ASSERT_EQ(vf_parameter_name(), "");
    vf_at_teardown(check_order, NULL);
}

VF_TEST(paths_are_made_in_a_supplied_file_system) {
    const vf_fs own = vf_fake_fs_resource(vf_fake_fs_new(NULL));
    VF_SUPPLY(vf_fs, own);
    VF_ASSERT_EXISTS(own, VF_GET_NAMED(vf_test_file, "existing"));
}

VF_TEST_WITH((making_a_path_leaves_the_sweep_on, .sweep = true), (vf_fs, fs),
             (vf_test_file, existing)) {
    VF_ASSERT_EQ(vf_fs_unlink(fs, existing) != 0, vf_faulted());
}

static void makes_a_path_on_a_full_disk(void) {
    VF_SUPPLY(vf_fs, vf_fake_fs_resource(vf_fake_fs_new(&(vf_fake_fs_options){.quota = 1})));
    (void)VF_GET_NAMED(vf_test_file, "existing");
}

typedef struct {
    int number;
} unsignedint, v9_a;
VF_FIXTURE(unsignedint) { return (unsignedint){-1}; }
VF_FIXTURE(v9_a) { return (v9_a){9}; }

VF_TEST_WITH(a_type_is_known_by_its_words, (unsigned int, plain), (volatile v9_a, qualified),
             (mod *, it)) {
    VF_ASSERT(plain >= 2 && plain <= 1000 && qualified.number == 9);
    (void)VF_GET(v9_a), (void)VF_GET(mod *);
    VF_ASSERT_EQ(*VF_LATEST(mod *), it);
    VF_ASSERT_EQ(*VF_LATEST(unsigned int), plain);
}

VF_TEST(each_bool_differs_from_the_one_before) {
    for (int i = 0; i < 30; i++) VF_ASSERT_NE(VF_GET(bool), VF_GET(bool));
}

typedef struct {
    int from;
} origin, asker;
VF_FIXTURE(origin) { return (origin){1}; }

VF_TEST(the_tests_own_fixture_wins_when_another_files_asks) { VF_ASSERT_EQ(VF_GET(asker).from, 1); }

static void runs_out_of_values(void) {
    for (int i = 0; i < 127; i++) (void)VF_GET(signed char);
}

static void controls_a_replaced_fake(void) {
    VF_SUPPLY(vf_clock, vf_system_clock());
    (void)VF_GET(vf_fake_clock *);
}

VF_TEST(a_supplied_instance_comes_first) {
    registry own;
    VF_SUPPLY(registry *, &own);
    VF_SUPPLY(int, -5);
    VF_ASSERT_EQ(VF_GET(registry *), &own);
    VF_ASSERT_EQ(VF_GET(int), -5);
}

typedef struct {
    int unused;
} egg, hen, unknown, wrapper, twice, elsewhere;
typedef enum { ONLY } lonely;
typedef enum __attribute__((packed)) { TINY } tiny;
__extension__ typedef enum { WIDE = INT64_MAX } wide;

VF_FIXTURE(egg) { return VF_GET(hen); }
VF_FIXTURE(hen) { return VF_GET(egg); }
VF_FIXTURE(wrapper) { return VF_GET(unknown); }
VF_FIXTURE(twice) { return (twice){1}; }
VF_FIXTURE(twice) { return (twice){2}; }

static void cycles(void) { (void)VF_GET(egg); }
static void lacks_a_type(void) { (void)VF_GET(wrapper); }
static void lacks_an_enum(void) { (void)VF_GET(lonely); }
static void lacks_a_tiny_enum(void) { (void)VF_GET(tiny); }
static void lacks_a_wide_enum(void) { (void)VF_GET(wide); }
static void lacks_a_mock(void) { (void)VF_GET(struct other_mock *); }
static void has_two(void) { (void)VF_GET(twice); }
static void mistakes_a_type(void) { (void)VF_GET(elsewhere); }
void supply_another_wrapper(void);

static void meets_a_namesake(void) {
    supply_another_wrapper();
    (void)VF_GET(wrapper);
}
static void supplies_late(void) { VF_SUPPLY(registry *, VF_GET(registry *)); }

static const struct {
    const char *name;
    void (*body)(void);
} refusals[] = {
    {"cannot provide egg -> hen -> egg: that is a cycle", cycles},
    {"cannot provide wrapper -> unknown: nothing makes that type; write a VF_FIXTURE(unknown)",
     lacks_a_type},
    {"write a VF_FIXTURE(lonely), or a VF_ENUM", lacks_an_enum},
    {"cannot provide tiny", lacks_a_tiny_enum},
    {"cannot provide wide", lacks_a_wide_enum},
    {"write a VF_FIXTURE(struct other_mock *), or a VF_MOCK", lacks_a_mock},
    {"in the test's file system: ", makes_a_path_on_a_full_disk},
    {"no signed char is left", runs_out_of_values},
    {"it has two fixtures", has_two},
    {"makes another type of the same name", mistakes_a_type},
    {"gave another type of the same name", meets_a_namesake},
    {"supply it first", supplies_late},
    {"this test has its own vf_clock", controls_a_replaced_fake},
};

VF_TEST_EACH(refuses, refusals) { VF_ASSERT_CONTAINS(failure_of(row->body), row->name); }
