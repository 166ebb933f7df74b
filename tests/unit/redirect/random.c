#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <vfake/fakes/random.h>

#include "places.h"

VF_SUITE("redirect.random");

static int count_up(vf_random self, void *buffer, size_t size) {
    unsigned *count = vf_handle_to_pointer(self.handle);
    for (size_t i = 0; i < size; i++) ((char *)buffer)[i] = (char)('a' + (*count)++ % 26);
    return 0;
}

static vf_random letters(void) {
    static const vf_random_impl impl = {.bytes = count_up};
    return vf_random_create_custom(vf_handle_from_pointer(vf_alloc(sizeof(unsigned))), &impl);
}

VF_TEST(every_source_gives_the_providers_bytes) {
    vf_redirect(.random = letters());
    char text[11] = "";
    const int fd = open("/dev/urandom", O_RDONLY);
    FILE *stream = fopen("/dev/random", "rb");
    VF_ASSERT_EQ(getrandom(text, 2, 0), 2);
    VF_ASSERT_EQ(getentropy(text + 2, 2), 0);
    VF_ASSERT_EQ(syscall(SYS_getrandom, text + 4, (size_t)2, 0L), 2);
    VF_ASSERT_EQ(read(fd, text + 6, 2), 2);
    VF_ASSERT_EQ(fread(text + 8, 1, 2, stream), 2);
    VF_ASSERT_EQ(text, "abcdefghij");
    VF_ASSERT(S_ISCHR(status_of("/dev/urandom").st_mode));
    VF_ASSERT_EQ(close(fd) | fclose(stream), 0);
}

VF_TEST_WITH(a_library_may_keep_the_device_open, (vf_fs, fs)) {
    vf_redirect(.fs = fs, .random = letters());
    VF_ASSERT_GE(open("/dev/urandom", O_RDONLY | O_CLOEXEC), 0);
}

VF_TEST_WITH(a_failure_reaches_the_caller, (vf_random, random), (vf_fake_random *, fake)) {
    vf_redirect(.random = random);
    vf_fake_random_fail(fake, "bytes", .error = EAGAIN);
    ASSERT_FAILS(getrandom((char[1]){0}, 1, 0), EAGAIN);
}

VF_TEST(getentropy_gives_at_most_256_bytes) {
    vf_redirect(.random = letters());
    char *bytes = vf_alloc(300);
    VF_ASSERT_EQ(getentropy(bytes, 256), 0);
    VF_ASSERT_STARTS_WITH(bytes, "abc");
    ASSERT_FAILS(getentropy(bytes, 257), EIO);
}

VF_TEST(a_stream_can_adopt_the_device) {
    vf_redirect(.random = letters());
    FILE *stream = fdopen(open("/dev/urandom", O_RDONLY), "r");
    VF_ASSERT_EQ(fgetc(stream), 'a');
    VF_ASSERT_EQ(fclose(stream), 0);
    ASSERT_FAILS(open("/dev/urandom", O_RDONLY | O_DIRECTORY), ENOTDIR);
}

VF_TEST_WITH(randomness_is_real_if_only_files_are_redirected, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    uint64_t first = 0, second = 0;
    VF_ASSERT_EQ(getentropy(&first, sizeof first) | getentropy(&second, sizeof second), 0);
    VF_ASSERT_NE(first, second);
#ifdef __GLIBC__
    VF_ASSERT(arc4random() != arc4random() || arc4random() != arc4random());
#endif
}

#ifdef __GLIBC__
static int run_dry(vf_random self, void *buffer, size_t size) {
    return (void)self, (void)buffer, (void)size, -EIO;
}

VF_TEST_WITH((a_sweep_goes_on_after_arc4random, .sweep = true), (vf_random, random)) {
    vf_redirect(.random = random);
    VF_ASSERT(arc4random() != arc4random() && !vf_faulted());
    VF_ASSERT_EQ(getentropy(&(char){0}, 1) != 0, vf_faulted());
}

static void call_arc4random(void) { (void)arc4random(); }

VF_TEST(arc4random_cannot_pass_on_a_failure) {
    static const vf_random_impl impl = {.bytes = run_dry};
    vf_redirect(.random = vf_random_create_custom(0, &impl));
    assert_refused(call_arc4random, "the provider failed, and this function cannot");
}

VF_TEST(arc4random_gives_the_providers_bytes) {
    vf_redirect(.random = letters());
    const uint32_t bits = arc4random();
    VF_ASSERT(memcmp(&bits, "abcd", 4) == 0);
}

VF_TEST(arc4random_uniform_follows_the_provider) {
    const vf_fake_random_options seeded = {.seed = 7};
    const vf_random same = vf_fake_random_resource(vf_fake_random_new(&seeded));
    vf_redirect(.random = vf_fake_random_resource(vf_fake_random_new(&seeded)));
    for (uint32_t limit = 2; limit < 40; limit++) {
        int64_t expected = 0;
        VF_ASSERT_EQ(vf_random_between(same, 0, limit - 1, &expected), 0);
        VF_ASSERT_EQ(arc4random_uniform(limit), expected);
    }
    VF_ASSERT_EQ(arc4random_uniform(1) | arc4random_uniform(0), 0);
}
#endif

static uint64_t draw(void) {
    uint64_t bits = 0;
    return getrandom(&bits, sizeof bits, 0) == sizeof bits ? bits : 0;
}

static uint64_t draw_in_child(void) {
    int ends[2];
    uint64_t bits = 0;
    VF_ASSERT_EQ(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) _exit(write(ends[1], &(uint64_t){draw()}, sizeof bits) < 0);
    VF_ASSERT_EQ(read(ends[0], &bits, sizeof bits), sizeof bits);
    VF_ASSERT_EQ(waitpid(child, NULL, 0), child);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
    return bits;
}

VF_TEST_WITH(each_forked_child_draws_other_bytes, (vf_random, source)) {
    vf_redirect(.random = source);
    const uint64_t first = draw_in_child(), second = draw_in_child(), own = draw();
    VF_ASSERT(first != second && first != own && second != own);
}
