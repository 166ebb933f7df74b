/* Files whose names are invented, and files with no name. */
#include <dirent.h>

#include <vfake/fakes/power.h>

#include "places.h"

VF_SUITE("redirect.temporary_files");
PLACES;

IN_EACH_PLACE(a_temporary_file_reads_back) {
    FILE *stream = tmpfile();
    VF_ASSERT(stream && fputc('x', stream) == 'x');
    rewind(stream);
    VF_ASSERT_EQ(fgetc(stream), 'x');
    VF_ASSERT_EQ(fclose(stream), 0);
}

VF_TEST_WITH(tmpfile_uses_tmp_if_there_is_one, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "/tmp/", NULL);
    vf_redirect(.fs = fs);
    VF_ASSERT_EQ(chmod("/tmp", 0555), 0);
    VF_ASSERT(!tmpfile() && errno == EACCES);
}

VF_TEST(temporary_names_are_the_same_on_every_run) {
    on_the_fake();
    char first[] = "XXXXXX", second[] = "XXXXXX";
    VF_ASSERT(mkdtemp(first) && mkdtemp(second));
    VF_ASSERT_EQ(vf_format("%s %s", first, second), "V6XAQP 4CDS2m");
}

static int link_descriptor(int fd, const char *path) {
    return linkat(AT_FDCWD, vf_format("/proc/self/fd/%d", fd), AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

IN_EACH_PLACE(a_file_with_no_name_can_be_given_one) {
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    const int fd = open("d", O_TMPFILE | O_WRONLY, 0640);
    if (fd < 0 && errno == EOPNOTSUPP && strstr(vf_test_name(), "kernel")) vf_skip("not this disk");
    const int private = open("d", O_TMPFILE | O_RDWR | O_EXCL, 0600);
    VF_ASSERT_EQ(write(fd, "ab", 2), 2);
    VF_ASSERT_EQ(link_descriptor(fd, "d/f"), 0);
    ASSERT_FAILS(link_descriptor(fd, "d/f"), EEXIST);
    ASSERT_FAILS(link_descriptor(private, "d/g"), ENOENT);
    VF_ASSERT_EQ(write(fd, "c", 1), 1);
    VF_ASSERT_EQ(text_of("d/f"), "abc");
    VF_ASSERT_EQ(status_of("d/f").st_mode & 0777, 0640);
    ASSERT_FAILS(open("d/f", O_TMPFILE | O_RDWR, 0600), ENOTDIR);
    VF_ASSERT_EQ(close(fd) | close(private) | unlink("d/f"), 0);
    VF_ASSERT_EQ(rmdir("d"), 0);
}

VF_TEST_WITH(a_file_that_is_linked_once_synced_appears_whole, (vf_fs, fs), (vf_fake_fs *, fake)) {
    const char *empty = vf_fake_fs_tree(fake);
    vf_redirect(.fs = fs);
    vf_power_watch(fake);
    const int fd = open(".", O_TMPFILE | O_WRONLY, 0644);
    VF_ASSERT_EQ(write(fd, "whole", 5), 5);
    VF_ASSERT_EQ(fsync(fd), 0);
    VF_ASSERT_EQ(linkat(fd, "", AT_FDCWD, "f", AT_EMPTY_PATH), 0);
    VF_ASSERT_EQ(close(fd), 0);
    size_t with_file = 0;
    VF_POWER_CUTS(cut, fake) {
        if (strcmp(vf_fake_fs_tree(cut->fake), empty) == 0) continue;
        VF_ASSERT_FILE(cut->fs, "f", "whole");
        with_file++;
    }
    VF_ASSERT_GT(with_file, 0);
}
