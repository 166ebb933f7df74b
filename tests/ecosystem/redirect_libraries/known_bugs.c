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
