/* Providers other than the ready-made fakes, and threads that block in the redirect. */
#include <sys/file.h>
#include <sys/statvfs.h>
#include <threads.h>

#include <vfake/fakes/clock.h>

#include "places.h"

VF_SUITE("redirect.providers");

VF_MOCK(vf_fs, VF_FS_METHODS);
VF_MOCK(vf_clock, VF_CLOCK_METHODS);

VF_BEFORE_EACH { on_the_kernel(); }

VF_TEST(a_mock_sees_only_the_codes_own_calls) {
    vf_fs_mock *mock = vf_fs_mock_new();
    vf_redirect(.fs = vf_fs_create_custom(0, &mock->impl));
    VF_EXPECT(mock->open, .when.path = VF_EQ("a"), .when.flags = VF_EQ(VF_OPEN_READ),
              .returns = -EMFILE);
    VF_EXPECT(mock->rename, .when.from = VF_EQ("a"), .returns = 0);
    VF_ASSERT(!fopen("a", "r") && errno == EMFILE);
    VF_ASSERT_EQ(rename("a", "b"), 0);
}

VF_TEST(the_plain_methods_serve_the_usual_modes) {
    vf_fs_mock *mock = vf_fs_mock_new();
    vf_redirect(.fs = vf_fs_create_custom(0, &mock->impl));
    VF_EXPECT(mock->open, .times = 3, .returns = -EIO);
    VF_EXPECT(mock->open_with, .returns = -EIO);
    VF_EXPECT(mock->mkdir, .returns = 0);
    VF_EXPECT(mock->mkdir_with, .returns = 0);
    ASSERT_FAILS(creat("a", 0666) & creat("a", 0600) & open("a", O_RDONLY), EIO);
    ASSERT_FAILS(creat("a", 0700), EIO);
    VF_ASSERT_EQ(mkdir("d", 0777), 0);
    VF_ASSERT_EQ(mkdir("d", 0700), 0);
}

VF_TEST(the_first_methods_give_a_space_and_a_root) {
    on_a_provider_with_the_first_methods();
    struct statvfs space;
    VF_ASSERT(statvfs("/", &space) == 0 && space.f_bavail > 0);
    ASSERT_FAILS(statvfs("none", &space), ENOENT);
    VF_ASSERT_EQ(close(open("new", O_WRONLY | O_CREAT | O_NOFOLLOW, 0666)), 0);
    ASSERT_FAILS(open("none", O_RDONLY | O_DIRECTORY), ENOENT);
}

VF_TEST(a_mock_clock_is_asked_to_sleep) {
    vf_clock_mock *mock = vf_clock_mock_new();
    vf_redirect(.clock = vf_clock_create_custom(0, &mock->impl));
    VF_EXPECT(mock->sleep, .when.duration = VF_EQ(5 * VF_MILLISECOND), .returns = 0);
    VF_ASSERT_EQ(usleep(5000), 0);
}

VF_TEST(the_real_providers_do_not_call_themselves) {
    vf_redirect(.allocator = vf_system_allocator(), .clock = vf_system_clock(),
                .random = vf_system_random());
    char *volatile block = strdup("a");
    block = realloc(block, 100000);
    VF_ASSERT_EQ(block, "a");
    VF_ASSERT_EQ(getentropy(block, 16) | usleep(1) | poll(NULL, 0, 1), 0);
    free(block);
}

static int64_t *time_of(vf_clock self) { return vf_handle_to_pointer(self.handle); }

static int64_t read_time(vf_clock self) { return *time_of(self); }

static int jump_to(vf_clock self, int64_t deadline) { return *time_of(self) = deadline, 0; }

VF_TEST(a_clock_with_no_wait_until_is_slept_on) {
    static const vf_clock_impl impl = {
        .monotonic = read_time, .wall = read_time, .sleep_until = jump_to};
    const vf_clock clock = vf_clock_create_custom(vf_handle_from_pointer(VF_NEW(int64_t)), &impl);
    vf_redirect(.clock = clock);
    VF_ASSERT_EQ(poll(NULL, 0, 100000), 0);
    VF_ASSERT_EQ(time(NULL), 100);
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    VF_ASSERT_EQ(poll(&(struct pollfd){ends[1], POLLOUT, 0}, 1, 100000), 1);
    VF_ASSERT_EQ(time(NULL), 100);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}

