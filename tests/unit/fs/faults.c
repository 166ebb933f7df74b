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
    {"bytes_of_a_longer_text", "VF_ASSERT_FILE_BYTES("},
    {"missing_from_the_kernel", "\"no such file\": No such file or directory"},
    {"empty_path", "an empty path names nothing"},
    {"far_too_long", "\"f\": File too large"},
    {"no_text", "expected: NULL"},
    {"missing_from_nothing", "held:\n    (nothing)\n"},
    {"missing_from_many", "    28 \"\"\n    29 \"\"\n    ...\n"},
    {"missing_behind_a_loop", "\"l/f\": "},
    {"many_left_open.10",
     "\"9\", opened for reading, was left open; close it with vf_file_close\n"},
    {"many_left_open.12", "and 2 more\n"},
};

VF_TEST_EACH(the_test_fails_for, verdicts) {
    const shell_result run = shell(SPECIMEN("unit/fs", "verdicts") " verdicts.%s", row->name);
    VF_ASSERT_CONTAINS(run.output, row->message, "%s", run.output);
    VF_ASSERT_LACKS(run.output, "crashed");
    VF_ASSERT_EQ(run.status, 1);
}

static const struct {
    const char *name, *noise;
} quiet_verdicts[] = {
    {"many_left_open.10", "more"},
    {"many_left_open.12", "\"10\""},
    {"fails_while_open", "left open"},
    {"missing", "(nothing)"},
    {"exists", "..."},
    {"fails_for_another_reason", "saves"},
};

VF_TEST_EACH(the_report_says_no_more_than_it_must_for, quiet_verdicts) {
    const shell_result run = shell(SPECIMEN("unit/fs", "verdicts") " verdicts.%s", row->name);
    VF_ASSERT_LACKS(run.output, row->noise);
    VF_ASSERT_EQ(run.status, 1);
}

VF_TEST(the_fake_keeps_no_memory_and_no_lock) {
    const shell_result run = shell(SPECIMEN("unit/fs", "tidy"));
    VF_ASSERT_LACKS(run.output, "untidy");
    VF_ASSERT_EQ(run.status, 0, "%s", run.output);
}

static vf_fs wrapped;

static int open_wrapped(vf_fs self, const char *path, int flags, vf_file *out) {
    VF_ASSERT_EQ(self.handle, 0);
    return vf_fs_open(wrapped, path, flags, out);
}

static int lstat_wrapped(vf_fs self, const char *path, vf_stat *out) {
    VF_ASSERT_EQ(self.handle, 0);
    return vf_fs_lstat(wrapped, path, out);
}

VF_TEST(assertions_on_a_users_provider_reach_no_fault_point, .sweep = true) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "f", "x");
    wrapped = vf_fake_fs_resource(fake);
    static const vf_fs_impl wrapper = {.open = open_wrapped, .lstat = lstat_wrapped};
    const vf_fs fs = vf_fs_create_custom(0, &wrapper);
    VF_ASSERT_EXISTS(fs, "f");
    VF_ASSERT_MISSING(fs, "f/g");
    VF_ASSERT_FILE(fs, "f", "x");
    VF_ASSERT(!vf_faulted());
    const int error = vf_fs_mkdir(wrapped, "d"); /* a sweep with no point fails */
    VF_ASSERT_EQ(error < 0, vf_faulted());
}
