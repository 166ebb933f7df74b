#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("unit.port.exits");

#define EXITS SPECIMEN("unit/port", "exits")

VF_TEST(mains_handlers_run_once_and_a_tests_run_in_its_process) {
    VF_ASSERT_EQ(shell(EXITS " --verbose exits.plain").output,
                 "ok    exits.plain\n      output:\n        | the test's handler ran\n"
                 "1 passed, 0 failed, 0 skipped\nmain's handler ran\n");
}

VF_TEST(mains_handlers_run_in_no_process_that_exits_early) {
    if (strstr(TEST_CC, "clang") && strstr(TEST_CFLAGS, "=thread"))
        vf_skip("clang's TSan has an atexit of its own");
    const char *output = shell(EXITS " --verbose").output;
    VF_ASSERT_CONTAINS(output, "exited midway, with status 4");
    VF_ASSERT_EQ(strstr(output, "main's"), "main's handler ran\n");
    VF_ASSERT_CONTAINS(output, "3 passed, 1 failed");
}
