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

VF_TEST(nothing_is_reached_across_the_edge_of_a_test,
        .variants = "redirect_under_mains,spy_under_mains,pause_of_an_earlier_test,"
                    "tear_down_after_a_failure,hook_after_a_pause") {
    const char *path = scratch_file("precious", "kept");
    const char *output = shell("program=$(realpath %s) && cd %s && \"$program\" %s",
                               SPECIMEN("unit/redirect", "edges"), scratch_folder(), vf_variant())
                             .output;
    VF_ASSERT_CONTAINS(output, "it tried\nit ended\n");
    VF_ASSERT_LACKS(output, "VF_ASSERT");
    VF_ASSERT_EQ(read_text(path), "kept");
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

static pthread_barrier_t in_step;

static void *look_in_long_pause(void *results) {
    vf_redirect_pause();
    for (int i = 0; i < 2; i++) {
        pthread_barrier_wait(&in_step);
        ((int *)results)[i] = access("real", F_OK);
        pthread_barrier_wait(&in_step);
    }
    vf_redirect_resume();
    return NULL;
}

static void take_step(void) { pthread_barrier_wait(&in_step), pthread_barrier_wait(&in_step); }

static int looks[2];

static void work_beside_a_pause(void) {
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_ASSERT_EQ(pthread_create(&writer, NULL, look_in_long_pause, looks), 0);
    take_step();
    VF_ASSERT_EQ(close(creat("real", 0600)), 0);
    VF_ASSERT_CALLED(libc->open, 1);
    VF_ASSERT_CALLED(libc->access, 0);
}

VF_TEST(a_workers_pause_is_its_own_and_ends_with_its_test) {
    on_the_kernel();
    put("real", "kept");
    pthread_barrier_init(&in_step, NULL, 2);
    assert_passes(work_beside_a_pause);
    vf_redirect_pause();
    take_step();
    VF_ASSERT_EQ(pthread_join(writer, NULL) | pthread_barrier_destroy(&in_step), 0);
    VF_ASSERT_EQ(text_of("real"), "kept");
    VF_ASSERT(looks[0] == 0 && looks[1] == -1);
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

static void look_through_links(void) {
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)));
    ASSERT_FAILS(access("current/rc", F_OK), ENOENT);
}

static void change_target(void) { ASSERT_FAILS(creat("store/target", 0600), EROFS); }

static void change_by_alias(void) { ASSERT_FAILS(creat("alias", 0600), EROFS); }

static void move_folder(void) { ASSERT_FAILS(rename("v1", "v0"), EROFS); }

static void remove_link(void) { ASSERT_FAILS(unlink("current"), EROFS); }

static void remove_from_inside(void) { ASSERT_FAILS(unlink("rc"), EROFS); }

VF_TEST(a_used_file_is_guarded_by_each_of_its_real_names) {
    on_the_kernel();
    VF_ASSERT_EQ(mkdir("v1", 0700) | mkdir("store", 0700), 0);
    put("store/target", "kept"), put("store/other", "");
    VF_ASSERT_EQ(symlink("v1", "current") | symlink("../store/target", "v1/rc") |
                     symlink("store/target", "alias"),
                 0);
    assert_passes(look_through_links);
    assert_refused(change_target, "has used the path");
    assert_refused(change_by_alias, "has used the path");
    assert_refused(move_folder, "has used the path");
    assert_refused(remove_link, "has used the path");
    VF_ASSERT_EQ(unlink("alias") | unlink("store/other") | chdir("v1"), 0);
    assert_refused(remove_from_inside, "has used the path");
    VF_ASSERT_EQ(text_of("rc"), "kept");
}

static void write_in_cache(void) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_fake_fs_put(fake, "cache/", NULL);
    vf_redirect(.fs = vf_fake_fs_resource(fake));
    put("cache/new", "");
}

static void empty_cache(void) { _exit(unlink("cache/old") == -1 && errno == EROFS ? 3 : 4); }

static void write_in_cache_and_exit(void) {
    atexit(empty_cache);
    assert_passes(write_in_cache);
    exit(0);
}

VF_TEST(a_clean_up_may_not_empty_a_folder_that_the_test_wrote_in) {
    on_the_kernel();
    VF_ASSERT_EQ(mkdir("cache", 0700), 0);
    put("cache/old", "kept"), put("cache/spare", "");
    VF_ASSERT_EXITS(3, "kept off the real disk", write_in_cache_and_exit());
    assert_passes(write_in_cache);
    VF_ASSERT_EQ(unlink("cache/spare"), 0);
    VF_ASSERT_EQ(text_of("cache/old"), "kept");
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
