#include <assert.h>
#include <signal.h>
#include <sys/mman.h>

#include <vfake/data.h>
#include <vfake/fakes/power.h>

#include "places.h"

VF_SUITE("redirect.mappings");
VF_PROVIDERS(places, const char *, MAIN_PLACES);

enum { BOTH_WAYS = PROT_READ | PROT_WRITE };

static size_t pages(size_t count) { return count * (size_t)getpagesize(); }

static int file_of_pages(const char *path, size_t count) {
    const int fd = open(path, O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(ftruncate(fd, (off_t)pages(count)), 0);
    return fd;
}

static char *map_pages(int fd, size_t first, size_t count, int protection) {
    char *bytes = mmap(NULL, pages(count), protection, MAP_SHARED, fd, (off_t)pages(first));
    VF_ASSERT(bytes != MAP_FAILED);
    return bytes;
}

static size_t any_below(size_t limit) { return (size_t)vf_any_uint(0, limit - 1); }

typedef struct {
    int fd;
    char *writable, *readable; /* These show pages 1 and 2, and pages 3 and 4. */
    char *model;
    size_t size;
} mapped_file;

static void change_at_random(mapped_file *file, char letter) {
    const size_t at = any_below(pages(6)), size = any_below(pages(6) - at) + 1;
    switch (vf_any_int(0, 3)) {
    case 0:
        VF_ASSERT_EQ(ftruncate(file->fd, (off_t)at), 0);
        memset(file->model + at, 0, pages(6) - at);
        file->size = at;
        return;
    case 1:
        for (size_t i = at; i < at + size && i < file->size; i += 700)
            if (i >= pages(1) && i < pages(3))
                file->writable[i - pages(1)] = file->model[i] = letter;
        return;
    case 2:
        VF_ASSERT_EQ(pwrite(file->fd, memset(file->model + at, letter, size), size, (off_t)at),
                     size);
        break;
    default:
        VF_ASSERT_EQ(lseek(file->fd, (off_t)at, SEEK_SET), at);
        VF_ASSERT_EQ(write(file->fd, memset(file->model + at, letter, size), size), size);
    }
    if (at + size > file->size) file->size = at + size;
}

static void assert_shows(const mapped_file *file, const char *view, size_t start) {
    if (file->size <= start) return;
    const size_t size = file->size - start > pages(1) ? pages(2) : pages(1);
    VF_ASSERT_BYTES(view, size, file->model + start, size);
}

IN_EACH_PLACE(mappings_and_writes_agree_after_random_changes) {
    mapped_file file = {file_of_pages("f", 6), .model = vf_alloc(pages(6)), .size = pages(6)};
    file.writable = map_pages(file.fd, 1, 2, BOTH_WAYS);
    file.readable = map_pages(file.fd, 3, 2, PROT_READ);
    char *contents = vf_alloc(pages(6));
    for (int step = 0; step < 200; step++) {
        change_at_random(&file, (char)(step % 5 ? 'a' + step % 26 : 0));
        assert_shows(&file, file.writable, pages(1));
        assert_shows(&file, file.readable, pages(3));
        if (vf_any_bool()) continue;
        VF_ASSERT_EQ(pread(file.fd, contents, pages(6), 0), file.size);
        VF_ASSERT_BYTES(contents, file.size, file.model, file.size);
    }
    VF_ASSERT_EQ(munmap(file.writable, pages(2)) | munmap(file.readable, pages(2)) | close(file.fd),
                 0);
}

IN_EACH_PLACE(a_mapping_sees_only_its_own_file) {
    put("a", "aa"), put("b", "bb");
    const int a = open("a", O_RDWR), b = open("b", O_RDWR), end = open("a", O_WRONLY | O_APPEND);
    char *first = map(a, 2, BOTH_WAYS, MAP_SHARED), *second = map(b, 2, BOTH_WAYS, MAP_SHARED);
    second[0] = 'B';
    VF_ASSERT_EQ(pwrite(end, "1", 1, 0), 1);
    VF_ASSERT_EQ(first, "aa1");
    first[0] = 'A';
    char *copy = map(a, 2, PROT_READ, MAP_PRIVATE);
    VF_ASSERT_EQ(copy, "Aa1");
    VF_ASSERT_EQ(ftruncate(a, 0), 0);
    VF_ASSERT_EQ(second, "Bb");
    VF_ASSERT_EQ(munmap(first, 2) | munmap(second, 2) | munmap(copy, 2), 0);
    VF_ASSERT_EQ(close(a) | close(b) | close(end), 0);
}

IN_EACH_PLACE(neighbouring_and_read_only_mappings_go_together) {
    const int fd = file_of_pages("f", 4);
    char *views[] = {map_pages(fd, 1, 1, BOTH_WAYS), map_pages(fd, 0, 1, BOTH_WAYS),
                     map_pages(fd, 2, 1, PROT_READ), map_pages(fd, 2, 1, PROT_READ)};
    VF_ASSERT_EQ(pwrite(fd, "x", 1, (off_t)pages(2)), 1);
    VF_ASSERT(*views[2] == 'x' && *views[3] == 'x');
    for (size_t i = 0; i < 4; i++) VF_ASSERT_EQ(munmap(views[i], pages(1)), 0);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_fixed_mapping_replaces_what_was_there) {
    put("a", "a"), put("b", "b");
    const int a = open("a", O_RDWR), b = open("b", O_RDWR);
    char *bytes = map(a, 1, BOTH_WAYS, MAP_SHARED);
    *bytes = 'A';
    VF_ASSERT(mmap(bytes, 1, BOTH_WAYS, MAP_SHARED | MAP_FIXED, b, 0) == bytes);
    VF_ASSERT_EQ(text_of("a"), "A");
    char *elsewhere = mmap(bytes, 1, BOTH_WAYS, MAP_PRIVATE | MAP_ANONYMOUS, a, 0);
    VF_ASSERT_EQ(elsewhere, "");
    *bytes = 'B';
    VF_ASSERT_EQ(text_of("b"), "B");
    VF_ASSERT_EQ(mprotect(elsewhere, 1, PROT_READ) | munmap(elsewhere, 1), 0);
    VF_ASSERT_EQ(munmap(bytes, 1) | close(a) | close(b), 0);
}

IN_EACH_PLACE(the_rest_of_a_read_only_mapping_follows_its_file) {
    const int fd = file_of_pages("f", 3);
    char *bytes = map_pages(fd, 0, 2, PROT_READ);
    VF_ASSERT_EQ(munmap(bytes, pages(1)), 0);
    VF_ASSERT_EQ(pwrite(fd, memset(vf_alloc(pages(3)), 'x', pages(3)), pages(3), 0), pages(3));
    VF_ASSERT_EQ(bytes[pages(2) - 1], 'x');
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    VF_ASSERT_EQ(write(ends[1], "y", 1), 1);
    ASSERT_FAILS(read(ends[0], bytes + pages(1), 1), EFAULT);
    VF_ASSERT_EQ(munmap(bytes + pages(1), pages(1)) | close(fd) | close(ends[0]) | close(ends[1]),
                 0);
}

static int error_of_mapping(int fd, size_t size, off_t offset) {
    return mmap(NULL, size, PROT_READ, MAP_SHARED, fd, offset) == MAP_FAILED ? errno : 0;
}

IN_EACH_PLACE(a_mapping_needs_whole_pages_of_a_file) {
    const int fd = file_of_pages("f", 1), folder = open(".", O_RDONLY);
    VF_ASSERT_EQ(error_of_mapping(fd, 0, 0), EINVAL);
    VF_ASSERT_EQ(error_of_mapping(fd, 1, 1), EINVAL);
    VF_ASSERT_EQ(error_of_mapping(folder, 1, 0), ENODEV);
    VF_ASSERT_EQ(close(fd) | close(folder), 0);
}

VF_TEST(a_mapping_must_end_within_the_offsets) {
    on_the_fake();
    const int fd = file_of_pages("f", 1);
    VF_ASSERT_EQ(error_of_mapping(fd, pages(2), INT64_MAX - (off_t)pages(1) + 1), EOVERFLOW);
    VF_ASSERT_EQ(error_of_mapping(fd, 1, -(off_t)pages(1)), EINVAL);
    VF_ASSERT_EQ(close(fd), 0);
}

VF_TEST_WITH(any_sync_writes_a_mapping_back, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_redirect(.fs = fs);
    put("a", "a"), put("b", "b");
    const int a = open("a", O_RDWR), b = open("b", O_RDWR);
    char *first = map(a, 1, BOTH_WAYS, MAP_SHARED), *second = map(b, 1, BOTH_WAYS, MAP_SHARED);
    *first = '1';
    vf_fake_fs_fail(fake, "sync", .path = "a", .error = EIO);
    VF_ASSERT_EQ(msync(first, 1, MS_ASYNC), 0);
    VF_ASSERT_FILE(fs, "a", "1");
    *first = '2';
    VF_ASSERT_EQ(msync(second, 1, MS_SYNC), 0);
    *first = '3';
    VF_ASSERT_EQ(fsync(b), 0);
    VF_ASSERT_FILE(fs, "a", "3");
    ASSERT_FAILS(msync(first + 1, 1, MS_SYNC), EINVAL);
    ASSERT_FAILS(msync(first, 1, MS_SYNC), EIO);
    VF_ASSERT_EQ(munmap(first, 1) | munmap(second, 1) | close(a) | close(b), 0);
}

VF_TEST_WITH(a_mapping_writes_back_only_the_sectors_that_changed, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    const int fd = file_of_pages("f", 1);
    char *bytes = map(fd, pages(1), BOTH_WAYS, MAP_SHARED);
    vf_file behind;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE, &behind), 0);
    VF_ASSERT_EQ(vf_file_pwrite(behind, "o", 1, 600) + vf_file_close(behind), 1);
    bytes[511] = bytes[1024] = 'm';
    char contents[1025];
    VF_ASSERT_EQ(read(fd, contents, sizeof contents), sizeof contents);
    VF_ASSERT(contents[511] == 'm' && contents[600] == 'o' && contents[1024] == 'm');
    VF_ASSERT_EQ(munmap(bytes, pages(1)) | close(fd), 0);
}

