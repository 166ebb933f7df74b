#include <dirent.h>
#include <mntent.h>
#include <sys/ipc.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/vfs.h>
#include <utime.h>

#include "places.h"
#include "support/machine.h"

VF_SUITE("redirect.names");
PLACES;

static const char *working_folder(void) {
    char *path = getcwd(NULL, 0);
    VF_ASSERT(path);
    const char *copy = vf_format("%s", path);
    free(path);
    return copy;
}

IN_EACH_PLACE(the_working_folder_moves_and_follows_a_rename) {
    VF_ASSERT_EQ(mkdir("a", 0777) | mkdir("a/b", 0777) | chdir("a/b"), 0);
    put("f", "x");
    VF_ASSERT_EQ(rename("../../a", "../../c"), 0);
    VF_ASSERT_EQ(working_folder(), vf_format("%s/c/b", home));
    VF_ASSERT_EQ(text_of("f"), "x");
    ASSERT_FAILS(chdir("f"), ENOTDIR);
    VF_ASSERT(!getcwd((char[2]){0}, 2) && errno == ERANGE);
    const int above = open("..", O_RDONLY | O_DIRECTORY);
    VF_ASSERT_EQ(fchdir(above) | close(above), 0);
    VF_ASSERT_EQ(text_of("b/f"), "x");
}

IN_EACH_PLACE(calls_start_at_an_open_folder) {
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    const int folder = open("d", O_RDONLY), fd = openat(folder, "f", O_WRONLY | O_CREAT, 0666);
    VF_ASSERT_EQ(mkdirat(folder, "sub", 0777) | symlinkat("f", folder, "s"), 0);
    VF_ASSERT_EQ(linkat(folder, "s", AT_FDCWD, "hard", AT_SYMLINK_FOLLOW), 0);
    VF_ASSERT_EQ(status_of("hard").st_ino, status_of("d/f").st_ino);
    VF_ASSERT_EQ(renameat(folder, "f", folder, "sub/g") | faccessat(folder, "sub/g", W_OK, 0), 0);
    char target[8] = "";
    VF_ASSERT_EQ(readlinkat(folder, "s", target, sizeof target), 1);
    struct stat status;
    VF_ASSERT_EQ(fstatat(folder, "s", &status, AT_SYMLINK_NOFOLLOW), 0);
    VF_ASSERT(S_ISLNK(status.st_mode));
    ASSERT_FAILS(unlinkat(folder, "sub", AT_REMOVEDIR), ENOTEMPTY);
    ASSERT_FAILS(openat(fd, "x", O_RDONLY), ENOTDIR);
    VF_ASSERT_EQ(unlinkat(folder, "sub/g", 0) | remove("d/sub") | close(folder) | close(fd), 0);
}

VF_TEST(an_open_folder_is_found_after_a_rename) {
    on_the_fake();
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    const int folder = open("d", O_PATH);
    VF_ASSERT_EQ(rename("d", "e") | mkdir("d", 0777) | mkdirat(folder, "x", 0777), 0);
    VF_ASSERT(S_ISDIR(status_of("e/x").st_mode));
    VF_ASSERT_EQ(close(folder), 0);
}

IN_EACH_PLACE(open_can_refuse_a_symlink_or_a_file) {
    put("f", "");
    VF_ASSERT_EQ(symlink("f", "s"), 0);
    ASSERT_FAILS(open("s", O_RDONLY | O_NOFOLLOW), ELOOP);
    ASSERT_FAILS(open("f", O_RDONLY | O_DIRECTORY), ENOTDIR);
}

IN_EACH_PLACE(modes_follow_the_umask) {
    VF_ASSERT_EQ(close(creat("plain", 0750)) | mkdir("folder", 0711), 0);
    VF_ASSERT_EQ(status_of("plain").st_mode, S_IFREG | 0750);
    VF_ASSERT_EQ(status_of("folder").st_mode, S_IFDIR | 0711);
    VF_ASSERT_EQ(umask(002), 022);
    VF_ASSERT_EQ(close(creat("shared", 0666)) | close(creat("plain", 0666)) | mkdir("team", 0777),
                 0);
    VF_ASSERT_EQ(status_of("shared").st_mode, S_IFREG | 0664);
    VF_ASSERT_EQ(status_of("plain").st_mode, S_IFREG | 0750);
    VF_ASSERT_EQ(status_of("team").st_mode, S_IFDIR | 0775);
    ASSERT_FAILS(access("shared", X_OK), EACCES);
}

