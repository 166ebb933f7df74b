/* The manual's examples that need a real library. */
#include <vfake/test.h>

#include "support/shell.h"
#include "support/snippet.h"

VF_SUITE("ecosystem.redirect");

static const struct {
    const char *name, *part;
} examples[] = {{"z", "gzopen"}, {"sqlite3", "sqlite3_open"}};

VF_TEST_EACH((the_manuals_example_passes, .timeout = 120), examples) {
    const char *source = scratch_file("example.c", snippet_with("docs/redirect.md", row->part));
    const shell_result result = shell(
        USER_CC " %s -l%s " BUILD_DIR "/libvfake-redirect.a " USER_LIBS " -o %s.run && %s.run",
        source, row->name, source, source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
