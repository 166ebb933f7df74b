/* Random steps on the fake and on the kernel, which must agree. For a long run:
 *
 *     FS_STEPS=1000000 TMPDIR=/dev/shm build/tests/contract/fs/run '*.kernel.*_at_length'
 */
#include <vfake/data.h>
#include <vfake/test.h>

#include <stdlib.h>

#include "compare.h"

VF_SUITE("contract.fs.kernel");

VF_TEST(agrees_with_the_fake_on_random_steps, .runs = 40, .timeout = 200) {
    comparison *self = begin_comparison(false);
    compare_round(self, vf_any_int(0, ROUND_STEPS));
}

VF_TEST(agrees_with_the_fake_at_length, .timeout = 1800) {
    const char *wanted = getenv("FS_STEPS");
    const size_t steps = wanted ? strtoul(wanted, NULL, 10) : 15000;
    comparison *self = begin_comparison(false);
    while (self->steps < steps) compare_round(self, ROUND_STEPS);
    if (wanted)
        vf_remark("%zu steps in %s; %zu failed alike, with %s", self->steps, self->top_path,
                  self->failed_steps, vf_text_chars(&self->errors_seen));
    VF_ASSERT_LT(self->failed_steps, self->steps * 4 / 5, "too few steps did anything");
    VF_ASSERT_CONTAINS(vf_text_chars(&self->errors_seen), "EACCES");
}

VF_TEST(no_step_that_could_leave_the_well_is_run) {
    VF_ASSERT(stays_in_the_well((char *[]){"symlink", "../a", "../../../../b"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"symlink", "../..", "a"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"symlink", "/a", "a"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"rename", "../w", "a"}, 3));
    VF_ASSERT(!stays_in_the_well((char *[]){"open", "0", "../../../../..", "read"}, 4));
}
