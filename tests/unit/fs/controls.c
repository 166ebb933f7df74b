/* What the fake adds to the contract. */
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.fs.controls");

static vf_fake_fs *fake;
static vf_fs fs;

#define START(...) start(&(vf_fake_fs_options){__VA_ARGS__})

static void start(const vf_fake_fs_options *options) {
    fake = vf_fake_fs_new(options);
    fs = vf_fake_fs_resource(fake);
}

static vf_file create(const char *path) {
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, path, VF_OPEN_READ | VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    return file;
}

VF_TEST(set_up_ignores_limits_permissions_and_failures) {
    START(.quota = 1, .max_write = 1);
    vf_fake_fs_put(fake, "locked/", NULL);
    VF_ASSERT_EQ(vf_fs_chmod(fs, "locked", 0), 0);
    vf_fake_fs_fail(fake, "*");
    vf_fake_fs_put(fake, "locked/a/f", "text");
    VF_ASSERT_FILE(fs, "locked/a/f", "text");
    VF_ASSERT_EQ(vf_fs_rmdir(fs, "x"), -EIO);
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_fs_put(fake, "locked/a/f/g", ""));
    VF_ASSERT_CONTAINS(vf_last_error(), "\"locked/a/f/g\": Not a directory");
}

VF_TEST(the_tree_is_printed_in_order) {
    start(NULL);
    vf_fake_fs_put(fake, "saves/slot 1", "line\n");
    vf_fake_fs_put_bytes(fake, "big", memset(vf_alloc(41), 'x', 41), 41);
    vf_fs_symlink(fs, "slot 1", "saves/latest");
    vf_fs_chmod(fs, "saves", 0);
    VF_ASSERT_EQ(vf_fake_fs_tree(fake),
                 "big \"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\"... (41 bytes)\n"
                 "saves/ (mode 000)\n"
                 "  latest -> slot 1\n"
                 "  slot 1 \"line\\n\"\n");
}

VF_TEST(relative_paths_start_at_the_chosen_folder) {
    START(.folder = "/home/me");
    vf_fake_fs_put(fake, "f", "x");
    vf_fs_symlink(fs, "/home", "l");
    VF_ASSERT_FILE(fs, "//../home/me/l/me/f", "x");
    VF_ASSERT_EQ(vf_fs_rmdir(fs, "/"), -EBUSY);
    VF_ASSERT_EQ(vf_fs_mkdir(fs, "/"), -EEXIST);
    vf_fs_unlink(fs, "f");
    vf_fs_unlink(fs, "l");
    VF_ASSERT_EQ(vf_fs_rmdir(fs, "../me"), 0);
    VF_ASSERT_EQ(vf_fs_mkdir(fs, "d"), -ENOENT);
}

VF_TEST(a_quota_cuts_a_write_short_then_refuses) {
    START(.quota = 5);
    const vf_file file = create("f");
    VF_ASSERT_EQ(vf_file_write(file, "abcdefg", 7), 5);
    VF_ASSERT_EQ(vf_file_write(file, "fg", 2), -ENOSPC);
    VF_ASSERT_EQ(vf_file_pwrite(file, "XYZ", 3, 3), 2);
    VF_ASSERT_EQ(vf_file_truncate(file, 1000000), 0);
    VF_ASSERT_EQ(vf_fs_unlink(fs, "f"), 0);
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 5);
    vf_file_close(file);
    VF_ASSERT_EQ(vf_fs_write_file(fs, "g", "12345", 5), 0);
    vf_fake_fs_set_quota(fake, 0);
    VF_ASSERT_EQ(vf_fs_write_file(fs, "g", "1", 1), -ENOSPC);
}

VF_TEST(a_hole_costs_nothing_up_to_the_largest_offset) {
    START(.quota = 5000);
    const vf_file file = create("f");
    char bytes[3];
    VF_ASSERT_EQ(vf_file_pwrite(file, "x", 1, INT64_C(1) << 40), 1);
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 1);
    VF_ASSERT_EQ(vf_file_pwrite(file, "y", 1, INT64_MAX - 1), 1);
    VF_ASSERT_EQ(vf_file_pread(file, bytes, 3, (INT64_C(1) << 40) - 1), 3);
    VF_ASSERT_BYTES(bytes, 3, "\0x\0", 3);
    vf_file_close(file);
    vf_file appender;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE | VF_OPEN_APPEND, &appender), 0);
    VF_ASSERT_EQ(vf_file_write(appender, "z", 1), -EFBIG);
    vf_file_close(appender);
}

VF_TEST(open_files_are_limited) {
    START(.max_open = 1);
    vf_file first = create("a"), second;
    VF_ASSERT_EQ(vf_fs_open(fs, "b", VF_OPEN_WRITE | VF_OPEN_CREATE, &second), -EMFILE);
    VF_ASSERT_EQ(vf_fs_list(fs, ".", NULL, NULL), -EMFILE);
    VF_ASSERT_MISSING(fs, "b");
    VF_ASSERT_FILE(fs, "a", "");
    vf_file_close(first);
    vf_file_close(create("b"));
}

