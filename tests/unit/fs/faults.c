/* Every operation is a fault point, and the helpers bear that. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <stdlib.h>

#include "support/shell.h"

VF_SUITE("unit.fs.faults");

VF_TEST(every_operation_is_a_fault_point) {
    const shell_result run = shell(SPECIMEN("unit/fs", "verdicts") " verdicts.every_operation");
    VF_ASSERT_CONTAINS(run.output, "sweep: 22 points");
    VF_ASSERT_EQ(run.status, 0);
}

static int copy_through_helpers(vf_fs fs) {
    vf_contents contents;
    int error = vf_fs_read_file(fs, "d/f", &contents);
    if (error) return error;
    error = vf_fs_make_parents(fs, "d/e/g");
    if (!error) error = vf_fs_write_file(fs, "d/e/g", contents.bytes, contents.size);
    free(contents.bytes);
    return error;
}

VF_TEST(the_helpers_report_every_failure_and_leave_nothing_open, .sweep = true) {
    vf_fake_fs *fake = vf_fake_fs_new(&(vf_fake_fs_options){.max_read = 2, .max_write = 2});
    vf_fake_fs_put(fake, "d/f", "hello");
    const int error = copy_through_helpers(vf_fake_fs_resource(fake));
    VF_ASSERT_EQ(error < 0, vf_faulted());
    if (!vf_faulted()) VF_ASSERT_FILE(vf_fake_fs_resource(fake), "d/e/g", "hello");
}

VF_TEST(the_helpers_carry_on_after_an_interruption, .variants = "open,read,write,stat,mkdir") {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "d/f", "hello");
    vf_fake_fs_fail(fake, vf_variant(), .error = EINTR, .times = 2);
    VF_ASSERT_EQ(copy_through_helpers(vf_fake_fs_resource(fake)), 0);
    VF_ASSERT_FILE(vf_fake_fs_resource(fake), "d/e/g", "hello");
}

static const struct {
    const char *name, *message;
} verdicts[] = {
    {"left_open",
     "the file \"log\", opened for writing, was left open; close it with vf_file_close"},
    {"stream_left_open", "was left open; close it with fclose"},
    {"missing", "\"saves/2\": No such file or directory\nthe fake file system held:\n    saves/\n"},
    {"exists", "\"saves/1\": it exists"},
    {"unreadable", "\"saves\": Is a directory"},
    {"other_text", "actual:   \"one\""},
    {"text_with_a_nul", "VF_ASSERT_FILE("},
    {"other_bytes", "failed: slot 1"},
};

VF_TEST_EACH(the_test_fails_for, verdicts) {
    const shell_result run = shell(SPECIMEN("unit/fs", "verdicts") " verdicts.%s", row->name);
    VF_ASSERT_CONTAINS(run.output, row->message, "%s", run.output);
    VF_ASSERT_LACKS(run.output, "crashed");
    VF_ASSERT_EQ(run.status, 1);
}
