#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include <pthread.h>
#include <string.h>

VF_SUITE("unit.fakes.stream");

static vf_fake_stream *fake;
static vf_stream stream;

static void start(vf_fake_stream_options options) {
    fake = vf_fake_stream_new(&options);
    stream = vf_fake_stream_resource(fake);
}

VF_BEFORE_EACH { start((vf_fake_stream_options){.nonblocking = true}); }

static ptrdiff_t put(const char *text) { return vf_stream_write(stream, text, strlen(text)); }

/* Every read until one gives no bytes, such as "ab|c|" and then `end`. */
static void assert_reads(const char *expected, ptrdiff_t end) {
    const char *parts = "";
    char part[64];
    ptrdiff_t count;
    while ((count = vf_stream_read(stream, part, sizeof part)) > 0)
        parts = vf_format("%s%.*s|", parts, (int)count, part);
    VF_ASSERT_EQ(parts, expected);
    VF_ASSERT_EQ(count, end);
}

VF_TEST(an_answer_waits_for_the_steps_before_it) {
    vf_fake_stream_answer(fake, "hello");
    vf_fake_stream_expect(fake, "ping");
    vf_fake_stream_expect(fake, "");
    vf_fake_stream_answer(fake, "pong");
    vf_fake_stream_expect_shutdown(fake);
    vf_fake_stream_answer(fake, "bye");
    vf_fake_stream_hang_up(fake);
    VF_ASSERT_EQ(put("pin"), 3);
    assert_reads("hello|", -EAGAIN);
    VF_ASSERT_EQ(put("g"), 1);
    assert_reads("pong|", -EAGAIN);
    VF_ASSERT_EQ(vf_stream_shutdown(stream), 0);
    assert_reads("bye|", 0);
}

VF_TEST(a_write_may_span_steps_and_is_cut_short_by_a_hang_up) {
    vf_fake_stream_expect_bytes(fake, "a\0", 2);
    vf_fake_stream_answer_bytes(fake, "12", 1);
    vf_fake_stream_expect(fake, "b");
    vf_fake_stream_hang_up(fake);
    VF_ASSERT_EQ(vf_stream_write(stream, "a\0bc", 4), 3);
    VF_ASSERT_EQ(put("c"), -EPIPE);
    assert_reads("1|", 0);
    size_t size = 0;
    const char *written = vf_fake_stream_written(fake, &size);
    VF_ASSERT_BYTES(written, size, "a\0b", 3);
}

VF_TEST(a_script_that_expects_nothing_accepts_anything) {
    const char *before = vf_fake_stream_written(fake, NULL);
    VF_ASSERT_EQ(put("any"), 3);
    VF_ASSERT_EQ(put("thing"), 5);
    VF_ASSERT_EQ(vf_fake_stream_written(fake, NULL), "anything");
    VF_ASSERT_EQ(before, "");
}

VF_TEST(a_met_expectation_counts_as_an_assertion) {
    vf_fake_stream_expect(fake, "ping");
    put("ping");
}

VF_TEST(a_break_comes_after_the_answers) {
    vf_fake_stream_answer(fake, "par");
    vf_fake_stream_break(fake, ETIMEDOUT);
    VF_ASSERT_EQ(put("x"), -ETIMEDOUT);
    assert_reads("par|", -ETIMEDOUT);
    start((vf_fake_stream_options){0});
    vf_fake_stream_break(fake, -EIO);
    assert_reads("", -EIO);
}

VF_TEST(splits_at_any_boundary) {
    for (int at = 1; at < 5; at++) {
        start((vf_fake_stream_options){.split_at = (size_t)at, .nonblocking = true});
        vf_fake_stream_answer(fake, "hello");
        assert_reads(vf_format("%.*s|%s|", at, "hello", &"hello"[at]), -EAGAIN);
        VF_ASSERT_EQ(put("hello"), at);
        VF_ASSERT_EQ(put("hello"), 5);
    }
}

VF_TEST(the_boundary_counts_from_the_first_byte_of_the_stream) {
    start((vf_fake_stream_options){.split_at = 5});
    VF_ASSERT_EQ(put("abc"), 3);
    VF_ASSERT_EQ(put("def"), 2);
}

VF_TEST(limits_each_call) {
    start((vf_fake_stream_options){.max_read = 2, .max_write = 3, .nonblocking = true});
    vf_fake_stream_answer(fake, "hello");
    assert_reads("he|ll|o|", -EAGAIN);
    VF_ASSERT_EQ(put("hello"), 3);
}

VF_TEST(random_splits_reach_every_size) {
    start((vf_fake_stream_options){.split_randomly = true});
    unsigned sizes = 0;
    for (int i = 0; i < 500; i++) sizes |= 1U << put("abcd");
    VF_ASSERT_EQ(sizes, 2 | 4 | 8 | 16);
}

static const char *random_splits(void) {
    const char *sizes = "";
    start((vf_fake_stream_options){.split_randomly = true});
    for (int i = 0; i < 40; i++) sizes = vf_format("%s%td", sizes, put("abcd"));
    return sizes;
}

VF_TEST(each_stream_of_a_test_splits_in_its_own_way) {
    VF_ASSERT_NE(random_splits(), random_splits());
}

VF_TEST(a_planned_failure_changes_nothing_and_the_helpers_resume) {
    char buffer[4];
    vf_fake_stream_expect(fake, "ping");
    vf_fake_stream_answer(fake, "pong");
    vf_fake_stream_fail(fake, "shutdown");
    vf_fake_stream_fail(fake, "write", .error = EINTR);
    vf_fake_stream_fail(fake, "read", .error = EINTR);
    vf_fake_stream_fail(fake, "read");
    VF_ASSERT_EQ(vf_stream_shutdown(stream), -ENOTCONN);
    VF_ASSERT_EQ(vf_stream_write_all(stream, "ping", 4), 0);
    VF_ASSERT_EQ(vf_stream_read_all(stream, buffer, 4), -ECONNRESET);
    assert_reads("pong|", -EAGAIN);
}

VF_TEST(a_sweep_forgives_the_script, .sweep = true) {
    vf_fake_stream_expect(fake, "ping");
    if (put("ping") < 0) VF_ASSERT_LT(put("quit"), 0);
}

static void *read_greeting(void *unused) {
    assert_reads("hello|", 0);
    return unused;
}

VF_TEST(a_later_step_wakes_a_reader) {
    start((vf_fake_stream_options){0});
    pthread_t thread;
    pthread_create(&thread, NULL, read_greeting, NULL);
    VF_ASSERT_EVENTUALLY(vf_fake_stream_readers(fake) == 1);
    vf_fake_stream_answer(fake, "hello");
    vf_fake_stream_hang_up(fake);
    pthread_join(thread, NULL);
}

VF_TEST(a_step_that_could_never_run_panics) {
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_stream_answer(fake, NULL));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_stream_break(fake, 0));
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_stream_hang_up(vf_fake_stream_pair_new(NULL).client));
    vf_fake_stream_hang_up(fake);
    VF_ASSERT_PANICS(VF_ERR_INVALID, vf_fake_stream_answer(fake, "late"));
    assert_reads("", 0);
}
