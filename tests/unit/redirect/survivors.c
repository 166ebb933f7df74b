/* What began under a redirect never reaches the real disk. */
#include "survivors.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "places.h"
#include "support/watch.h"

VF_SUITE("redirect.survivors");

VF_TEST_EACH(the_real_file_is_out_of_reach, survivors) {
    if (strstr(TEST_CFLAGS, "sanitize=address") && strcmp(row->name, "unflushed_stream") == 0)
        vf_skip("LeakSanitizer reports the stream, and exits before it is flushed");
    assert_harms_nothing("", row->name);
}

static atomic_bool must_stop;
static atomic_uint rounds, errors;
static pthread_t writer;

static void *write_for_ever(void *unused) {
    for (; !must_stop; rounds++) errors += mkdir("d", 0700) != 0 || rmdir("d") != 0;
    return unused;
}

static void leave_a_busy_writer(void) {
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    must_stop = false;
    rounds = 0;
    errors = 0;
    VF_ASSERT_EQ(pthread_create(&writer, NULL, write_for_ever, NULL), 0);
    VF_ASSERT_EVENTUALLY(rounds > 10);
}

VF_TEST(the_fake_is_not_freed_beneath_a_thread) {
    on_the_kernel();
    for (int i = 0; i < 20; i++) {
        assert_passes(leave_a_busy_writer);
        VF_ASSERT_EVENTUALLY(errors > 1);
        must_stop = true;
        VF_ASSERT_EQ(pthread_join(writer, NULL), 0);
    }
}

static void *read_in_own_pause(void *text) {
    vf_redirect_pause();
    *(const char **)text = text_of("real");
    vf_redirect_resume();
    return NULL;
}

VF_TEST(a_thread_may_pause_the_redirect_for_itself) {
    const char *text = NULL;
    on_the_kernel();
    put("real", "seen");
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    VF_ASSERT_EQ(
        pthread_create(&writer, NULL, read_in_own_pause, &text) || pthread_join(writer, NULL), 0);
    VF_ASSERT_EQ(text, "seen");
}

static void use_names_in_the_fake(void) {
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    VF_ASSERT_EQ(mkdir("draft", 0700) | rename("draft", "data"), 0);
    put("new", "");
}

static void change_real_data(void) { ASSERT_FAILS(unlink("data/f"), EROFS); }

VF_TEST(a_later_test_may_change_only_the_real_files_that_it_made) {
    on_the_kernel();
    VF_ASSERT_EQ(mkdir("data", 0700), 0);
    put("data/f", "kept"), put("unrelated", "");
    assert_passes(use_names_in_the_fake);
    assert_refused(change_real_data, "redirected code has used the path \"data/f\"");
    put("new", "first"), put("new", "second"), put("data/g", "");
    VF_ASSERT_EQ(unlink("new") | unlink("data/g") | unlink("unrelated"), 0);
    VF_ASSERT_EQ(text_of("data/f"), "kept");
    vf_redirect_pause();
    VF_ASSERT_EQ(unlink("data/f"), 0);
}

static int log_file;
static volatile sig_atomic_t logged;

static void log_a_signal(int number) { logged += write(log_file, "s", 1) == 1 && number; }

static bool must_signal;

static int64_t wall_with_a_signal(vf_clock self) {
    const bool signals = must_signal;
    must_signal = false;
    return (void)self, signals ? raise(SIGUSR1) : 0;
}

__attribute__((weak)) void __tsan_init(void);

VF_TEST(a_signal_that_interrupts_the_fake_is_handled_after_the_call) {
    if (__tsan_init) vf_skip("ThreadSanitizer forbids the fake's malloc in a handler");
    static const vf_clock_impl impl = {.wall = wall_with_a_signal};
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)),
                .clock = vf_clock_create_custom(0, &impl));
    log_file = creat("log", 0600);
    signal(SIGUSR1, log_a_signal);
    must_signal = true;
    VF_ASSERT_EQ(mkdir("d", 0700), 0);
    VF_ASSERT_EQ((int)logged, 1);
    VF_ASSERT_EQ(close(log_file), 0);
}