VF_TEST_WITH((a_sweep_can_fail_a_mapping, .sweep = true), (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "f", "abc");
    vf_redirect(.fs = fs);
    vf_faults_pause();
    const int fd = open("f", O_RDONLY);
    vf_faults_resume();
    char *bytes = mmap(NULL, 3, PROT_READ, MAP_PRIVATE, fd, 0);
    VF_ASSERT_EQ(bytes == MAP_FAILED && errno == ENOMEM, vf_faulted());
    vf_faults_pause();
    if (bytes != MAP_FAILED) munmap(bytes, 3);
    VF_ASSERT_EQ(close(fd), 0);
    vf_faults_resume();
}

IN_EACH_PLACE(a_byte_that_was_cut_off_can_be_written_again) {
    put("f", "abc");
    const int fd = open("f", O_RDWR);
    char *bytes = map(fd, 3, BOTH_WAYS, MAP_SHARED);
    VF_ASSERT_EQ(ftruncate(fd, 1) | ftruncate(fd, 3), 0);
    memcpy(bytes, "abc", sizeof "abc");
    VF_ASSERT_EQ(munmap(bytes, 3) | close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "abc");
}

IN_EACH_PLACE(a_bad_munmap_leaves_the_mapping_alone) {
    put("f", "abc");
    const int fd = open("f", O_RDWR);
    char *bytes = map(fd, 3, BOTH_WAYS, MAP_SHARED);
    ASSERT_FAILS(munmap(bytes + 1, 1), EINVAL);
    bytes[1] = 'B';
    VF_ASSERT_EQ(text_of("f"), "aBc");
    VF_ASSERT_EQ(munmap(bytes, 3) | close(fd), 0);
}