IN_EACH_PLACE(attributes_change_by_path_and_by_descriptor) {
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(fchmod(fd, 0604) | fchown(fd, geteuid(), (gid_t)-1), 0);
    VF_ASSERT_EQ(status_of("f").st_mode & 07777, 0604);
    VF_ASSERT_EQ(status_of("f").st_uid, geteuid());
    VF_ASSERT_EQ(futimens(fd, (struct timespec[]){{1, 0}, {2, 3}}), 0);
    VF_ASSERT_EQ(utimensat(AT_FDCWD, "f", (struct timespec[]){{9, 0}, {0, UTIME_OMIT}}, 0), 0);
    VF_ASSERT_EQ(status_of("f").st_mtim.tv_nsec, 3);
    VF_ASSERT_EQ(utimes("f", (struct timeval[]){{1, 0}, {4, 5}}), 0);
    VF_ASSERT_EQ(status_of("f").st_mtim.tv_nsec, 5000);
    VF_ASSERT_EQ(utime("f", &(struct utimbuf){1, 6}), 0);
    VF_ASSERT_EQ(status_of("f").st_mtime, 6);
    ASSERT_FAILS(chown("missing", geteuid(), getegid()), ENOENT);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(realpath_follows_symlinks) {
    VF_ASSERT_EQ(mkdir("a", 0777) | mkdir("a/b", 0777) | symlink("a/b", "deep"), 0);
    VF_ASSERT_EQ(symlink(vf_format("%s/deep", home), "a/absolute") | symlink("loop", "loop"), 0);
    put("a/f", "");
    char path[VF_PATH_SIZE];
    VF_ASSERT_EQ(realpath("./a//absolute/../f", path), vf_format("%s/a/f", home));
    VF_ASSERT(!realpath("loop", path) && errno == ELOOP);
    VF_ASSERT(!realpath("a/missing", path) && errno == ENOENT);
}

IN_EACH_PLACE(temporary_names_are_new_and_private) {
    char first[] = "tXXXXXX", second[] = "tXXXXXX.c", folder[] = "dXXXXXX", bad[] = "tXXX";
    VF_ASSERT_EQ(close(mkstemp(first)) | close(mkstemps(second, 2)), 0);
    VF_ASSERT_NE(vf_format("%s.c", first), second);
    VF_ASSERT_EQ(status_of(first).st_mode, S_IFREG | 0600);
    VF_ASSERT_EQ(status_of(mkdtemp(folder)).st_mode, S_IFDIR | 0700);
    ASSERT_FAILS(mkstemp(bad), EINVAL);
}

IN_EACH_PLACE(a_folder_lists_its_names_with_their_types) {
    put("f", "");
    VF_ASSERT_EQ(mkdir("d", 0777) | symlink("f", "s"), 0);
    DIR *folder = opendir(".");
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder)); count++) {
        struct stat status;
        VF_ASSERT_EQ(fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW), 0);
        VF_ASSERT_EQ(entry->d_type, IFTODT(status.st_mode));
    }
    VF_ASSERT_EQ(count, 5);
    VF_ASSERT_EQ(unlink("s"), 0);
    rewinddir(folder);
    VF_ASSERT(readdir(folder));
    const long second = telldir(folder);
    const char *name = vf_format("%s", readdir(folder)->d_name);
    for (count = 2; readdir(folder);) count++;
    VF_ASSERT_EQ(count, 4);
    seekdir(folder, second);
    VF_ASSERT_EQ(readdir(folder)->d_name, name);
    VF_ASSERT_EQ(closedir(folder), 0);
    VF_ASSERT(!opendir("f") && errno == ENOTDIR);
}

static int is_not_empty(const struct dirent *entry) {
    return entry->d_type == DT_REG && status_of(entry->d_name).st_size > 0;
}

IN_EACH_PLACE(scandir_filters_and_sorts) {
    put("b", "x"), put("a", "x"), put("empty", "");
    struct dirent **entries = NULL;
    VF_ASSERT_EQ(scandir(".", &entries, is_not_empty, alphasort), 2);
    VF_ASSERT_EQ(vf_format("%s %s", entries[0]->d_name, entries[1]->d_name), "a b");
    free(entries[0]), free(entries[1]), free(entries);
}

VF_TEST_WITH(the_free_space_is_the_quota, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_set_quota(fake, 1 << 20);
    vf_redirect(.fs = fs);
    struct statvfs space;
    struct statfs linux_space;
    VF_ASSERT_EQ(statvfs("/", &space) | statfs("/", &linux_space), 0);
    VF_ASSERT_EQ(space.f_bavail * space.f_frsize, 1 << 20);
    VF_ASSERT_EQ(linux_space.f_bavail, space.f_bavail);
    VF_ASSERT_EQ(pathconf("/", _PC_NAME_MAX), 255);
}

IN_EACH_PLACE(renaming_a_folder_whose_name_begins_alike_leaves_the_working_one) {
    VF_ASSERT_EQ(mkdir("ab", 0777) | mkdir("a", 0777) | chdir("ab"), 0);
    put("f", "here");
    VF_ASSERT_EQ(rename("../a", "../z"), 0);
    VF_ASSERT_EQ(text_of("f"), "here");
    VF_ASSERT_EQ(text_of("..//ab/f"), "here");
    VF_ASSERT_EQ(access("../", F_OK), 0);
}

