/* Panics outside a test: in programs of their own. */
#include <vfake/test.h>

#include <signal.h>

#include "support/shell.h"

VF_SUITE("unit.resource.panics");

static const struct {
    const char *name;
    int status;
    const char *output;
} endings[] = {
    {"default", 128 + SIGABRT,
     "vfake panic: VF_ERR_UNIMPLEMENTED: bell_ring on bell #3: its provider left the method out; "
     "set .ring in its bell_impl\n"},
    {"exit", 42, "handled VF_ERR_UNIMPLEMENTED: bell_ring on bell #3"},
    {"jump", 0, "carried on"},
    {"return", 128 + SIGABRT, "returning\nvfake panic: VF_ERR_UNIMPLEMENTED: bell_ring on bell #3"},
    {"restored", 128 + SIGABRT, "vfake panic: VF_ERR_UNIMPLEMENTED"},
};

VF_TEST_EACH(with_the_handler, endings) {
    const shell_result result =
        shell("ulimit -c 0; " SPECIMEN("unit/core", "panic") " %s", row->name);
    VF_ASSERT_STARTS_WITH(result.output, row->output);
    VF_ASSERT_EQ(result.status, row->status);
}

VF_TEST(abort_when_everything_is_built_with_ndebug, .timeout = 120) {
    const shell_result result = shell(
        USER_CC
        " -DNDEBUG -D_GNU_SOURCE -O0 -Isrc src/core/*.c tests/unit/core/specimens/panic.c -pthread "
        "-o %s/panic && ulimit -c 0 && %s/panic default",
        scratch_folder(), scratch_folder());
    VF_ASSERT_STARTS_WITH(result.output, endings[0].output);
    VF_ASSERT_EQ(result.status, 128 + SIGABRT);
}

VF_TEST(a_long_sentence_is_cut) {
    VF_ASSERT_PANICS(VF_ERR_FAKE, vf_panic(VF_ERR_FAKE, "%02000d", 0));
    VF_ASSERT_EQ(vf_last_error(), vf_format("%01023d", 0));
}
