/* What libc's calls do when descriptors, addresses or room for a path run out. */
#include <sys/mman.h>
#include <sys/resource.h>

#include <vfake/fakes/allocator.h>

#include "places.h"
#include "support/growth.h"

VF_SUITE("redirect.shortages");
VF_PROVIDERS(places, const char *, MAIN_PLACES);

IN_EACH_PLACE(with_no_descriptor_left_nothing_stays_open) {
    const int first = creat("f", 0666);
    struct rlimit usual;
    VF_ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
    VF_ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, usual.rlim_max}), 0);
    const int second = open("f", O_RDONLY), error = errno;
    VF_ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
    VF_ASSERT(second == -1 && error == EMFILE);
    VF_ASSERT_EQ(close(first), 0);
}

IN_EACH_PLACE(a_mapping_cannot_start_inside_a_page) {
    put("f", "abc");
    const int fd = open("f", O_RDONLY);
    char *page = map(fd, 3, PROT_READ, MAP_PRIVATE);
    VF_ASSERT(mmap(page + 1, 3, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED);
    VF_ASSERT_EQ(errno, EINVAL);
    VF_ASSERT_EQ(munmap(page, 3) | close(fd), 0);
}

static const char *padded(size_t length, const char *name) {
    char *path = memset(vf_alloc(length + 1), '/', length);
    path[0] = '.';
    strcpy(path + length - strlen(name), name);
    return path;
}

VF_TEST(a_paths_limit_does_not_count_the_working_folder) {
    on_the_fake();
    put("f", "");
    VF_ASSERT_EQ(chdir("."), 0);
    VF_ASSERT_EQ(access(padded(VF_PATH_SIZE - 1, "f"), F_OK), 0);
    ASSERT_FAILS(access(padded(VF_PATH_SIZE - 1, "f/"), F_OK), ENOTDIR);
    ASSERT_FAILS(access(padded(VF_PATH_SIZE, "f"), F_OK), ENAMETOOLONG);
    const char *path = "f";
    while (strlen(path) + strlen("me/../") < VF_PATH_SIZE) path = vf_format("../me/%s", path);
    VF_ASSERT_EQ(access(vf_format("./%s", path), F_OK), 0);
}

VF_TEST(a_symlinks_target_must_fit_beside_the_rest_of_the_path) {
    on_a_provider_with_the_first_methods();
    VF_ASSERT_EQ(mkdir("d", 0777) | symlink(padded(VF_PATH_SIZE - 3, "d"), "link"), 0);
    put("d/f", ""), put("d/ff", "");
    char path[VF_PATH_SIZE];
    VF_ASSERT_EQ(realpath("link/f", path), "/d/f");
    VF_ASSERT(!realpath("link/ff", path) && errno == ENAMETOOLONG);
}

VF_TEST(a_range_may_end_at_the_last_offset) {
    on_the_fake();
    const int fd = creat("f", 0666);
    VF_ASSERT_EQ(posix_fallocate(fd, INT64_MAX - 1, 1), 0);
    VF_ASSERT_EQ(close(fd), 0);
}

static void **volatile real_block;

VF_TEST_WITH(a_real_block_that_cannot_grow_still_reaches_others, (vf_allocator, memory)) {
    if (is_under_a_checker()) vf_skip("a checker reports such a size as an error");
    real_block = calloc(1, sizeof *real_block);
    vf_redirect(.allocator = memory);
    *real_block = malloc(1);
    const volatile size_t huge = PTRDIFF_MAX;
    VF_ASSERT(!realloc((void *)real_block, huge)); // NOLINT(clang-analyzer-unix.Malloc)
}