IN_EACH_PLACE(a_listing_whose_descriptor_was_closed_is_bad) {
    DIR *folder = opendir(".");
    VF_ASSERT_EQ(close(dirfd(folder)), 0);
    errno = 0;
    VF_ASSERT(!readdir(folder) && errno == EBADF);
    ASSERT_FAILS(closedir(folder), EBADF);
}

IN_EACH_PLACE(a_folder_can_be_left_by_dots_and_renamed_to_a_longer_name) {
    VF_ASSERT_EQ(mkdir("a", 0777) | mkdir("a/b", 0777) | mkdir("ab", 0777) | chdir("a/b"), 0);
    VF_ASSERT_EQ(rename("../../ab", "../../x") | rename("..//../a", "../../longer"), 0);
    char path[VF_PATH_SIZE];
    VF_ASSERT_EQ(getcwd(path, sizeof path), vf_format("%s/longer/b", home));
    VF_ASSERT_EQ(rename("../../longer", "../../s"), 0);
    VF_ASSERT_EQ(getcwd(path, sizeof path), vf_format("%s/s/b", home));
    if (!TEST_UNDER_QEMU) VF_ASSERT_EQ(realpath("/..", path), "/");
    struct stat status;
    VF_ASSERT_EQ(fstatat(AT_FDCWD, "", &status, AT_EMPTY_PATH), 0);
    VF_ASSERT_EQ(status.st_ino, status_of(".").st_ino);
}

VF_TEST_WITH(host_paths_are_copied_and_may_hold_dots, (vf_fs, fs)) {
    on_the_kernel();
    VF_ASSERT_EQ(mkdir("data", 0777), 0);
    put("data/..f", "real");
    char paths[] = "data//";
    vf_redirect(.fs = fs, .host_paths = paths);
    paths[0] = 'x';
    VF_ASSERT_EQ(text_of("data/..f"), "real");
    ASSERT_FAILS(open("data/..f", O_WRONLY), ENOENT);
    ASSERT_FAILS(open("data/new", O_RDONLY | O_CREAT, 0666), ENOENT);
}

VF_TEST(a_long_real_path_is_too_long, .variants = "fake,first_methods") {
    strcmp(vf_variant(), "fake") ? on_a_provider_with_the_first_methods() : on_the_fake();
    const char *name = vf_format("%0250d", 0);
    char *deep = vf_format("%s", name), path[VF_PATH_SIZE];
    for (int i = 0; i < 15; i++, deep = vf_format("%s/%s", deep, name))
        VF_ASSERT_EQ(mkdir(deep, 0777), 0);
    VF_ASSERT_EQ(mkdir(deep, 0777) | symlink(deep, "s") | mkdir(vf_format("s/%s", name), 0777), 0);
    VF_ASSERT(realpath("s", path));
    VF_ASSERT(!realpath(vf_format("s/%s", name), path) && errno == ENAMETOOLONG);
}

VF_TEST(the_older_functions_on_paths_use_the_provider) {
    const char *home = on_the_fake();
    put("f", "disk /mnt ext4 rw 0 0\n");
    VF_ASSERT_EQ(symlink("f", "s") | lutimes("s", (struct timeval[]){{1, 0}, {2, 3}}), 0);
    VF_ASSERT_EQ(futimesat(AT_FDCWD, "s", (struct timeval[]){{1, 0}, {9, 0}}), 0);
    VF_ASSERT(status_of("s").st_mtim.tv_nsec == 3000 && status_of("f").st_mtime == 9);
    char *folder = get_current_dir_name();
    VF_ASSERT_EQ(folder, home);
    free(folder);
    VF_ASSERT(ftok("f", 1) == ftok("s", 1) && ftok("f", 1) != ftok(".", 1));
    FILE *table = setmntent("f", "r");
    VF_ASSERT_EQ(getmntent(table)->mnt_dir, "/mnt");
    endmntent(table);
}

static long exchange(const char *first, const char *second) {
    return syscall(SYS_renameat2, (long)AT_FDCWD, first, (long)AT_FDCWD, second, 2L);
}

VF_TEST(two_names_can_be_exchanged) {
    on_the_fake();
    VF_ASSERT_EQ(mkdir("d", 0700), 0);
    put("d/inner", "one"), put("f", "two");
    ASSERT_FAILS(exchange("f", "none"), ENOENT);
    ASSERT_FAILS(exchange("d", "d/inner"), EINVAL);
    ASSERT_FAILS(exchange("d/inner", "d"), EINVAL);
    VF_ASSERT_EQ(exchange("d", "f"), 0);
    VF_ASSERT_EQ(text_of("f/inner"), "one");
    VF_ASSERT_EQ(text_of("d"), "two");
}

IN_EACH_PLACE(a_loop_of_symlinks_has_no_real_path) {
    VF_ASSERT_EQ(symlink("a", "b") | symlink("b", "a"), 0);
    VF_ASSERT(!realpath("a", (char[VF_PATH_SIZE]){0}) && errno == ELOOP);
}
