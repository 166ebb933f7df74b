/* What happens to a fake inside a death assertion counts in the test. */
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <signal.h>
#include <string.h>

#include "support/watch.h"

VF_SUITE("unit.fakes.deaths");

/* The child gets no chance to tidy up. */
#define IN_A_CHILD(...) VF_ASSERT_DIES(SIGKILL, "", (__VA_ARGS__, raise(SIGKILL)))

VF_TEST_WITH(a_plan_is_counted_down_and_used_up, (vf_fake_stream *, fake), (vf_stream, stream)) {
    vf_fake_stream_fail(fake, "write", .after = 1, .times = 2);
    IN_A_CHILD(vf_stream_write(stream, "a", 1), vf_stream_write(stream, "b", 1));
    VF_ASSERT(vf_failure_came());
    VF_ASSERT_EQ(vf_stream_write(stream, "c", 1), -EPIPE);
    VF_ASSERT_EQ(vf_stream_write(stream, "d", 1), 1);
    VF_ASSERT_EQ(vf_fake_stream_written(fake, NULL), "ad");
}

VF_TEST_WITH(a_plan_can_be_made_or_stopped, (vf_fake_stream *, fake), (vf_stream, stream)) {
    vf_fake_stream_fail(fake, "write", .times = VF_EVERY_TIME);
    IN_A_CHILD(vf_stream_write(stream, "a", 1), vf_failures_stop(vf_fake_stream_failures(fake)),
               vf_fake_stream_fail(fake, "shutdown"), vf_stream_shutdown(stream));
    VF_ASSERT_EQ(vf_stream_write(stream, "b", 1), 1);
}

VF_TEST_WITH(the_allocator_counts, (vf_fake_allocator *, fake), (vf_allocator, memory)) {
    char *block = memcpy(vf_allocator_allocate(memory, 5), "kept", 5);
    IN_A_CHILD(vf_allocator_allocate(memory, 100), vf_allocator_free(memory, block),
               vf_fake_allocator_set_budget(fake, 0));
    VF_ASSERT(!vf_allocator_allocate(memory, 1));
    VF_IT("and a block that was freed there is no leak") {
        const vf_allocator_counts c = vf_fake_allocator_counts(fake);
        const uint64_t actual[] = {c.allocations, c.frees, c.live_blocks, c.peak_bytes};
        VF_ASSERT_ARRAY_EQ(actual, 4, VF_ITEMS(int, 2, 1, 0, 105));
    }
    VF_IT("and the test may still use and free that block") {
        VF_ASSERT_EQ(block, "kept");
        vf_allocator_free(memory, block);
        VF_ASSERT_EQ(vf_fake_allocator_counts(fake).frees, 1);
    }
}

static void count_tick(void *ticks) { ++*(int *)ticks; }

VF_TEST_WITH(time_passes_and_no_timer_fires_twice, (vf_fake_clock *, fake), (vf_clock, clock)) {
    int *ticks = VF_NEW(int), *others = VF_NEW(int);
    vf_fake_clock_every(fake, 4, count_tick, ticks);
    vf_fake_clock_after(fake, 5, count_tick, others);
    const vf_fake_timer late = vf_fake_clock_after(fake, 11, count_tick, others);
    IN_A_CHILD(vf_fake_clock_every(fake, 1, count_tick, others), vf_clock_sleep(clock, 10),
               vf_fake_clock_cancel(fake, late), vf_fake_clock_set_wall(fake, 77));
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 10);
    VF_ASSERT_EQ(vf_clock_wall(clock), 77);
    vf_fake_clock_advance(fake, 2);
    VF_ASSERT_EQ(*ticks, 1);
    VF_ASSERT_EQ(*others, 0);
}

VF_TEST_WITH(a_script_moves_on, (vf_fake_stream *, fake), (vf_stream, stream)) {
    char reply[8] = "";
    vf_fake_stream_expect(fake, "ping");
    vf_fake_stream_answer(fake, "pong");
    vf_fake_stream_expect_shutdown(fake);
    IN_A_CHILD(vf_stream_write(stream, "ping", 4), vf_stream_read(stream, reply, 2),
               vf_stream_shutdown(stream), vf_fake_stream_answer(fake, "!"));
    VF_ASSERT_EQ(vf_stream_read(stream, reply, sizeof reply), 3);
    VF_ASSERT_EQ(reply, "ng!");
}

VF_TEST_WITH(a_break_is_met, (vf_fake_stream *, fake), (vf_stream, stream)) {
    vf_fake_stream_break(fake, EIO);
    IN_A_CHILD(vf_stream_write(stream, "a", 1));
}

VF_TEST(a_pair_carries_last_words) {
    const vf_fake_stream_pair pair = vf_fake_stream_pair_new(NULL);
    char words[8] = "";
    IN_A_CHILD(vf_stream_write(vf_fake_stream_resource(pair.client), "bye", 3),
               vf_fake_stream_close(pair.client));
    VF_ASSERT_EQ(vf_stream_read_all(vf_fake_stream_resource(pair.server), words, 8), 3);
    VF_ASSERT_EQ(words, "bye");
}

