#include <vfake/fakes/failure.h>
#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"
#include "support/watch.h"

VF_SUITE("unit.fakes.failure");

enum { READ, RENAME, FILE_STAT, DISK_STAT };
static const vf_operation operations[] = {{"disk.read", EIO, false},
                                          {"disk.rename", EACCES, true},
                                          {"file.stat", EIO, false},
                                          {"disk.stat", EIO, true}};

static vf_failures *new_failures(void) {
    vf_failures *failures = VF_NEW(vf_failures);
    *failures = (vf_failures)VF_FAILURES(operations);
    return failures;
}

static void assert_reads(vf_failures *disk, const int *expected, size_t count) {
    for (size_t i = 0; i < count; i++)
        VF_ASSERT_EQ(vf_failures_check(disk, READ), expected[i], "call %zu", i + 1);
}

VF_TEST(the_default_is_the_next_call_once_with_its_own_errno) {
    vf_failures *disk = new_failures(), *other = new_failures();
    VF_PLAN_FAILURE(disk, "read");
    VF_ASSERT_EQ(vf_failures_check(disk, FILE_STAT), 0);
    VF_ASSERT_EQ(vf_failures_check(other, READ), 0);
    assert_reads(disk, VF_ITEMS(int, -EIO, 0));
}

VF_TEST(zero_times_is_never) {
    vf_failures *disk = new_failures();
    for (size_t times = 0; times < 3; times++) {
        VF_PLAN_FAILURE(disk, "read", .times = times);
        for (size_t i = 0; i < times; i++) assert_reads(disk, VF_ITEMS(int, -EIO));
        assert_reads(disk, VF_ITEMS(int, 0));
    }
    VF_PLAN_FAILURE(disk, "read", EIO, 0, 0);
    assert_reads(disk, VF_ITEMS(int, 0));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PLAN_FAILURE(disk, "raed", .times = 0));
}

VF_TEST(a_failure_that_is_filled_by_hand_comes_once) {
    vf_failures *disk = new_failures();
    vf_failures_plan(disk, (vf_failure){.operation = "read"});
    VF_ASSERT(!vf_failure_came());
    assert_reads(disk, VF_ITEMS(int, -EIO, 0));
    VF_ASSERT(vf_failure_came());
}

VF_TEST(after_counts_from_the_plan) {
    vf_failures *disk = new_failures();
    assert_reads(disk, VF_ITEMS(int, 0, 0, 0));
    VF_PLAN_FAILURE(disk, "disk.read", .error = EINTR, .after = 2, .times = 2);
    assert_reads(disk, VF_ITEMS(int, 0, 0, -EINTR, -EINTR, 0));
}

VF_TEST(the_oldest_due_plan_goes_first) {
    vf_failures *disk = new_failures();
    VF_PLAN_FAILURE(disk, "read", .error = EINTR);
    VF_PLAN_FAILURE(disk, "read", .error = -EPIPE);
    VF_PLAN_FAILURE(disk, "read", .after = 3);
    assert_reads(disk, VF_ITEMS(int, -EINTR, -EPIPE, 0, -EIO, 0));
}

VF_TEST(an_older_plan_goes_first_once_it_falls_due) {
    vf_failures *disk = new_failures();
    VF_PLAN_FAILURE(disk, "read", .error = EINTR, .after = 1);
    VF_PLAN_FAILURE(disk, "*", .error = EPIPE, .after = 1);
    VF_PLAN_FAILURE(disk, "read", .times = 2);
    assert_reads(disk, VF_ITEMS(int, -EIO, -EINTR, -EPIPE, -EIO, 0));
}

VF_TEST(a_call_with_one_path_on_both_sides_counts_once) {
    vf_failures *disk = new_failures();
    VF_PLAN_FAILURE(disk, "rename", .path = "a", .after = 2);
    for (int i = 0; i < 3; i++)
        VF_ASSERT_EQ(vf_failures_check_paths(disk, RENAME, "a", "a"), i < 2 ? 0 : -EACCES);
}

VF_TEST(stopping_one_fake_leaves_the_others_plans) {
    vf_failures *disk = new_failures(), *other = new_failures();
    VF_PLAN_FAILURE(other, "read", .times = 2);
    VF_PLAN_FAILURE(disk, "read", .times = VF_EVERY_TIME);
    VF_PLAN_FAILURE(other, "read");
    assert_reads(disk, VF_ITEMS(int, -EIO));
    vf_failures_stop(disk);
    assert_reads(other, VF_ITEMS(int, -EIO, -EIO, -EIO, 0));
}

