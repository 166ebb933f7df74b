#include "user.h"

#include <vfake/check/assert.h>

static const char *run(const char *script, bool must_succeed) {
    const shell_result result =
        shell("env -i PATH=\"$PATH\" REPOSITORY=\"$PWD\" HOME=%s sh -ec 'cd; . %s'",
              scratch_folder(), scratch_file("script.sh", script));
    VF_ASSERT_EQ(result.status == 0, must_succeed, "%s\nprinted:\n%s", script, result.output);
    return result.output;
}

const char *succeeds(const char *script) { return run(script, true); }

const char *fails(const char *script) { return run(script, false); }