static int64_t roll(vf_fake_random *fake) {
    int64_t value = 0;
    vf_random_between(vf_fake_random_resource(fake), 0, INT64_MAX, &value);
    return value;
}

VF_TEST(random_values_are_drawn) {
    const vf_fake_random_options options = {.seed = 1};
    vf_fake_random *fake = vf_fake_random_new(&options),
                   *undisturbed = vf_fake_random_new(&options);
    char byte = 0;
    vf_fake_random_script(fake, 6);
    IN_A_CHILD(roll(fake), roll(fake), vf_fake_random_script(fake, 7),
               vf_fake_random_script_bytes(fake, "z", 1));
    VF_ASSERT_EQ(roll(fake), 7);
    roll(undisturbed);
    VF_ASSERT_EQ(roll(fake), roll(undisturbed));
    vf_random_bytes(vf_fake_random_resource(fake), &byte, 1);
    VF_ASSERT_EQ(byte, 'z');
}

static void use_fakes_of_its_own(void) {
    vf_fake_clock *fake = vf_fake_clock_new(NULL);
    vf_fake_clock_fail(fake, "sleep");
    vf_clock_sleep(vf_fake_clock_resource(fake), 10);
    vf_allocator_allocate(vf_fake_allocator_resource(vf_fake_allocator_new(NULL)), 1);
    roll(vf_fake_random_new(NULL));
    vf_fake_stream_answer(vf_fake_stream_new(NULL), "unread");
}

VF_TEST(a_fake_that_is_made_there_ends_there) { IN_A_CHILD(use_fakes_of_its_own()); }

VF_TEST_WITH(a_block_that_the_child_keeps_is_no_leak, (vf_fake_allocator *, fake),
             (vf_allocator, memory)) {
    void *block = vf_allocator_allocate(memory, 5);
    IN_A_CHILD(vf_allocator_keep(memory, block));
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_blocks, 0);
}

static void plan_in_a_child(void) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    IN_A_CHILD(vf_fake_fs_fail(fake, "write", .path = "the file"));
}

VF_TEST(a_childs_plan_that_falls_short_keeps_its_path) {
    if (!VF_DETAIL_HAS_FORK) vf_skip("this platform has no fork");
    VF_ASSERT_CONTAINS(outcome_of(plan_in_a_child)->report, "\"the file\"");
}

VF_TEST_WITH(a_quota_and_a_position_carry_over, (vf_fake_fs *, fake), (vf_fs, fs)) {
    vf_fake_fs_put(fake, "f", "abc");
    vf_file file;
    char byte = 0;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_READ, &file), 0);
    IN_A_CHILD(vf_file_read(file, &byte, 1), vf_fake_fs_set_quota(fake, 3));
    VF_ASSERT_EQ(vf_file_read(file, &byte, 1) + vf_file_close(file), 1);
    VF_ASSERT_EQ(byte, 'b');
    VF_ASSERT_EQ(vf_fs_write_file(fs, "g", "x", 1), -ENOSPC);
}

VF_TEST_WITH(a_resize_there_gives_the_block_up_only_if_it_succeeds, (vf_fake_allocator *, fake),
             (vf_allocator, memory)) {
    void *block = vf_allocator_allocate(memory, 5);
    IN_A_CHILD(vf_fake_allocator_set_budget(fake, 10), vf_allocator_resize(memory, block, 100));
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_blocks, 1);
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).failures, 1);
    IN_A_CHILD(vf_allocator_resize(memory, block, 6));
    VF_ASSERT_EQ(vf_fake_allocator_counts(fake).live_blocks, 0);
}

static void plan_without_a_path_in_a_child(void) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    IN_A_CHILD(vf_fake_fs_fail(fake, "write"));
}

VF_TEST(a_childs_plan_may_have_no_path) {
    if (!VF_DETAIL_HAS_FORK) vf_skip("this platform has no fork");
    VF_ASSERT_CONTAINS(outcome_of(plan_without_a_path_in_a_child)->report, "\"write\" never came");
}

VF_TEST_WITH(a_file_that_has_no_name_is_changed_too, (vf_fake_fs *, fake), (vf_fs, fs)) {
    vf_file file;
    char bytes[4] = "";
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_READ | VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    VF_ASSERT_EQ(vf_fs_unlink(fs, "f"), 0);
    IN_A_CHILD(vf_file_write(file, "abc", 3), vf_fs_write_file(fs, "g", "x", 1));
    VF_ASSERT_EQ(vf_file_pread(file, bytes, 3, 0) + vf_file_close(file), 3);
    VF_ASSERT_EQ(bytes, "abc");
    VF_ASSERT_EQ(vf_fake_fs_used(fake), 1);
}
