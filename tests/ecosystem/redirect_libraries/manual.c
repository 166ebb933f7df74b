/* The manual's examples that need a real library. */
#include <vfake/test.h>

#include "support/shell.h"
#include "support/snippet.h"

VF_SUITE("ecosystem.redirect");

static const struct {
    const char *name, *page, *library, *part;
} examples[] = {{"readme", "README.md", "z", "gzopen"},
                {"zlib", "docs/redirect.md", "z", "gzopen"},
                {"sqlite", "docs/redirect.md", "sqlite3", "sqlite3_open"}};

VF_TEST_EACH((the_manuals_example_passes, .timeout = 120), examples) {
    const char *source = scratch_file("example.c", snippet_with(row->page, row->part));
    const shell_result result = shell(
        USER_CC " %s -l%s " BUILD_DIR "/libvfake-redirect.a " USER_LIBS " -o %s.run && %s.run",
        source, row->library, source, source);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
