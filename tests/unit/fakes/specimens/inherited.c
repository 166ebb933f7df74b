/* Fakes that `main` makes, which outlive each test. */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

VF_SUITE("inherited");

static vf_allocator heap;
static vf_fs disk;
static vf_fake_stream *peer;
static vf_fake_random *dice;
static void *mains_block;
static vf_file mains_file;

static void release(void *unused) {
    (void)unused;
    vf_allocator_free(heap, mains_block);
    vf_file_close(mains_file);
}

int main(int argc, char **argv) {
    heap = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    disk = vf_fake_fs_resource(vf_fake_fs_new(NULL));
    peer = vf_fake_stream_new(NULL);
    dice = vf_fake_random_new(NULL);
    mains_block = vf_allocator_allocate(heap, 8);
    vf_fs_open(disk, ".", VF_OPEN_READ, &mains_file);
    vf_defer(release, NULL);
    return vf_run_tests(argc, argv);
}

VF_TEST(leaks) { VF_ASSERT(vf_allocator_allocate(heap, 24)); }

VF_TEST(leaves_open) {
    vf_file file;
    VF_ASSERT_OK(vf_fs_open(disk, ".", VF_OPEN_READ, &file));
}

VF_TEST(never_pings) {
    vf_fake_stream_expect(peer, "PING");
    VF_ASSERT(peer);
}

VF_TEST(never_rolls) {
    vf_fake_random_script(dice, 6);
    VF_ASSERT(dice);
}

static void free_block(void *block) { vf_allocator_free(heap, *(void **)block); }

VF_TEST(is_tidy) {
    static void *block;
    vf_at_teardown(free_block, (void *)&block);
    block = vf_allocator_allocate(heap, 24);
    vf_fake_stream_expect(peer, "PONG");
    VF_ASSERT_OK(vf_stream_write_all(vf_fake_stream_resource(peer), "PONG", 4));
    vf_fake_random_script(dice, 2);
    int64_t roll = 0;
    VF_ASSERT_OK(vf_random_between(vf_fake_random_resource(dice), 1, 6, &roll));
    VF_ASSERT_EQ(roll, 2);
}
