/* Each of these tests would fail if its one assertion did not count as one. */
#include <vfake/test.h>

VF_SUITE("unit.check.counting");

static const int items[] = {1, 2};

static bool always_disposed(vf_resource self) { return self.impl != NULL; }

static const vf_impl provider = {.is_disposed = always_disposed};
static const vf_resource resource = {1, &provider};

VF_TEST(array_near) { VF_ASSERT_ARRAY_NEAR(items, 2, items, 2, 0); }
VF_TEST(array_empty) { VF_ASSERT_ARRAY_EMPTY(items, 0); }
VF_TEST(array_contains) { VF_ASSERT_ARRAY_CONTAINS(items, 2, 1); }
VF_TEST(same) { VF_ASSERT_SAME(resource, resource); }
VF_TEST(provider) { VF_ASSERT_PROVIDER(resource, &provider); }
VF_TEST(disposed) { VF_ASSERT_DISPOSED(resource); }
VF_TEST(lacks) { VF_ASSERT_LACKS("a", "b"); }
VF_TEST(eventually) { VF_ASSERT_EVENTUALLY(items[0] == 1); }