IN_EACH_PLACE(one_munmap_can_take_parts_of_two_mappings) {
    const int a = file_of_pages("a", 2), b = file_of_pages("b", 3);
    char *bytes = map_pages(a, 0, 4, BOTH_WAYS);
    VF_ASSERT(mmap(bytes + pages(2), pages(2), BOTH_WAYS, MAP_SHARED | MAP_FIXED, b, 0) !=
              MAP_FAILED);
    VF_ASSERT_EQ(munmap(bytes + pages(1), pages(2)), 0);
    bytes[0] = 'a', bytes[pages(3)] = 'b';
    char *next = map_pages(b, 2, 1, BOTH_WAYS), byte = 0;
    VF_ASSERT(pread(b, &byte, 1, (off_t)pages(1)) == 1 && byte == 'b');
    VF_ASSERT_EQ(
        munmap(bytes, pages(1)) | munmap(bytes + pages(3), pages(1)) | munmap(next, pages(1)), 0);
    VF_ASSERT_EQ(close(a) | close(b), 0);
    VF_ASSERT_EQ(text_of("a"), "a");
}

static ptrdiff_t (*whole_pread)(vf_file self, void *buffer, size_t size, int64_t offset);

static ptrdiff_t read_two_at_most(vf_file self, void *buffer, size_t size, int64_t offset) {
    return whole_pread(self, buffer, size < 2 ? size : 2, offset);
}

