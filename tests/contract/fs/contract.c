/* What every vf_fs promises. The errors of each operation are in scenarios.txt. */
#include <vfake/fakes/fs.h>
#include <vfake/test.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/machine.h"
#include "unprivileged.h"

VF_SUITE("contract.fs");

static vf_fs open_real(void) {
    const char *folder = enter_unprivileged_folder();
    return open_system_fs(factory_for_test(), folder);
}

static vf_fs open_fake(void) {
    return vf_fake_fs_resource(vf_fake_fs_new(&(vf_fake_fs_options){.clock = vf_system_clock()}));
}

VF_PROVIDERS(providers, vf_fs, {"real", open_real}, {"fake", open_fake});

enum { CREATE = VF_OPEN_READ | VF_OPEN_WRITE | VF_OPEN_CREATE };

static vf_file open_file(vf_fs fs, const char *path, int flags) {
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, path, flags, &file), 0, "%s", path);
    return file;
}

static vf_stat stat_of(vf_fs fs, const char *path) {
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_lstat(fs, path, &status), 0, "%s", path);
    return status;
}

VF_CONTRACT(a_whole_file_is_read_as_it_was_written, providers, fs) {
    enum { SIZE = 300001 };
    char *bytes = vf_alloc(SIZE);
    for (size_t i = 0; i < SIZE; i++) bytes[i] = (char)(i % 127);
    VF_ASSERT_EQ(vf_fs_write_file(fs, "f", bytes, SIZE), 0);
    VF_ASSERT_FILE_BYTES(fs, "f", bytes, SIZE);
    VF_ASSERT_EQ(vf_fs_write_file(fs, "f", NULL, 0), 0);
    vf_contents contents = {0};
    VF_ASSERT_EQ(vf_fs_read_file(fs, "missing", &contents), -ENOENT);
    VF_ASSERT_EQ(vf_fs_read_file(fs, ".", &contents), -EISDIR);
    VF_ASSERT_EQ(vf_fs_read_file(fs, "f", &contents), 0);
    vf_defer(free, contents.bytes);
    VF_ASSERT_EQ(contents.bytes, "");
}

VF_CONTRACT(parents_are_made_but_not_the_path, providers, fs) {
    VF_ASSERT_EQ(vf_fs_make_parents(fs, "a//b/f"), 0);
    VF_ASSERT_EQ(vf_fs_make_parents(fs, "a/b/f"), 0);
    VF_ASSERT_MISSING(fs, "a/b/f");
    VF_ASSERT_EQ(vf_fs_write_file(fs, "a/b/f", "x", 1), 0);
    VF_ASSERT_EQ(vf_fs_make_parents(fs, "a/b/f/g"), -ENOTDIR);
    VF_ASSERT_EQ(vf_fs_symlink(fs, "a", "l"), 0);
    VF_ASSERT_EQ(vf_fs_make_parents(fs, "l/c/"), 0);
    VF_ASSERT_EXISTS(fs, "a/c");
    VF_ASSERT_EQ(vf_fs_make_parents(fs, memset(vf_alloc(5001), 'n', 5000)), -ENAMETOOLONG);
}

VF_CONTRACT(a_closed_file_never_becomes_another, providers, fs) {
    const vf_file first = open_file(fs, "first", CREATE);
    VF_ASSERT_EQ(vf_file_name(first), "first");
    VF_ASSERT_EQ(vf_file_close(first), 0);
    const vf_file second = open_file(fs, "second", CREATE);
    VF_ASSERT_DISPOSED(first);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, vf_file_write(first, "x", 1));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, vf_file_close(first));
    VF_ASSERT_STATUS(vf_file_dispose(first), VF_ERR_DISPOSED);
    VF_ASSERT_OK(vf_file_dispose(second));
    VF_ASSERT_DISPOSED(second);
    VF_ASSERT_FILE(fs, "second", "");
}

