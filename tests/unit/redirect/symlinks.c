#include <dirent.h>
#include <sys/statvfs.h>

#include <vfake/fakes/random.h>

#include "places.h"

VF_SUITE("redirect.symlinks");
VF_PROVIDERS(places, const char *, MAIN_PLACES);

/* A test in the place "fake" is traced to show that it reaches no real file, and these must. */
VF_PROVIDERS(places_with_host, const char *, {"kernel", on_the_kernel},
             {"fake_and_host", on_the_fake});

VF_CONTRACT(a_link_leads_to_a_device, places_with_host, home) {
    VF_ASSERT_EQ(symlink("/dev/null", "log") | symlink("log", "again"), 0);
    put("again", "gone");
    VF_ASSERT_EQ(text_of("log"), "");
    struct stat status;
    VF_ASSERT(stat("log", &status) == 0 && S_ISCHR(status.st_mode));
    VF_ASSERT(S_ISLNK(status_of("log").st_mode));
    VF_ASSERT_EQ(access("log", W_OK), 0);
    VF_ASSERT_EQ(realpath("again", (char[VF_PATH_SIZE]){0}), "/dev/null");
    ASSERT_FAILS(open("log", O_WRONLY | O_NOFOLLOW), ELOOP);
    ASSERT_FAILS(open("log", O_WRONLY | O_CREAT | O_EXCL, 0666), EEXIST);

    VF_ASSERT_EQ(symlink("/dev", "devices"), 0);
    FILE *full = fopen("devices/full", "w");
    VF_ASSERT(full && fputs("x", full) >= 0);
    ASSERT_FAILS(fclose(full), ENOSPC);
}

VF_CONTRACT(a_link_leads_to_a_host_folder, places_with_host, home) {
    VF_ASSERT_EQ(symlink("/proc/self", "me"), 0);
    VF_ASSERT_CONTAINS(text_of("me/status"), "Name:");
    VF_ASSERT(S_ISREG(status_of("me/status").st_mode));
    VF_ASSERT_GT(readlink("me/exe", (char[8]){0}, 8), 0);
    VF_ASSERT_EQ(statvfs("me", &(struct statvfs){0}), 0);
    DIR *folder = opendir("me");
    VF_ASSERT(folder && readdir(folder));
    VF_ASSERT_EQ(closedir(folder) | chdir("me"), 0);
    VF_ASSERT_CONTAINS(text_of("status"), "Name:");
}

VF_TEST_WITH(a_link_reaches_no_more_than_its_target_would, (vf_fs, fs)) {
    const char *real = on_the_kernel();
    VF_ASSERT_EQ(mkdir("shown", 0777), 0);
    put("shown/f", "real"), put("hidden", "real");
    vf_redirect(.fs = fs, .host_paths = vf_format("%s/shown", real));
    VF_ASSERT_EQ(symlink(real, "link") | symlink("loop", "loop"), 0);
    VF_ASSERT_EQ(text_of("link/shown/f"), "real");
    ASSERT_FAILS(access("link/shown/f", W_OK), EACCES);
    ASSERT_FAILS(open("link/shown/f", O_WRONLY | O_TRUNC), ENOENT);
    ASSERT_FAILS(creat("link/shown/new", 0666), ENOENT);
    ASSERT_FAILS(unlink("link/shown/f"), ENOENT);
    ASSERT_FAILS(open("link/hidden", O_RDONLY), ENOENT);
    ASSERT_FAILS(open("link/shown/../hidden", O_RDONLY), ENOENT);
    ASSERT_FAILS(creat("loop", 0666), ELOOP);
}

VF_TEST_WITH(a_device_is_not_created_in_the_fake, (vf_fs, fs), (vf_random, random),
             (vf_fake_random *, fake)) {
    vf_redirect(.fs = fs, .random = random);
    VF_ASSERT_EQ(mkdir("/dev", 0777) | mkdir("/var", 0777), 0);
    VF_ASSERT_EQ(symlink("../dev/null", "/var/log") | symlink("/dev/urandom", "seed"), 0);
    put("/var/log", "gone");
    VF_ASSERT_MISSING(fs, "/dev/null");
    vf_fake_random_fail(fake, "bytes", .error = EAGAIN);
    const int fd = open("seed", O_RDONLY);
    ASSERT_FAILS(read(fd, (char[1]){0}, 1), EAGAIN);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_link_itself_can_be_opened_as_a_path) {
    VF_ASSERT_EQ(symlink("nowhere", "link"), 0);
    const int fd = open("link", O_PATH | O_NOFOLLOW), folder = open(".", O_PATH);
    struct stat status;
    char text[VF_PATH_SIZE] = "";
    VF_ASSERT_EQ(fstat(fd, &status), 0);
    VF_ASSERT(S_ISLNK(status.st_mode) && status.st_ino == status_of("link").st_ino);
    VF_ASSERT_EQ(readlinkat(fd, "", text, sizeof text), 7);
    VF_ASSERT_EQ(text, "nowhere");
    VF_ASSERT_GT(readlink(vf_format("/proc/self/fd/%d", fd), text, sizeof text), 0);
    VF_ASSERT_EQ(text, vf_format("%s/link", home));
    VF_ASSERT_EQ(fchownat(fd, "", geteuid(), getegid(), AT_EMPTY_PATH), 0);
    ASSERT_FAILS(read(fd, text, 1), EBADF);
    ASSERT_FAILS(openat(fd, "x", O_RDONLY), ENOTDIR);
    ASSERT_FAILS(open(vf_format("/proc/self/fd/%d", fd), O_RDONLY), ELOOP);
    ASSERT_FAILS(open("link", O_PATH | O_NOFOLLOW | O_DIRECTORY), ENOTDIR);
    ASSERT_FAILS(readlinkat(folder, "", text, sizeof text), ENOENT);
    VF_ASSERT_EQ(unlink("link"), 0);
    VF_ASSERT_EQ(readlinkat(fd, "", text, sizeof text), 7);
    VF_ASSERT_EQ(close(fd) | close(folder), 0);
}
