/* Debian's GLib, which waits on futexes, with files, memory and the clock all redirected. */
#include <glib.h>
#include <glib/gstdio.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_SUITE("ecosystem.redirect.waits.glib");

#define GLIB_TEST(name)                                                          \
    static void name##_body(vf_fs fs);                                           \
    VF_TEST_WITH(name, (vf_fs, fs), (vf_allocator, memory), (vf_clock, clock)) { \
        vf_redirect(.fs = fs, .allocator = memory, .clock = clock);              \
        start = g_get_monotonic_time();                                          \
        name##_body(fs);                                                         \
    }                                                                            \
    static void name##_body(__attribute__((unused)) vf_fs fs)

static gint64 start;

static gint64 seconds_passed(void) { return (g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND; }

static gboolean count_tick(gpointer count) { return ++*(int *)count, G_SOURCE_CONTINUE; }

static gboolean quit_loop(gpointer loop) { return g_main_loop_quit(loop), G_SOURCE_REMOVE; }

GLIB_TEST(runs_an_hour_of_timeouts) {
    GMainLoop *loop = g_main_loop_new(NULL, FALSE);
    int ticks = 0;
    const guint ticker = g_timeout_add(7 * 60000, count_tick, &ticks);
    g_timeout_add(60 * 60000, quit_loop, loop);
    g_main_loop_run(loop);
    g_source_remove(ticker);
    g_main_loop_unref(loop);
    VF_ASSERT_EQ(ticks, 8);
    VF_ASSERT_EQ(seconds_passed(), 3600);
}

static gpointer quit_after_a_minute(gpointer loop) {
    g_usleep(G_TIME_SPAN_MINUTE);
    g_idle_add(quit_loop, loop);
    return NULL;
}

GLIB_TEST(wakes_a_loop_that_has_no_timeout) {
    GMainLoop *loop = g_main_loop_new(NULL, FALSE);
    GThread *thread = g_thread_new("quitter", quit_after_a_minute, loop);
    g_main_loop_run(loop);
    g_thread_join(thread);
    g_main_loop_unref(loop);
    VF_ASSERT_EQ(seconds_passed(), 60);
}

typedef struct {
    GMutex mutex;
    GCond changed;
    bool is_raised;
} flag;

static gpointer raise_after_a_minute(gpointer context) {
    flag *done = context;
    g_usleep(G_TIME_SPAN_MINUTE);
    g_mutex_lock(&done->mutex);
    done->is_raised = true;
    g_cond_signal(&done->changed);
    g_mutex_unlock(&done->mutex);
    return NULL;
}

static bool is_raised_by(flag *done, gint64 second) {
    const gint64 deadline = start + second * G_TIME_SPAN_SECOND;
    g_mutex_lock(&done->mutex);
    while (!done->is_raised && g_cond_wait_until(&done->changed, &done->mutex, deadline)) {
    }
    const bool is_raised = done->is_raised;
    g_mutex_unlock(&done->mutex);
    return is_raised;
}

GLIB_TEST(waits_on_a_condition_until_its_deadline_or_its_signal) {
    flag done = {0};
    GThread *thread = g_thread_new("raiser", raise_after_a_minute, &done);
    VF_ASSERT(!is_raised_by(&done, 59));
    VF_ASSERT_EQ(seconds_passed(), 59);
    VF_ASSERT(is_raised_by(&done, 3600));
    VF_ASSERT_EQ(seconds_passed(), 60);
    g_thread_join(thread);
}

static void save_after_a_minute(gpointer name, gpointer saved) {
    g_usleep(G_TIME_SPAN_MINUTE);
    if (g_file_set_contents(name, name, -1, NULL)) g_async_queue_push(saved, name);
}

GLIB_TEST(hears_from_a_pool_through_a_queue) {
    GAsyncQueue *saved = g_async_queue_new();
    GThreadPool *pool = g_thread_pool_new(save_after_a_minute, saved, 2, TRUE, NULL);
    for (int i = 0; i < 3; i++) g_thread_pool_push(pool, vf_format("%d", i), NULL);
    VF_ASSERT(!g_async_queue_timeout_pop(saved, 59 * G_TIME_SPAN_SECOND));
    VF_ASSERT(g_async_queue_pop(saved) && g_async_queue_pop(saved));
    VF_ASSERT_EQ(seconds_passed(), 60);
    VF_ASSERT_EQ((const char *)g_async_queue_timeout_pop(saved, G_TIME_SPAN_HOUR), "2");
    VF_ASSERT_EQ(seconds_passed(), 120);
    g_thread_pool_free(pool, FALSE, TRUE);
    g_async_queue_unref(saved);
    VF_ASSERT_FILE(fs, "2", "2");
}

/* A shared pool's threads are still waiting for more work when the test ends. */
GLIB_TEST(leaves_a_shared_pools_threads_waiting) {
    GAsyncQueue *saved = g_async_queue_new();
    GThreadPool *pool = g_thread_pool_new(save_after_a_minute, saved, 4, FALSE, NULL);
    g_thread_pool_push(pool, vf_format("a"), NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    g_async_queue_unref(saved);
    VF_ASSERT_EQ(seconds_passed(), 60);
    VF_ASSERT_FILE(fs, "a", "a");
}

GLIB_TEST(saves_settings_and_finds_their_age) {
    GKeyFile *settings = g_key_file_new();
    g_key_file_set_integer(settings, "window", "width", 640);
    VF_ASSERT_EQ(g_mkdir_with_parents("/home/me", 0700), 0);
    VF_ASSERT(g_key_file_save_to_file(settings, "/home/me/app.ini", NULL));
    g_key_file_free(settings);
    g_usleep(G_TIME_SPAN_MINUTE);

    GDir *folder = g_dir_open("/home/me", 0, NULL);
    VF_ASSERT_EQ(g_dir_read_name(folder), "app.ini");
    VF_ASSERT(!g_dir_read_name(folder));
    g_dir_close(folder);
    GMappedFile *mapped = g_mapped_file_new("/home/me/app.ini", FALSE, NULL);
    VF_ASSERT_FILE(fs, "home/me/app.ini", g_mapped_file_get_contents(mapped));
    g_mapped_file_unref(mapped);
    GStatBuf status;
    VF_ASSERT_EQ(g_stat("/home/me/app.ini", &status), 0);
    VF_ASSERT_EQ(g_get_real_time() / G_TIME_SPAN_SECOND - status.st_mtime, 60);
}
