/* A twin of the kernel and the fake file system catches each planted drift. */
#include <vfake/test.h>

#include <string.h>

#include "support/shell.h"

VF_SUITE("ecosystem.fs_drifts");

static const struct {
    const char *name, *call;
    int most_steps;
} drifts[] = {{"errno", "vf_fs.unlink(", 2},
              {"rename", "vf_fs.rename(", 4},
              {"link", "stat(", 3},
              {"append", "vf_file.seek(", 4},
              {"data", "vf_file.", 3}};

/* On a disk the tries would take too long. */
VF_TEST_EACH((a_drift_shrinks_to_a_few_steps, .timeout = 300), drifts) {
    const char *report = shell("[ -w /dev/shm ] && export TMPDIR=/dev/shm; " SPECIMEN(
                                   "ecosystem/fs_drifts", "drifts") " drifts.in.%s",
                               row->name)
                             .output;
    VF_ASSERT_CONTAINS(report, "this is its case, shrunk");
    const char *difference = strstr(report, "a twin's sides differ at"),
               *steps = strstr(report, "case differs");
    VF_ASSERT(difference && steps, "%s", report);
    VF_ASSERT_CONTAINS(vf_format("%.45s", difference), row->call);
    int count = 0;
    while ((steps = strstr(steps + 1, " => "))) count++;
    VF_ASSERT(count >= 1 && count <= row->most_steps, "%s", report);
}