VF_TEST(reads_and_writes_can_be_short) {
    START(.max_read = 2, .max_write = 3);
    const vf_file file = create("f");
    char bytes[8];
    VF_ASSERT_EQ(vf_file_write(file, "abcde", 5), 3);
    VF_ASSERT_EQ(vf_file_pread(file, bytes, sizeof bytes, 0), 2);
    VF_ASSERT_EQ(vf_file_write_all(file, "defgh", 5), 0);
    VF_ASSERT_FILE(fs, "f", "abcdefgh");
    vf_file_close(file);
}

VF_TEST(times_come_from_the_clock) {
    vf_fake_clock *clock = vf_fake_clock_new(&(vf_fake_clock_options){.wall = 100});
    START(.clock = vf_fake_clock_resource(clock));
    const vf_file file = create("f");
    vf_fake_clock_advance(clock, 20);
    vf_file_write(file, "x", 1);
    vf_stat status, folder;
    vf_file_stat(file, &status);
    vf_fs_stat(fs, ".", &folder);
    VF_ASSERT_EQ(status.modified, 120);
    VF_ASSERT_EQ(folder.modified, 100);
    vf_file_close(file);
}

static void note_change(const vf_fs_change *change, void *context) {
    const char **heard = context;
    vf_stat status;
    *heard = vf_format("%s%d %s %s %d+%d %d|", *heard, (int)change->kind,
                       change->from ? change->from : "-", change->path, (int)change->offset,
                       (int)change->size, vf_fs_stat(fs, change->path, &status) == 0);
}

VF_TEST(the_listener_hears_each_change_and_may_look_around) {
    const char *heard = "";
    START(.on_change = note_change, .context = &heard);
    vf_fake_fs_put(fake, "old", "");
    VF_ASSERT_EQ(vf_fs_write_file(fs, "f", "abc", 3), 0);
    vf_fs_rename(fs, "f", "g");
    vf_fs_rmdir(fs, "g");
    vf_fs_unlink(fs, "g");
    VF_ASSERT_EQ(heard, vf_format("%d - f 0+0 1|%d - f 0+3 1|%d f g 0+0 1|%d - g 0+0 0|",
                                  VF_FS_CREATE, VF_FS_WRITE, VF_FS_RENAME, VF_FS_UNLINK));
}

VF_TEST(a_chosen_operation_fails_and_a_failed_close_closes) {
    start(NULL);
    const vf_file a = create("a"), b = create("b");
    vf_fake_fs_fail(fake, "write", .path = "b", .error = EDQUOT);
    vf_fake_fs_fail(fake, "close");
    VF_ASSERT_EQ(vf_file_write(a, "x", 1), 1);
    VF_ASSERT_EQ(vf_file_write(b, "x", 1), -EDQUOT);
    VF_ASSERT_FILE(fs, "b", "");
    VF_ASSERT_EQ(vf_file_close(a), -EIO);
    VF_ASSERT_DISPOSED(a);
    VF_ASSERT_EQ(vf_file_close(b), 0);
}

static void expect_a_missing_file(void) { VF_ASSERT_FILE(fs, "none", ""); }

VF_TEST(an_assertion_on_a_missing_file_fails) {
    start(NULL);
    VF_ASSERT(failure_of(expect_a_missing_file));
}

VF_TEST(space_is_left_alone_for_a_bad_path) {
    START(.quota = 5);
    vf_space space = {1, 1};
    VF_ASSERT_EQ(vf_fs_space(fs, "none", &space), -ENOENT);
    VF_ASSERT_BYTES(&space, sizeof space, (&(vf_space){1, 1}), sizeof space);
}

VF_TEST(a_folder_that_cannot_be_made_panics_with_its_cause) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, START(.folder = vf_format("/%0300d", 0)));
    VF_ASSERT_CONTAINS(vf_last_error(), "cannot make the .folder");
}

static int count_name(const char *name, void *count) { return (void)name, ++*(int *)count, 0; }

VF_TEST(a_folder_that_was_once_large_is_listed_as_quickly_as_a_small_one, .timeout = 120) {
    enum { NAMES = 70000 };
    start(NULL);
    for (int i = 0; i < NAMES; i++) vf_fake_fs_put(fake, vf_format("%d", i), "");
    for (int i = 1; i < NAMES; i++) vf_fs_unlink(fs, vf_format("%d", i));
    int count = 0;
    for (int i = 0; i < NAMES; i++) vf_fs_list(fs, ".", count_name, &count);
    VF_ASSERT_EQ(count, NAMES);
}
