/* A test may have any name. This file fails to compile if one collides with what a macro makes. */
#include <vfake/data.h>
#include <vfake/mock.h>
#include <vfake/test.h>

VF_SUITE("unit.runner.names");

#define CAMERA_METHODS (int, zoom)
VF_RESOURCE(camera, CAMERA_METHODS);
VF_MOCK(camera, CAMERA_METHODS);

typedef struct {
    int value;
} source;

VF_FIXTURE(source) { return (source){1}; }
VF_BUILDER(source, (value, 1));
VF_BEFORE_EACH {}
VF_AFTER_EACH {}

static const struct { const char *name; } one_row[] = {{"x"}};

#define NAMED(test) \
    VF_TEST(test) { VF_ASSERT_EQ(vf_test_name(), "unit.runner.names." #test); }

NAMED(mock_camera)
NAMED(fixture_0)
NAMED(fixture_1)
NAMED(fixture_2)
NAMED(before_each)
NAMED(before_each_hook)
NAMED(source)
NAMED(body)
NAMED(name)
NAMED(site)
NAMED(test)
NAMED(name_rows)

VF_TEST_EACH(rows, one_row) { VF_ASSERT_EQ(vf_test_name(), "unit.runner.names.rows.x"); }

VF_TEST_WITH(with, (source, body), (int, test), (int, name), (int, type)) {
    VF_ASSERT_EQ(body.value, 1);
}
