/* Saving a file in four ways. Power cuts catch the first three, each for its own reason. */
#include <vfake/test.h>

#include "save.h"
#include "support/shell.h"
#include "survives.h"

VF_SUITE("examples.safe_save");

static const char *failure_of(const char *test) {
    const shell_result run =
        shell(SPECIMEN("examples/safe_save", "unsafe_saves") " unsafe_saves.%s", test);
    VF_ASSERT_EQ(run.status, 1, "%s", run.output);
    return run.output;
}

VF_TEST(overwriting_in_place_destroys_the_old_save_first) {
    VF_ASSERT_CONTAINS(failure_of("in_place"),
                       "    1. truncate \"save\" to 0: kept, though not synced\n"
                       "    -- the power fails, before: write \"save\", 7 bytes at 0\n");
}

VF_TEST(a_rename_can_reach_the_disk_before_the_data) {
    VF_ASSERT_CONTAINS(failure_of("by_rename"),
                       "    2. write \"save.tmp\", 7 bytes at 0: LOST; its file was not synced\n"
                       "    3. rename \"save.tmp\" to \"save\": kept, though not synced\n");
}

VF_TEST(syncing_the_file_does_not_sync_its_name) {
    VF_ASSERT_CONTAINS(failure_of("with_file_sync"),
                       "    4. rename \"save.tmp\" to \"save\": LOST; its folder was not synced\n"
                       "    5. acknowledge\n");
}

VF_TEST(syncing_the_folder_too_is_safe) { assert_survives_power_cuts(save_with_folder_sync); }

VF_TEST(and_stays_safe_when_any_call_fails, .sweep = true) {
    assert_survives_power_cuts(save_with_folder_sync);
}