VF_TEST_WITH(a_mapping_goes_on_after_a_short_read, (vf_fs, fs), (vf_fake_fs *, fake)) {
    vf_fake_fs_put(fake, "f", "abcdefg");
    vf_redirect(.fs = fs);
    vf_file_impl *methods = file_methods_of(fs);
    whole_pread = methods->pread;
    methods->pread = read_two_at_most;
    const int fd = open("f", O_RDONLY);
    char *bytes = map(fd, 7, PROT_READ, MAP_PRIVATE);
    VF_ASSERT_EQ(bytes, "abcdefg");
    VF_ASSERT_EQ(munmap(bytes, 7) | close(fd), 0);
}

IN_EACH_PLACE(dropping_pages_loses_nothing) {
    (void)home;
    put("f", "abc");
    const int fd = open("f", O_RDWR);
    char *private = map(fd, 3, PROT_READ, MAP_PRIVATE);
    VF_ASSERT_EQ(madvise(private, 3, MADV_DONTNEED), 0);
    VF_ASSERT_EQ(private, "abc");
    char *shared = map(fd, 3, BOTH_WAYS, MAP_SHARED);
    shared[0] = 'x';
    VF_ASSERT_EQ(madvise(shared, 3, MADV_DONTNEED), 0);
    VF_ASSERT_EQ(shared, "xbc");
    VF_ASSERT_EQ(munmap(private, 3) | munmap(shared, 3) | close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "xbc");
}

static void drop_private_changes(void) {
    const int fd = open("f", O_RDWR);
    char *bytes = map(fd, 3, BOTH_WAYS, MAP_PRIVATE);
    ASSERT_FAILS(madvise(bytes, 3, MADV_DONTNEED), ENOSYS);
    VF_ASSERT_EQ(munmap(bytes, 3) | close(fd), 0);
}

VF_TEST(dropping_a_private_mappings_changes_is_refused) {
    on_the_fake();
    put("f", "abc");
    assert_refused(drop_private_changes, "map it again");
}

VF_TEST(the_holes_of_a_large_file_are_never_touched) {
    enum { COUNT = 16384, WRITTEN = 5000, CHANGED = 12345 };
    on_the_fake();
    const int fd = file_of_pages("f", COUNT);
    VF_ASSERT_EQ(pwrite(fd, "w", 1, (off_t)pages(WRITTEN) + 7), 1);
    char *bytes = map_pages(fd, 0, COUNT, BOTH_WAYS), byte = 0;
    VF_ASSERT_EQ(bytes[pages(WRITTEN) + 7], 'w');
    bytes[pages(CHANGED) - 1] = 'c', bytes[pages(COUNT) - 1] = 'e';
    VF_ASSERT(pread(fd, &byte, 1, (off_t)pages(CHANGED) - 1) == 1 && byte == 'c');
    VF_ASSERT(pread(fd, &byte, 1, (off_t)pages(COUNT) - 1) == 1 && byte == 'e');

    static unsigned char is_resident[COUNT];
    size_t resident = 0;
    VF_ASSERT_EQ(mincore(bytes, pages(COUNT), is_resident), 0);
    for (size_t i = 0; i < COUNT; i++) resident += is_resident[i] & 1U;
    VF_ASSERT_EQ(munmap(bytes, pages(COUNT)) | close(fd), 0);
    if (access("/proc/self/pagemap", R_OK) == 0) VF_ASSERT_LT(resident, COUNT / 2);
}

/* The kernel reports EFAULT for a page that the program would get SIGBUS for. */
static bool can_read(const char *byte) {
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    const bool is_readable = write(ends[1], byte, 1) == 1;
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
    return is_readable;
}

static void follow_the_size(int flags) {
    const int fd = file_of_pages("f", 0);
    char *bytes = map(fd, pages(4), PROT_READ, flags);
    VF_ASSERT(!can_read(bytes));
    VF_ASSERT_EQ(pwrite(fd, "x", 1, (off_t)pages(1)), 1);
    VF_ASSERT(bytes[pages(1)] == 'x' && can_read(bytes + pages(2) - 1));
    VF_ASSERT(!can_read(bytes + pages(2)));
    VF_ASSERT_EQ(posix_fallocate(fd, 0, (off_t)pages(3)), 0);
    VF_ASSERT(can_read(bytes + pages(2)) && !can_read(bytes + pages(3)));
    VF_ASSERT_EQ(ftruncate(fd, 1), 0);
    VF_ASSERT(can_read(bytes) && !can_read(bytes + pages(1)));
    VF_ASSERT_EQ(ftruncate(fd, (off_t)pages(2)), 0);
    VF_ASSERT_EQ(bytes[pages(1)], 0);
    VF_ASSERT_EQ(close(fd) | close(creat("f", 0666)), 0);
    VF_ASSERT(!can_read(bytes));
    VF_ASSERT_EQ(munmap(bytes, pages(4)), 0);
}