VF_TEST_WITH(the_threads_of_c11_use_the_clock, (vf_clock, clock)) {
    cnd_t condition;
    mtx_t mutex;
    VF_ASSERT(cnd_init(&condition) == thrd_success && mtx_init(&mutex, mtx_timed) == thrd_success);
    vf_redirect(.clock = clock);
    VF_ASSERT_EQ(thrd_sleep(&(struct timespec){.tv_sec = 100}, NULL), 0);
    pthread_mutex_lock((pthread_mutex_t *)(void *)&mutex); /* TSan does not know mtx_lock. */
    VF_ASSERT_EQ(cnd_timedwait(&condition, &mutex, &(struct timespec){.tv_sec = time(NULL) + 100}),
                 thrd_timedout);
    pthread_mutex_unlock((pthread_mutex_t *)(void *)&mutex);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), 200 * VF_SECOND);
    VF_ASSERT_EQ(cnd_signal(&condition), thrd_success);
    VF_ASSERT_EQ(thrd_sleep(&(struct timespec){.tv_nsec = -1}, NULL), -2);
    vf_fake_clock_fail(VF_GET(vf_fake_clock *), "sleep");
    VF_ASSERT_EQ(thrd_sleep(&(struct timespec){.tv_sec = 1}, NULL), -1);
}

static void *lock_and_append(void *unused) {
    const int fd = open("f", O_WRONLY | O_APPEND);
    VF_ASSERT_EQ(flock(fd, LOCK_EX), 0);
    VF_ASSERT_EQ(write(fd, "2", 1) + close(fd), 1);
    return unused;
}

VF_TEST_WITH((flock_waits_for_another_thread_to, .variants = "close,unlock"), (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    const int fd = creat("f", 0600);
    VF_ASSERT_EQ(flock(fd, LOCK_EX), 0);
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, lock_and_append, NULL), 0);
    usleep(5000);
    const bool closes = strcmp(vf_variant(), "close") == 0;
    VF_ASSERT_EQ(write(fd, "1", 1) + (closes ? close(fd) : flock(fd, LOCK_UN)), 1);
    pthread_join(thread, NULL);
    VF_ASSERT(closes || close(fd) == 0);
    VF_ASSERT_FILE(fs, "f", "12");
}

/* ASan trips over the red zones that a cancellation leaves in the deeper frames of a wait. */
#ifdef __SANITIZE_ADDRESS__
#define BLOCKING_CALLS "sleep"
#else
#define BLOCKING_CALLS "sleep,wait"
#endif

static void leave_a_note(void *unused) {
    (void)unused;
    put("note", "cancelled");
}

static void *block_until_cancelled(void *is_wait) {
    pthread_cleanup_push(leave_a_note, NULL);
    for (;;) (void)(is_wait ? poll(NULL, 0, 1000) : usleep(1000));
    pthread_cleanup_pop(false);
    return NULL;
}

VF_TEST_WITH((a_cancelled_threads_clean_up_is_redirected, .variants = BLOCKING_CALLS),
             (vf_fs, fs)) {
    vf_fake_clock *fake = vf_fake_clock_new(&(vf_fake_clock_options){.hold_sleepers = true});
    vf_redirect(.fs = fs, .clock = vf_fake_clock_resource(fake));
    pthread_t thread;
    void *is_wait = strcmp(vf_variant(), "wait") == 0 ? &thread : NULL;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, block_until_cancelled, is_wait), 0);
    VF_ASSERT_EVENTUALLY(vf_fake_clock_sleepers(fake) == 1);
    VF_ASSERT_EQ(pthread_cancel(thread) | pthread_join(thread, NULL), 0);
    VF_ASSERT_FILE(fs, "note", "cancelled");
}