VF_CONTRACT(it_is_disposed_after_its_files, providers, fs) {
    const vf_file file = open_file(fs, "f", CREATE);
    VF_ASSERT_STATUS(vf_fs_dispose(fs), VF_ERR_IN_USE);
    VF_ASSERT_EQ(vf_file_close(file), 0);
    VF_ASSERT_OK(vf_fs_dispose(fs));
    VF_ASSERT_DISPOSED(fs);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, vf_fs_mkdir(fs, "d"));
    VF_ASSERT_STATUS(vf_fs_dispose(fs), VF_ERR_DISPOSED);
}

VF_CONTRACT(bad_arguments_change_nothing, providers, fs) {
    vf_file file = {0};
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_CREATE, &file), -EINVAL);
    VF_ASSERT_EQ(vf_fs_open(fs, "f", CREATE | 128, &file), -EINVAL);
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_READ, &file), -ENOENT);
    VF_ASSERT(!file.impl);
    file = open_file(fs, "f", CREATE);
    VF_ASSERT_EQ(vf_file_seek(file, 0, (vf_seek_origin)3), -EINVAL);
    VF_ASSERT_EQ(vf_file_pwrite(file, "ab", 2, INT64_MAX - 1), -EINVAL);
    VF_ASSERT_EQ(vf_file_close(file), 0);
}

VF_CONTRACT(stat_tells_files_apart, providers, fs) {
    vf_file_close(open_file(fs, "secret", CREATE | VF_OPEN_PRIVATE));
    VF_ASSERT_EQ(vf_fs_link(fs, "secret", "same"), 0);
    VF_ASSERT_EQ(vf_fs_symlink(fs, "secret", "l"), 0);
    VF_ASSERT_EQ(vf_fs_mkdir(fs, "d"), 0);
    VF_ASSERT_EQ(stat_of(fs, "secret").mode, 0600);
    VF_ASSERT_EQ(stat_of(fs, "same").id, stat_of(fs, "secret").id);
    VF_ASSERT_NE(stat_of(fs, "l").id, stat_of(fs, "secret").id);
    VF_ASSERT_EQ(stat_of(fs, "l").size, 6);
    VF_ASSERT_EQ(stat_of(fs, ".").size, 0);
    VF_ASSERT_EQ(stat_of(fs, ".").links, 1);
}

VF_CONTRACT(a_change_sets_the_modification_time, providers, fs) {
    const vf_file file = open_file(fs, "f", CREATE);
    VF_ASSERT_EQ(vf_fs_set_modified(fs, "f", -1500000001), 0);
    VF_ASSERT_EQ(stat_of(fs, "f").modified, -1500000001);
    VF_ASSERT_EQ(vf_file_write(file, "x", 1), 1);
    VF_ASSERT_NEAR(stat_of(fs, "f").modified, vf_clock_wall(vf_system_clock()), VF_MINUTE);
    VF_ASSERT_EQ(vf_file_close(file), 0);
}

VF_CONTRACT(readlink_never_cuts_a_target_short, providers, fs) {
    char target[4] = "";
    VF_ASSERT_EQ(vf_fs_symlink(fs, "abc", "l"), 0);
    VF_ASSERT_EQ(vf_fs_readlink(fs, "l", target, 3), -ERANGE);
    VF_ASSERT_EQ(vf_fs_readlink(fs, "l", target, 4), 3);
    VF_ASSERT_EQ(target, "abc");
}

VF_CONTRACT(forty_symlinks_are_followed_and_no_more, providers, fs) {
    VF_ASSERT_EQ(vf_fs_mkdir(fs, "0"), 0);
    for (int i = 1; i <= 41; i++) vf_fs_symlink(fs, vf_format("%d", i - 1), vf_format("%d", i));
    vf_stat status;
    VF_ASSERT_EQ(vf_fs_stat(fs, "40", &status), 0);
    VF_ASSERT_EQ(vf_fs_stat(fs, "41", &status), -ELOOP);
    VF_ASSERT_EQ(vf_fs_stat(fs, "20/../21", &status), -ELOOP);
}