IN_EACH_PLACE(a_mapping_has_only_the_pages_that_its_file_reaches) {
    follow_the_size(MAP_SHARED);
    follow_the_size(MAP_PRIVATE);
}

IN_EACH_PLACE(a_write_past_the_last_page_raises_sigbus) {
    const int fd = file_of_pages("f", 1);
    volatile char *bytes = map_pages(fd, 0, 2, BOTH_WAYS);
    VF_ASSERT_DIES(SIGBUS, "", (signal(SIGBUS, SIG_DFL), bytes[pages(1)] = 'x'));
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_mapping_can_grow_before_its_file_does) {
    const int fd = file_of_pages("f", 1);
    char *bytes = map_pages(fd, 0, 2, BOTH_WAYS);
    bytes[0] = 'a';
    bytes = mremap(bytes, pages(2), pages(64), MREMAP_MAYMOVE);
    VF_ASSERT(bytes != MAP_FAILED && bytes[0] == 'a' && !can_read(bytes + pages(63)));
    VF_ASSERT_EQ(ftruncate(fd, (off_t)pages(64)), 0);
    bytes[pages(63)] = 'z';
    char byte = 0;
    VF_ASSERT(pread(fd, &byte, 1, (off_t)pages(63)) == 1 && byte == 'z');
    VF_ASSERT_EQ(munmap(bytes, pages(64)) | close(fd), 0);
}

IN_EACH_PLACE(a_shared_mapping_can_grow_and_shrink) {
    const size_t page = (size_t)getpagesize();
    const int fd = open("f", O_RDWR | O_CREAT, 0600);
    VF_ASSERT_EQ(pwrite(fd, "b", 1, (off_t)page), 1);
    char *bytes = map(fd, 1, PROT_READ | PROT_WRITE, MAP_SHARED);
    bytes[0] = 'a';
    bytes = mremap(bytes, 1, page + 1, MREMAP_MAYMOVE);
    VF_ASSERT(bytes != MAP_FAILED && bytes[0] == 'a' && bytes[page] == 'b');
    bytes[page] = 'c';
    VF_ASSERT(mremap(bytes, page + 1, 1, 0) == bytes);
    char last = 0;
    VF_ASSERT(pread(fd, &last, 1, (off_t)page) == 1 && last == 'c');
    VF_ASSERT_EQ(text_of("f"), "a");
    VF_ASSERT_EQ(munmap(bytes, 1) | close(fd), 0);
}

IN_EACH_PLACE(truncating_clears_a_large_mapping) {
    enum { SIZE = 300000 };
    const int fd = open("f", O_RDWR | O_CREAT, 0666);
    VF_ASSERT_EQ(ftruncate(fd, SIZE), 0);
    char *bytes = map(fd, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED);
    memset(bytes, 'x', SIZE);
    VF_ASSERT_EQ(ftruncate(fd, 3) | ftruncate(fd, SIZE), 0);
    VF_ASSERT_BYTES(bytes + 3, SIZE - 3, vf_alloc(SIZE), SIZE - 3);
    ASSERT_FAILS(munmap(bytes + 1, 1), EINVAL);
    ASSERT_FAILS(munmap(bytes, 0), EINVAL);
    VF_ASSERT_EQ(munmap(bytes, SIZE) | close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "xxx");
}

IN_EACH_PLACE(a_mapped_byte_can_return_to_zero) {
    put("f", "abc");
    const int fd = open("f", O_RDWR);
    char *bytes = map(fd, 3, PROT_READ | PROT_WRITE, MAP_SHARED);
    memset(bytes, 0, 3);
    VF_ASSERT_EQ(munmap(bytes, 3) | close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "");
}

