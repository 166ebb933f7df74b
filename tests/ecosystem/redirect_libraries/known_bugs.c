/* Short sweeps find real bugs, and name the function whose failure is mishandled. */
#include <vfake/test.h>

#include "support/shell.h"

VF_SUITE("ecosystem.redirect");

static const char *report_on(const char *library) {
    const shell_result result =
        shell(SPECIMEN("ecosystem/redirect_libraries", "known_bugs") " known_bugs.%s", library);
    VF_ASSERT_EQ(result.status, 1);
    return result.output;
}

VF_TEST(json_c_crashes_leaks_and_drops_a_member) {
    const char *report = report_on("json_c");
    VF_ASSERT_CONTAINS(report, "crashed with signal SIGSEGV");
    VF_ASSERT_CONTAINS(report, "failing only that call\n    at json_tokener_parse_ex (libjson-c");
    VF_ASSERT_CONTAINS(report, "actual:   \"{\\\"sizes\\\":[1,2]}\"");
    VF_ASSERT_CONTAINS(report, "at json_object_object_add_ex (libjson-c");
    VF_ASSERT_CONTAINS(report, "leak: 1 block");
}

VF_TEST(libconfuse_crashes_after_a_titled_section) {
    const char *report = report_on("libconfuse");
    VF_ASSERT_CONTAINS(report, "crashed with signal SIGSEGV");
    VF_ASSERT_CONTAINS(report, "failing only that call\n    at cfg_setopt (libconfuse");
}

VF_TEST(forking_at_each_point_gives_the_report_of_rerunning) {
    const char *const command =
        SPECIMEN("ecosystem/redirect_libraries", "known_bugs") " | grep -v 'last check'";
    const char *forked = shell("%s", command).output;
    VF_ASSERT_CONTAINS(forked, "0 passed, 2 failed");
    VF_ASSERT_EQ(shell("RERUN=1 %s", command).output, forked);
}