VF_CONTRACT(an_open_folder_knows_where_it_has_moved, providers, fs) {
    char top[VF_PATH_SIZE], path[VF_PATH_SIZE];
    VF_ASSERT_EQ(vf_fs_make_parents(fs, "top/a/b/"), 0);
    const int length = vf_fs_real_path(fs, "top/a/..", top, sizeof top);
    const vf_file folder = open_file(fs, "top/a/b", VF_OPEN_READ);
    VF_ASSERT_EQ(vf_fs_rename(fs, "top/a", "top/c"), 0);
    VF_ASSERT_EQ(vf_file_folder_path(folder, path, (size_t)length + 4), -ERANGE);
    VF_ASSERT_EQ(vf_file_folder_path(folder, path, (size_t)length + 5), length + 4);
    VF_ASSERT_EQ(path, vf_format("%s/c/b", top));
    VF_ASSERT_EQ(vf_fs_rmdir(fs, "top/c/b"), 0);
    VF_ASSERT_EQ(vf_file_folder_path(folder, path, sizeof path), -ENOENT);
    VF_ASSERT_EQ(vf_file_close(folder), 0);
    if (TEST_UNDER_QEMU) return;
    VF_ASSERT_EQ(vf_fs_real_path(fs, "/", path, 2), 1);
    VF_ASSERT_EQ(path, "/");
}

VF_CONTRACT(a_removed_file_takes_a_mode_and_a_time_after_2038, providers, fs) {
    const int64_t year_2040 = INT64_C(2208988800) * VF_SECOND;
    const vf_file file = open_file(fs, "f", CREATE);
    VF_ASSERT_EQ(vf_fs_set_modified(fs, "f", year_2040), 0);
    VF_ASSERT_EQ(stat_of(fs, "f").modified, year_2040);
    VF_ASSERT_EQ(vf_fs_unlink(fs, "f"), 0);
    VF_ASSERT_EQ(vf_file_chmod(file, 0400), 0);
    VF_ASSERT_EQ(vf_file_set_modified(file, year_2040 + 1), 0);
    vf_stat status;
    VF_ASSERT_EQ(vf_file_stat(file, &status), 0);
    VF_ASSERT_EQ(status.mode, 0400);
    VF_ASSERT_EQ(status.modified, year_2040 + 1);
    VF_ASSERT_EQ(vf_file_close(file), 0);
}

VF_CONTRACT(some_of_the_space_is_available, providers, fs) {
    vf_space space;
    VF_ASSERT_EQ(vf_fs_space(fs, "missing", &space), -ENOENT);
    VF_ASSERT_EQ(vf_fs_space(fs, ".", &space), 0);
    VF_ASSERT_GT(space.available, 100000);
    VF_ASSERT_GE(space.total, space.available);
}

static int remove_until_c(const char *name, void *fs) {
    return strcmp(name, "c") == 0 ? 7 : vf_fs_rmdir(*(vf_fs *)fs, name);
}

VF_CONTRACT(a_visitor_may_change_the_folder_and_end_the_listing, providers, fs) {
    for (const char *name = "dacb"; *name; name++) vf_fs_mkdir(fs, (char[]){*name, '\0'});
    VF_ASSERT_EQ(vf_fs_list(fs, ".", remove_until_c, &fs), 7);
    VF_ASSERT_MISSING(fs, "a");
    VF_ASSERT_MISSING(fs, "b");
    VF_ASSERT_EXISTS(fs, "d");
}

static void *append_lines(void *fs) {
    for (int i = 0; i < 200; i++) {
        const vf_file file = open_file(*(vf_fs *)fs, "log", CREATE | VF_OPEN_APPEND);
        VF_ASSERT_EQ(vf_file_write(file, "line\n", 5), 5);
        VF_ASSERT_EQ(vf_file_close(file), 0);
    }
    return NULL;
}

VF_CONTRACT(appends_from_several_threads_all_arrive, providers, fs) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        VF_ASSERT_EQ(pthread_create(&threads[i], NULL, append_lines, &fs), 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    VF_ASSERT_EQ(stat_of(fs, "log").size, 4 * 200 * 5);
}