VF_TEST_WITH(shared_memory_is_a_file_of_the_providers, (vf_fs, fs)) {
    const char *name = vf_format("/vfake-test-%d", (int)getpid());
    vf_redirect(.fs = fs);
    ASSERT_FAILS(shm_open(name, O_RDWR, 0), ENOENT);
    ASSERT_FAILS(shm_open("/a/b", O_RDWR | O_CREAT, 0600), EINVAL);
    const int fd = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    VF_ASSERT_EQ(fcntl(fd, F_GETFD), FD_CLOEXEC);
    VF_ASSERT_EQ(ftruncate(fd, 3), 0);
    char *bytes = map(fd, 3, PROT_READ | PROT_WRITE, MAP_SHARED);
    VF_ASSERT_EQ(munmap(memcpy(bytes, "abc", 3), 3) | close(fd), 0);
    VF_ASSERT_EQ(text_of(vf_format("/dev/shm%s", name)), "abc");
    vf_redirect_pause();
    ASSERT_FAILS(shm_open(name, O_RDONLY, 0), ENOENT);
    vf_redirect_resume();
    VF_ASSERT_EQ(shm_unlink(name), 0);
    ASSERT_FAILS(shm_unlink(name), ENOENT);
}

/* ---- Death tests ---- */

static void write_to_own_mapping(void (*end)(int)) {
    memcpy(map_pages(file_of_pages("f", 1), 0, 1, BOTH_WAYS), "saved", sizeof "saved");
    end(3);
}

IN_EACH_PLACE(a_statements_own_mapping_is_written_back_when_it_exits) {
    VF_ASSERT_EXITS(3, "", write_to_own_mapping(exit));
    VF_ASSERT_EQ(text_of("f"), "saved");
    VF_ASSERT_EQ(unlink("f"), 0);
    VF_ASSERT_EXITS(3, "", write_to_own_mapping(quick_exit));
    VF_ASSERT_EQ(text_of("f"), "saved");
}

IN_EACH_PLACE(the_tests_mapping_shows_what_a_statement_wrote) {
    const int fd = file_of_pages("f", 1);
    char *bytes = map_pages(fd, 0, 1, BOTH_WAYS);
    bytes[0] = 'a';
    VF_ASSERT_EXITS(3, "", (bytes[1] = 'b', exit(3)));
    VF_ASSERT_EQ(bytes, "ab");
    VF_ASSERT_EXITS(1, "", exit((int)pwrite(fd, "c", 1, 2)));
    VF_ASSERT_EQ(bytes, "abc");
    bytes[1] = '\0';
    VF_ASSERT_EQ(text_of("f"), "a");
    VF_ASSERT_EQ(munmap(bytes, pages(1)) | close(fd), 0);
}

IN_EACH_PLACE(a_mapping_is_written_back_when_a_statement_ends_abruptly) {
    if (TEST_SANITIZER_TAKES_WEAK_NAMES) vf_skip("the sanitizer has _exit and abort");
    const int fd = file_of_pages("f", 1);
    char *start = map_pages(fd, 0, 1, BOTH_WAYS);
    volatile char *bytes = start; /* gcc would drop a store that only _exit follows. */
    VF_ASSERT_EXITS(3, "", (bytes[0] = 'a', _exit(3)));
    VF_ASSERT_DIES(SIGABRT, "", (bytes[1] = 'b', abort()));
    VF_ASSERT_DIES(SIGABRT, "fd < 0", (bytes[2] = 'c', __assert_fail("fd < 0", "a.c", 1, "f")));
#ifdef VF_POSIX_ONLY
    bytes[3] = 'd'; /* Only Linux's extras replace _Exit. */
#else
    VF_ASSERT_EXITS(3, "", (bytes[3] = 'd', _Exit(3)));
#endif
    VF_ASSERT_DIES(SIGKILL, "", (bytes[4] = 'e', raise(SIGKILL)));
    VF_ASSERT_DIES(SIGKILL, "", (bytes[5] = 'f', kill(getpid(), SIGKILL)));
    VF_ASSERT_EQ(text_of("f"), "abcdef");
    VF_ASSERT_EQ(munmap(start, pages(1)) | close(fd), 0);
}

__attribute__((weak)) void __sanitizer_set_report_path(const char *path);

VF_TEST(a_mapping_is_written_back_when_a_statement_crashes) {
    if (__sanitizer_set_report_path) vf_skip("the sanitizer takes the crash");
    on_the_fake();
    const int fd = file_of_pages("f", 1);
    char *start = map_pages(fd, 0, 2, BOTH_WAYS);
    volatile char *bytes = start;
    VF_ASSERT_DIES(SIGBUS, "", (bytes[0] = 'a', bytes[pages(1)] = 'b'));
    VF_ASSERT_EQ(text_of("f"), "a");
    VF_ASSERT_EQ(munmap(start, pages(2)) | close(fd), 0);
}
