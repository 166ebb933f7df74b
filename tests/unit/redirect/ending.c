/* What the end of a test reports, and what it leaves for the next. */
#include <dirent.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include <vfake/fakes/allocator.h>

#include "places.h"
#include "support/count.h"
#include "support/growth.h"
#include "support/watch.h"

VF_SUITE("redirect.ending");

VF_BEFORE_EACH { on_the_kernel(); }

static vf_fs redirect_to_a_new_fake(void) {
    const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(NULL));
    vf_redirect(.fs = fs);
    return fs;
}

static int files_to_leave;

static void leave_files_open(void) {
    redirect_to_a_new_fake();
    for (int i = 0; i < files_to_leave; i++) VF_ASSERT_GE(creat("f", 0666), 0);
}

VF_TEST(ten_open_descriptors_are_named_and_all_are_closed) {
    const int lowest = dup(STDERR_FILENO);
    VF_ASSERT_EQ(close(lowest), 0);
    for (files_to_leave = 10; files_to_leave <= 12; files_to_leave += 2) {
        const char *report = outcome_of(leave_files_open)->report;
        VF_ASSERT_EQ(count_of(report, "was left open"), 10);
        VF_ASSERT_EQ(count_of(report, " more"), files_to_leave > 10);
        if (files_to_leave > 10) VF_ASSERT_CONTAINS(report, "and 2 more");
        ASSERT_FAILS(close(lowest), EBADF);
    }
}

static FILE *left_stream;
static char *left_mapping;
static int closed_file;

static void leave_a_mess(void) {
    redirect_to_a_new_fake();
    VF_ASSERT_EQ(mkdir("d", 0777) | chdir("d"), 0);
    umask(077);
    put("f", "abc");
    left_stream = fopen("f", "r+");
    left_mapping = map(fileno(left_stream), 3, PROT_READ | PROT_WRITE, MAP_SHARED);
    fputs("unwritten", left_stream);
    VF_ASSERT(opendir("."));
    closed_file = open("f", O_RDONLY);
    VF_ASSERT_EQ(close(closed_file), 0);
    vf_spy_on_libc();
}

VF_TEST(the_next_test_starts_afresh) {
    VF_ASSERT_CONTAINS(outcome_of(leave_a_mess)->report, "was left open");
    ASSERT_FAILS(fcntl(closed_file, F_GETFD), EBADF);
    const vf_fs fs = redirect_to_a_new_fake();
    const int fd = creat("new", 0666);
    VF_ASSERT_EQ(status_of("/new").st_mode & 0777, 0644);
    ASSERT_FAILS(fileno(left_stream), EBADF);
    VF_ASSERT_EQ(fflush(left_stream), 0);
    VF_ASSERT_EQ(left_mapping, "abc");
    VF_ASSERT_EQ(mprotect(left_mapping, 3, PROT_READ) | munmap(left_mapping, 3), 0);
    VF_ASSERT_EQ(fclose(left_stream), EOF);
    VF_ASSERT_EQ(close(fd), 0);
    VF_ASSERT_FILE(fs, "new", "");
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_ASSERT_CALLED(libc->close, 0);
}

static void leave_the_random_device_open(void) {
    vf_redirect(.random = vf_system_random());
    left_stream = fopen("/dev/urandom", "r");
}

VF_TEST(a_stream_on_a_real_device_goes_on_working) {
    assert_passes(leave_the_random_device_open);
    VF_ASSERT_NE(fgetc(left_stream), EOF);
    VF_ASSERT_EQ(fclose(left_stream), 0);
}

static void miss_many_files(void) {
    redirect_to_a_new_fake();
    ASSERT_FAILS(open("nowhere", O_RDONLY), ENOENT);
    ASSERT_FAILS(open("d/made", O_WRONLY | O_CREAT, 0666), ENOENT);
    for (int i = 0; i < 40; i++) ASSERT_FAILS(open(vf_format("%d", i / 2), O_RDONLY), ENOENT);
    vf_fail("on purpose");
}

VF_TEST(each_missed_file_of_the_real_disk_is_named_once) {
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    put("d/made", "");
    for (int i = 0; i < 20; i++) put(vf_format("%d", i), "");
    const char *report = outcome_of(miss_many_files)->report;
    VF_ASSERT_EQ(count_of(report, "only on the real disk"), 15);
    VF_ASSERT_EQ(count_of(report, "\"14\""), 1);
    VF_ASSERT(!strstr(report, "nowhere") && !strstr(report, "made"));
}

static char *volatile kept;

static void keep_a_block(void) {
    vf_redirect(.allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)));
    kept = strdup("from an earlier test");
}

VF_TEST(a_kept_block_can_be_resized_and_freed_later) {
    for (size_t size = 4; size <= 400; size *= 100) {
        assert_passes(keep_a_block);
        VF_ASSERT_EQ(malloc_usable_size(kept), 21);
        kept = realloc(kept, size);
        VF_ASSERT_BYTES(kept, 4, "from", 4);
        if (size > 4) VF_ASSERT_EQ(kept, "from an earlier test");
        free(kept);
    }
}

VF_TEST_WITH(a_kept_block_stays_if_no_room_is_found_for_its_copy, (vf_allocator, memory),
             (vf_fake_allocator *, fake)) {
    assert_passes(keep_a_block);
    vf_redirect(.allocator = memory);
    vf_fake_allocator_set_budget(fake, 0);
    VF_ASSERT(!realloc(kept, 100));
    VF_ASSERT_EQ(kept, "from an earlier test");
}

static void use_and_release_everything(void) {
    const int fd = open("f", O_RDWR);
    char *bytes = map(fd, 1, PROT_READ | PROT_WRITE, MAP_SHARED), *text = NULL;
    DIR *folder = opendir(".");
    FILE *stream = fopen("f", "r");
    VF_ASSERT(readdir(folder) && asprintf(&text, "%d", 1) == 1);
    VF_ASSERT(dprintf(fd, "%d", 1) == 1 && pwritev(fd, &(struct iovec){text, 1}, 1, 0) == 1);
    VF_ASSERT_EQ(msync(bytes, 1, MS_SYNC) | munmap(bytes, 1) | poll(NULL, 0, 1), 0);
    VF_ASSERT_EQ(closedir(folder) | fclose(stream) | close(fd), 0);
    free(text);
}

VF_TEST_WITH(a_long_test_takes_no_more_memory_than_a_short_one, (vf_fs, fs), (vf_clock, clock)) {
    vf_redirect(.fs = fs, .clock = clock);
    put("f", "x");
    assert_leaves_no_memory(use_and_release_everything, 1000);
}
