/* What the fakes say when they fail a test. */
#include <vfake/check/lock.h>
#include <vfake/test.h>

#include <errno.h>
#include <string.h>

#include "port/platform.h"
#include "support/shell.h"

VF_SUITE("unit.fakes.reports");

__attribute__((weak)) void __asan_init(void);

static const struct {
    const char *name, *report, *under_asan;
} misuses[] = {
    {"leak", "leak: 12 blocks of a fake allocator never freed, 90 bytes in all", "LeakSanitizer"},
    {"one_leak", "leak: 1 block of a fake allocator never freed, 1 byte in all", "LeakSanitizer"},
    {"overrun_of_a_leak", "offset 5; found at the end of the test", "heap-buffer-overflow"},
    {"double_free", "double free: a free of block 1 (8 bytes)", NULL},
    {"double_free_after_another_allocation", "double free: a free of block 1", NULL},
    {"resize_after_free", "double free: a resize of block 1 (8 bytes)", NULL},
    {"foreign_free", "which is no block of this allocator", NULL},
    {"inner_free", "it points at offset 3 of block 1 (8 bytes)", NULL},
    {"overrun", "overrun: block 1 (5 bytes) was written at offset 5", "heap-buffer-overflow"},
    {"underrun", "underrun: block 1 (5 bytes) was written at offset -1", "heap-buffer-overflow"},
    {"write_after_free", "use after free: block 1 (8 bytes) was written at offset 3", "after-free"},
    {"write_long_after_free", "use after free: block 1 (8 bytes)", "after-free"},
    {"write_after_a_resize", "use after free: block 1 (8 bytes)", "after-free"},
    {"write_to_a_large_freed_block", "was written at offset 4000000", "after-free"},
    {"plan_inside_a_death_test", "the planned failure of \"write\" never came", NULL},
    {"wrong_bytes_inside_a_death_test", "did not expect the byte at offset 0", NULL},
    {"plan_never_fires", "the planned failure of \"write\" never came", NULL},
    {"plan_whose_count_wrapped_round", "came only 1 of ", NULL},
    {"plan_falls_short", "came only 1 of 3 times", NULL},
    {"plan_for_a_path", "the planned failure of \"open\" on \"save\" never came", NULL},
    {"extra_byte_before_the_last_answer", "did not expect the byte at offset 4", NULL},
    {"break_never_met", "no read or write met the break", NULL},
    {"empty_expectation", "asserted nothing", NULL},
    {"wrong_bytes", "written:  \"GET b\\n\"", NULL},
    {"extra_bytes", "did not expect the byte at offset 1", NULL},
    {"missing_bytes", "was still waiting when the test ended", NULL},
    {"missing_shutdown", "expected: vf_stream_shutdown", NULL},
    {"value_out_of_range", "7 is outside the range asked for, 1 to 6", NULL},
    {"value_never_drawn", "drew only 0 of the 1 scripted values", NULL},
    {"bytes_never_drawn", "drew only 0 of the 2 scripted bytes", NULL},
    {"thread_left_reading", "threads still reading a fake stream when the test ended: 1", NULL},
    {"thread_left_asleep", "threads still asleep on a fake clock when the test ended: 1", NULL},
};

static const char *report_of(const char *name) {
    const shell_result result = shell(SPECIMEN("unit/fakes", "misuse") " misuse.%s", name);
    VF_ASSERT_EQ(result.status, 1, "%s", result.output);
    return result.output;
}

static void assert_once(const char *report, const char *text) {
    VF_ASSERT_CONTAINS(report, text);
    VF_ASSERT_LACKS(strstr(report, text) + 1, text);
}

VF_TEST_EACH(misuse_fails_the_test, misuses) {
    if (__asan_init && row->under_asan)
        VF_ASSERT_CONTAINS(report_of(row->name), row->under_asan);
    else
        assert_once(report_of(row->name), row->report);
}

VF_TEST(leaks_are_grouped_by_who_allocated_them) {
    if (!VF_READS_CODE) vf_skip("this platform has no stacks");
    const char *report = report_of("leak");
    const char *resized = strstr(report, "block 2 (2 bytes), allocated\n");
    VF_ASSERT(resized, "%s", report);
    VF_ASSERT_CONTAINS(resized, "block 3 (3 bytes), and 10 more from the same place, allocated\n");
    VF_ASSERT_CONTAINS(report_of("one_leak"), "at forget_to_free");
    VF_ASSERT_CONTAINS(report_of("leaks_from_twelve_places"), "and blocks from 2 more places");
}

VF_TEST(the_ten_oldest_leaking_places_are_listed, .variants = "10,11") {
    if (!VF_READS_CODE) vf_skip("this platform has no stacks");
    const char *report = report_of(vf_format("leaks_from_%s_places", vf_variant()));
    for (int block = 1; block <= 10; block++) {
        report = strstr(report, vf_format("block %d (%d bytes), and 1 more ", block, 21 - block));
        VF_ASSERT(report, "block %d", block);
    }
    if (strcmp(vf_variant(), "10") == 0)
        VF_ASSERT_LACKS(report, "and blocks from");
    else
        VF_ASSERT_CONTAINS(report, "and blocks from 1 more place\n");
}

VF_TEST(a_plan_that_fell_short_counts_the_calls) {
    VF_ASSERT_CONTAINS(report_of("plan_for_a_path"),
                       "lets 5 matching calls by first, and only 1 came");
    VF_ASSERT_LACKS(report_of("plan_falls_short"), ".after");
}

VF_TEST(a_read_that_nothing_can_end_fails_at_once) {
    if (!vf_fakes_is_alone()) vf_skip("libc can't tell that there is one thread");
    assert_once(report_of("both_wait"), "expected: \"ping\\n\"");
    assert_once(report_of("script_ran_out"), "add an answer or vf_fake_stream_hang_up");
}

VF_TEST(a_test_that_was_cut_short_hears_nothing_more) {
    const char *report = report_of("cut_short");
    assert_once(report, "misuse.c:");
    VF_ASSERT_LACKS(report, "eak");
    VF_ASSERT_LACKS(report_of("cut_short_with_threads_waiting"), "threads still");
}

static const struct {
    const char *name;
    int error;
} points[] = {
    {"allocator.allocate", ENOMEM}, {"allocator.resize", ENOMEM}, {"clock.sleep", EINTR},
    {"clock.sleep_until", EINTR},   {"random.bytes", EIO},        {"random.between", EIO},
    {"stream.write", EPIPE},        {"stream.read", ECONNRESET},  {"stream.shutdown", ENOTCONN}};

VF_TEST_EACH(is_a_fault_point, points) {
    const char *report =
        shell(SPECIMEN("unit/fakes", "points") " --replay fault=%td", row - points + 1).output;
    VF_ASSERT_CONTAINS(report, vf_format("\"%s\", failing", row->name));
    VF_ASSERT_CONTAINS(report, vf_format("actual:   -%d", row->error));
}

VF_TEST(a_fake_from_main_is_checked_after_each_test, .variants = "--fork,--no-fork") {
    /* LeakSanitizer would report the leak too, and so end a run that does not fork. */
    const char *output =
        shell("ASAN_OPTIONS=detect_leaks=0 " SPECIMEN("unit/fakes", "inherited") " %s",
              vf_variant())
            .output;
    VF_ASSERT_CONTAINS(output, "1 block of a fake allocator never freed, 24 bytes");
    VF_ASSERT_CONTAINS(output, "ok    inherited.is_tidy");
    VF_ASSERT_CONTAINS(output, "1 passed, 4 failed");
}