VF_TEST(every_time_lasts_until_it_is_stopped) {
    vf_failures *disk = new_failures();
    VF_PLAN_FAILURE(disk, "read", .times = VF_EVERY_TIME);
    assert_reads(disk, VF_ITEMS(int, -EIO, -EIO, -EIO));
    vf_failures_stop(disk);
    VF_PLAN_FAILURE(disk, "read", .after = 1);
    assert_reads(disk, VF_ITEMS(int, 0, -EIO, 0));
}

VF_TEST(a_name_may_stand_for_several_operations) {
    vf_failures *disk = new_failures();
    VF_PLAN_FAILURE(disk, "stat", .times = 2);
    VF_ASSERT_EQ(vf_failures_check(disk, FILE_STAT), -EIO);
    VF_ASSERT_EQ(vf_failures_check(disk, DISK_STAT), -EIO);
    VF_PLAN_FAILURE(disk, "*", .after = 1);
    VF_ASSERT_EQ(vf_failures_check(disk, READ), 0);
    VF_ASSERT_EQ(vf_failures_check(disk, RENAME), -EACCES);
}

VF_TEST(a_path_is_copied_and_matches_either_side) {
    vf_failures *disk = new_failures();
    char path[] = "save";
    VF_PLAN_FAILURE(disk, "*", .path = path, .times = 2);
    path[0] = 'w';
    VF_ASSERT_EQ(vf_failures_check(disk, READ), 0);
    VF_ASSERT_EQ(vf_failures_check_paths(disk, RENAME, "wave", "saved"), 0);
    VF_ASSERT_EQ(vf_failures_check_paths(disk, RENAME, "save", "b"), -EACCES);
    VF_ASSERT_EQ(vf_failures_check_paths(disk, RENAME, "a", "save"), -EACCES);
}

VF_TEST(a_plan_that_could_never_fire_panics) {
    vf_failures *disk = new_failures();
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PLAN_FAILURE(disk, "raed"));
    VF_ASSERT_EQ(strstr(vf_last_error(), "\"raed\""),
                 "\"raed\" that can fail; it has: disk.read disk.rename file.stat disk.stat");
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PLAN_FAILURE(disk, NULL));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PLAN_FAILURE(disk, "read", .path = "a"));
    VF_ASSERT_CONTAINS(vf_last_error(), "has no path");
}

VF_TEST(a_sweep_injects_the_errno_and_forgives_plans, .sweep = true, .faults = "disk.rename") {
    vf_failures *disk = new_failures();
    VF_PLAN_FAILURE(disk, "read");
    const int result = vf_failures_check(disk, RENAME);
    VF_ASSERT_EQ(result, vf_faulted() ? -EACCES : 0);
    if (result == 0) assert_reads(disk, VF_ITEMS(int, -EIO));
}

static void check_an_unlisted_operation(void) {
    VF_ASSERT_EQ(vf_failures_check(new_failures(), 4), -EINVAL);
}

VF_TEST(checking_an_unlisted_operation_fails_the_test) {
    const char *report = failure_of(check_an_unlisted_operation);
    VF_ASSERT_CONTAINS(report, "operation 4, but the fake has 4");
    VF_ASSERT_LACKS(report, "EINVAL");
}

VF_TEST(a_label_needs_no_dot_and_its_errno_may_be_negative) {
    static const vf_operation plain[] = {{"send", -EPIPE, false}, {"receive", EIO, false}};
    vf_failures radio = VF_FAILURES(plain);
    VF_PLAN_FAILURE(&radio, "send");
    VF_ASSERT_EQ(vf_failures_check(&radio, 1), 0);
    VF_ASSERT_EQ(vf_failures_check(&radio, 0), -EPIPE);
}

VF_TEST(a_refused_plan_says_where_it_was_made) {
    vf_failures *disk = new_failures();
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PLAN_FAILURE(disk, "raed"));
    VF_ASSERT_CONTAINS(vf_last_error(), "failure.c:");
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_failures_plan(disk, (vf_failure){0}));
    VF_ASSERT_CONTAINS(vf_last_error(), "vf_failures_plan: the fake has no operation \"\" that");
}

static void meet_a_plan_twice(void) {
    vf_failures *disk = new_failures();
    VF_PLAN_FAILURE(disk, "read", .times = 2);
    VF_PLAN_FAILURE(disk, "rename", .times = 0);
    assert_reads(disk, VF_ITEMS(int, -EIO, -EIO));
}

VF_TEST(a_failure_that_came_ends_with_its_test) {
    assert_passes(meet_a_plan_twice);
    VF_ASSERT(!vf_failure_came());
}
