/* A test that is given a resource, and a mock or a fake's controls for it. */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/mock.h>
#include <vfake/test.h>

#include "support/failure.h"

VF_SUITE("unit.data.inject_pairs");

#define MOCKED(type)               \
    VF_RESOURCE(type, (void, on)); \
    VF_MOCK(type, (void, on))
MOCKED(lamp);
MOCKED(horn);
MOCKED(bell);
MOCKED(fan);
VF_MOCK(vf_clock, VF_CLOCK_METHODS);

VF_FIXTURE(lamp_mock *) { return lamp_mock_new(); }
VF_FIXTURE(horn) { return horn_create_custom(1, &horn_mock_new()->impl); }
VF_FIXTURE(bell) { return bell_create_custom(2, &bell_spy_new(&VF_GET(bell_mock *)->impl)->impl); }

typedef struct {
    vf_clock clock;
} alarm_clock;
VF_FIXTURE(alarm_clock) { return (alarm_clock){VF_GET(vf_clock)}; }

#define GETS(name, first, second) \
    static void name(void) { (void)VF_GET(first), (void)VF_GET(second); }
GETS(fresh_mock_first, lamp_mock *, lamp)
GETS(fresh_mock_last, lamp, lamp_mock *)
GETS(own_resource_first, horn, horn_mock *)
GETS(own_resource_last, horn_mock *, horn)
GETS(mock_before_fake, vf_clock_mock *, vf_clock)
GETS(mock_after_fake, vf_clock, vf_clock_mock *)
GETS(fake_in_a_fixture, vf_clock_mock *, alarm_clock)

static void supplied_resource(void) {
    VF_SUPPLY(fan, fan_create_custom(1, &fan_mock_new()->impl));
    (void)VF_GET(fan_mock *), (void)VF_GET(fan);
}

static const struct {
    const char *name;
    void (*body)(void);
    const char *advice;
} splits[] = {
    {"fresh mock first", fresh_mock_first, "make the fixture of lamp_mock * a VF_SERVICE"},
    {"fresh mock last", fresh_mock_last, "make the fixture of lamp_mock * a VF_SERVICE"},
    {"own resource first", own_resource_first, "VF_GET(horn_mock *)"},
    {"own resource last", own_resource_last, "VF_GET(horn_mock *)"},
    {"mock before fake", mock_before_fake, "VF_GET(vf_clock_mock *)"},
    {"mock after fake", mock_after_fake, "VF_GET(vf_clock_mock *)"},
    {"fake in a fixture", fake_in_a_fixture, "VF_GET(vf_clock_mock *)"},
    {"supplied resource", supplied_resource, "VF_GET(fan_mock *)"},
};

VF_TEST_EACH(controls_that_the_resource_never_reaches_are_refused, splits) {
    VF_ASSERT_CONTAINS(failure_of(row->body), row->advice);
}

VF_TEST_WITH(a_fixture_may_wrap_the_tests_mock, (bell_mock *, mock), (bell, a), (bell, b)) {
    bell_on(a), bell_on(b);
    VF_ASSERT_CALLED(mock->on, 2);
}

VF_TEST_WITH(fresh_mocks_need_no_resource, (lamp_mock *, a), (lamp_mock *, b)) {
    VF_ASSERT_NE(a, b);
}

VF_TEST_WITH(a_mocked_clock_may_stand_beside_files, (vf_clock_mock *, mock), (vf_fs, fs)) {
    VF_ASSERT_OK(vf_fs_mkdir(fs, "a"));
    VF_ASSERT_CALLED(mock->wall, 0);
}

VF_TEST_WITH(a_test_may_supply_a_spy_on_what_it_was_given, (fan_mock *, mock)) {
    VF_SUPPLY(fan, fan_create_custom(1, &fan_spy_new(&mock->impl)->impl));
    fan_on(VF_GET(fan));
    VF_ASSERT_CALLED(mock->on, 1);
}

/* inject.c describes and mocks other types of these names. */
typedef enum { OPEN, CLOSED, LOCKED } link_state;
VF_RESOURCE(gauge, (void, reset), (int, level));

static void gets_an_enum(void) { (void)VF_GET(link_state); }
static void gets_a_resource(void) { (void)VF_GET(gauge); }

VF_TEST(another_files_namesake_is_not_injected) {
    VF_ASSERT_CONTAINS(failure_of(gets_an_enum), "a VF_ENUM for it in this file");
    VF_ASSERT_CONTAINS(failure_of(gets_a_resource), "a VF_MOCK for it in this file");
}
