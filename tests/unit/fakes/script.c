/* What the scripted peer does when the code under test strays from the script. */
#include <vfake/check/lock.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.fakes.stream");

#define FORTY "0123456789012345678901234567890123456789"

static vf_fake_stream *fake;
static vf_stream stream;
static const char *to_write;
static ptrdiff_t result;

VF_BEFORE_EACH {
    fake = vf_fake_stream_new(NULL);
    stream = vf_fake_stream_resource(fake);
}

static void write_text(void) { result = vf_stream_write(stream, to_write, strlen(to_write)); }
static void read_byte(void) { result = vf_stream_read(stream, &(char){0}, 1); }

static const char *report_of_writing(const char *text) {
    to_write = text;
    return failure_of(write_text);
}

static void assert_broken(int error) {
    VF_ASSERT_EQ(result, error);
    VF_ASSERT(!failure_of(read_byte));
    VF_ASSERT_EQ(result, error);
    VF_ASSERT(!report_of_writing("x"));
    VF_ASSERT_EQ(result, error);
}

VF_TEST(a_wrong_byte_is_placed_and_breaks_the_stream) {
    vf_fake_stream_expect(fake, "GET a");
    VF_ASSERT(!report_of_writing("GE"));
    const char *report = report_of_writing("T b");
    VF_ASSERT_CONTAINS(report, "script.c:");
    VF_ASSERT_CONTAINS(report, "did not expect the byte at offset 4\n");
    VF_ASSERT_CONTAINS(report, "expected: \"GET a\"\n");
    VF_ASSERT_CONTAINS(report, "written:  \"GET b\"\n");
    assert_broken(-EPROTO);
    VF_ASSERT_EQ(vf_fake_stream_written(fake, NULL), "GE");
}

VF_TEST(long_bytes_are_shown_from_near_the_difference) {
    vf_fake_stream_expect(fake, "start" FORTY "a");
    const char *report = report_of_writing("start" FORTY "b");
    VF_ASSERT_CONTAINS(report, "expected: ...\"" FORTY "a\"\n");
    VF_ASSERT_CONTAINS(report, "written:  ...\"" FORTY "b\"\n");
}

VF_TEST(a_report_names_the_line_of_the_step_that_was_due) {
    const int line = __LINE__ + 1;
    vf_fake_stream_expect(fake, "a");
    vf_fake_stream_expect(fake, "b");
    VF_ASSERT_CONTAINS(report_of_writing("b"), vf_format("script.c:%d:", line));
}

VF_TEST(bytes_past_the_script_name_the_last_expectation) {
    const int line = __LINE__ + 1;
    vf_fake_stream_expect(fake, "a");
    vf_fake_stream_answer(fake, "b");
    const char *report = report_of_writing("ac");
    VF_ASSERT_CONTAINS(report, vf_format("script.c:%d:", line));
    VF_ASSERT_CONTAINS(report, "expected: nothing after this step\n");
    VF_ASSERT_CONTAINS(report, "written:  \"c\"\n");
}

VF_TEST(bytes_in_place_of_a_shutdown_get_no_answer) {
    vf_fake_stream_expect(fake, "a");
    vf_fake_stream_expect_shutdown(fake);
    vf_fake_stream_answer(fake, "bye");
    VF_ASSERT_CONTAINS(report_of_writing("ab"), "expected: vf_stream_shutdown\n");
    vf_stream_shutdown(stream);
    assert_broken(-EPROTO);
}

VF_TEST(closing_meets_an_expected_shutdown_and_counts_as_an_assertion) {
    vf_fake_stream_expect_shutdown(fake);
    vf_fake_stream_close(fake);
}

VF_TEST(a_pair_that_would_wait_for_ever_breaks_at_both_ends) {
    if (!vf_fakes_is_alone()) vf_skip("libc can't tell that there is one thread");
    const vf_fake_stream_pair pair = vf_fake_stream_pair_new(NULL);
    stream = vf_fake_stream_resource(pair.client);
    VF_ASSERT_CONTAINS(failure_of(read_byte), "after all that its peer wrote");
    assert_broken(-EDEADLK);
    stream = vf_fake_stream_resource(pair.server);
    assert_broken(-EDEADLK);
}
