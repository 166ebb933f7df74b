/* Debian's libuv, with files, memory and the clock all redirected. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_SUITE("ecosystem.redirect.waits.libuv");

#define LOOP_TEST(name)                                                          \
    static void name##_body(vf_fs fs);                                           \
    VF_TEST_WITH(name, (vf_fs, fs), (vf_allocator, memory), (vf_clock, clock)) { \
        vf_redirect(.fs = fs, .allocator = memory, .clock = clock);              \
        open_loop();                                                             \
        name##_body(fs);                                                         \
        close_loop();                                                            \
    }                                                                            \
    static void name##_body(__attribute__((unused)) vf_fs fs)

/* The loop is in a block, so that what it fails to free is a leak. */
static uv_loop_t *loop;
static uint64_t start;
static char *events;

static void open_loop(void) {
    loop = malloc(sizeof *loop);
    VF_ASSERT_EQ(uv_loop_init(loop), 0);
    start = uv_now(loop);
    events = vf_format("%s", "");
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

static void run_to_end(void) {
    uv_run(loop, UV_RUN_DEFAULT);
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
}

static void close_loop(void) {
    VF_ASSERT_EQ(uv_loop_close(loop), 0);
    free(loop);
    loop = NULL;
}

static void note(const char *event) {
    uv_update_time(loop);
    events = vf_format("%s%s@%d ", events, event, (int)(uv_now(loop) - start) / 1000);
}

static void note_timer(uv_timer_t *timer) { note(timer->data); }

static void start_timer(uv_timer_t *timer, uv_timer_cb callback, uint64_t seconds, uint64_t every) {
    uv_timer_init(loop, timer);
    timer->data = vf_format("timer");
    uv_timer_start(timer, callback, seconds * 1000, every * 1000);
}

static void stop_ticking(uv_timer_t *timer) { uv_timer_stop(timer->data); }

LOOP_TEST(fires_timers_in_order) {
    uv_timer_t tick, stop;
    start_timer(&tick, note_timer, 600, 1200);
    start_timer(&stop, stop_ticking, 3600, 0);
    stop.data = &tick;
    run_to_end();
    VF_ASSERT_EQ(events, "timer@600 timer@1800 timer@3000 ");
}

static void work_for_a_minute(uv_work_t *work) { (void)work, uv_sleep(60000); }

static void note_work(uv_work_t *work, int status) { (void)work, note(status ? "failed" : "work"); }

LOOP_TEST(runs_four_slow_jobs_at_once_and_queues_the_fifth) {
    uv_work_t jobs[5];
    uv_timer_t timer;
    for (size_t i = 0; i < 5; i++) uv_queue_work(loop, &jobs[i], work_for_a_minute, note_work);
    start_timer(&timer, note_timer, 90, 0);
    run_to_end();
    VF_ASSERT_EQ(events, "work@60 work@60 work@60 work@60 timer@90 work@120 ");
}

static void go_on_saving(uv_fs_t *request) {
    static uv_file file;
    const uv_fs_type done = request->fs_type;
    const ssize_t result = request->result;
    const uv_buf_t text = uv_buf_init(vf_format("hello"), 5);
    uv_fs_req_cleanup(request);
    if (done == UV_FS_OPEN) file = (uv_file)result;
    if (result < 0 || done == UV_FS_CLOSE)
        note(result < 0 ? uv_err_name((int)result) : "saved");
    else if (done == UV_FS_OPEN)
        uv_fs_write(loop, request, file, &text, 1, 0, go_on_saving);
    else
        uv_fs_close(loop, request, file, go_on_saving);
}

LOOP_TEST(saves_a_file_on_the_pool_before_any_time_passes) {
    uv_fs_t request;
    uv_timer_t timer;
    start_timer(&timer, note_timer, 1, 0);
    uv_fs_open(loop, &request, "a", O_WRONLY | O_CREAT, 0644, go_on_saving);
    run_to_end();
    VF_ASSERT_EQ(events, "saved@0 timer@1 ");
    VF_ASSERT_FILE(fs, "a", "hello");
}

static void make_folder(uv_timer_t *timer) { (void)timer, mkdir("d", 0755); }

static void note_change(uv_fs_poll_t *watch, int status, const uv_stat_t *before,
                        const uv_stat_t *after) {
    (void)before, (void)after;
    note(status ? uv_err_name(status) : "found");
    if (status == 0) uv_fs_poll_stop(watch);
}

LOOP_TEST(polls_a_path_until_it_appears) {
    uv_fs_poll_t watch;
    uv_timer_t timer;
    uv_fs_poll_init(loop, &watch);
    uv_fs_poll_start(&watch, note_change, "d", 10000);
    start_timer(&timer, make_folder, 25, 0);
    run_to_end();
    VF_ASSERT_EQ(events, "ENOENT@0 found@30 ");
}

static void send_after_a_minute(void *async) { uv_sleep(60000), uv_async_send(async); }

static void note_async(uv_async_t *async) { note("async"), uv_close((uv_handle_t *)async, NULL); }

LOOP_TEST(is_woken_by_a_thread_that_slept) {
    uv_async_t async;
    uv_thread_t thread;
    uv_async_init(loop, &async, note_async);
    VF_ASSERT_EQ(uv_thread_create(&thread, send_after_a_minute, &async), 0);
    run_to_end();
    uv_thread_join(&thread);
    VF_ASSERT_EQ(events, "async@60 ");
}

static void write_slowly(void *end) {
    const int fd = *(const int *)end;
    for (const char *letter = "ab"; *letter && write(fd, letter, 1) == 1; letter++) sleep(20);
    close(fd);
}

static void lend_buffer(uv_handle_t *handle, size_t size, uv_buf_t *buffer) {
    (void)handle;
    *buffer = (uv_buf_t){.base = calloc(size + 1, 1), .len = size};
}

static void note_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    if (count != 0) note(count < 0 ? uv_err_name((int)count) : buffer->base);
    if (count < 0) uv_read_stop(stream);
    free(buffer->base);
}

LOOP_TEST(reads_a_pipe_as_it_is_written) {
    uv_file ends[2];
    uv_pipe_t reader;
    uv_thread_t thread;
    uv_timer_t timer;
    VF_ASSERT_EQ(uv_pipe(ends, UV_NONBLOCK_PIPE, 0), 0);
    uv_pipe_init(loop, &reader, 0);
    VF_ASSERT_EQ(uv_pipe_open(&reader, ends[0]), 0);
    uv_read_start((uv_stream_t *)&reader, lend_buffer, note_read);
    start_timer(&timer, note_timer, 30, 0);
    VF_ASSERT_EQ(uv_thread_create(&thread, write_slowly, &ends[1]), 0);
    run_to_end();
    uv_thread_join(&thread);
    VF_ASSERT_EQ(events, "a@0 b@20 timer@30 EOF@40 ");
}
