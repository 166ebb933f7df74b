/* A failure after more values than a report can show. */
#include <vfake/data.h>
#include <vfake/test.h>

VF_TEST(fails) {
    VF_ANY_ARRAY(all, vf_any_int(1, 5000), .count = 5000, .distinct = true);
    vf_fail("on purpose");
}
