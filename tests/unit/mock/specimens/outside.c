/* Mocks that are used before, between and after the tests. Everything here passes. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <stdlib.h>

VF_SUITE("outside");

#define LAMP_METHODS (int, level)
VF_RESOURCE(lamp, LAMP_METHODS);
VF_MOCK(lamp, LAMP_METHODS);
VF_MOCK_FUNCTION(int, probe);
VF_MOCK_FUNCTION(int, voltage);
VF_MOCK_FUNCTION(int, current);

static lamp_mock *shared;

__attribute__((constructor)) static void probe_early(void) { probe(); }

static void probe_late(void) { probe(); }

VF_TEST(starts_from_what_main_set_up, .variants = "first,second") {
    VF_ASSERT_EQ(probe_mock.count + voltage_mock.count + shared->level.count, 0);
    VF_ASSERT_EQ(voltage(), 1);
    VF_ASSERT_EQ(voltage(), 2);
    VF_ASSERT_EQ(current(), 1);
    VF_ASSERT_EQ(current(), 2);
    VF_ASSERT_EQ(lamp_level(lamp_create_custom(1, &shared->impl)), 5);
    VF_STUB(shared->level, .returns = 6);
    VF_STUB(voltage_mock, .returns = 7);
    VF_ASSERT_EQ(voltage(), 7);
    VF_ASSERT_OK(lamp_dispose(lamp_create_custom(1, &shared->impl)));
    VF_ASSERT_DISPOSED(lamp_create_custom(1, &shared->impl));
    VF_ASSERT_DISPOSED(lamp_create_custom(2, &shared->impl));
    atexit(probe_late);
}

int main(int argc, char **argv) {
    shared = lamp_mock_new();
    VF_STUB(shared->level, .returns = 5);
    VF_STUB(voltage_mock, .times = 2, VF_RETURNS_EACH(1, 2));
    VF_STUB(current_mock, VF_RETURNS_EACH(1, 2));
    voltage();
    current();
    lamp_level(lamp_create_custom(1, &shared->impl));
    lamp_dispose(lamp_create_custom(2, &shared->impl));
    return vf_run_tests(argc, argv);
}
