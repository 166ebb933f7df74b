/* What began under a redirect never reaches the real disk. */
#include "survivors.h"

#include <pthread.h>
#include <stdatomic.h>

#include "places.h"
#include "support/watch.h"

VF_SUITE("redirect.survivors");

VF_TEST_EACH(the_real_file_is_out_of_reach, survivors) {
    if (strstr(TEST_CFLAGS, "sanitize=thread") && strstr(row->name, "exit_handler"))
        vf_skip("ThreadSanitizer registers exit handlers by itself");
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
