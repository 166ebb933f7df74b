/* Threads are cancelled where the kernel's calls let them be, and clean up as the user's code. */
#include <dirent.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/file.h>

#include "places.h"

VF_SUITE("redirect.cancellation");

static int subject;
static bool has_returned;

/* ASan would go on guarding a local after the kernel's cancellation. */
static struct flock whole_file = {.l_type = F_WRLCK};

static void leave_a_note(void *unused) {
    (void)unused;
    mkdir("note", 0700);
}

static void *call_once_cancelled(void *call) {
    pthread_cleanup_push(leave_a_note, NULL);
    pthread_cancel(pthread_self());
    (*(void (**)(void))call)();
    has_returned = true;
    pthread_cleanup_pop(true);
    return NULL;
}

static void run_cancelled(void (*call)(void)) {
    pthread_t thread;
    has_returned = false;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, call_once_cancelled, &call), 0);
    VF_ASSERT_EQ(pthread_join(thread, NULL), 0);
}

// clang-format off
#define CALLS(X) \
    X(open, true, open("new", O_WRONLY | O_CREAT, 0600)) \
    X(random_device, true, open("/dev/urandom", O_RDONLY)) \
    X(write, true, write(subject, "x", 1)) \
    X(fsync, true, fsync(subject)) \
    X(waiting_lock, true, fcntl(subject, F_SETLKW, &whole_file)) \
    X(lock, false, fcntl(subject, F_SETLK, &whole_file)) \
    X(flock, false, flock(subject, LOCK_EX)) \
    X(truncate, false, truncate("f", 0)) \
    X(folder, false, closedir(opendir(".")))

#define CALL(name, is_point, call) static void call_##name(void) { (void)!(call); }
#define ROW(name, is_point, call) {#name, is_point, call_##name},
CALLS(CALL)
static const struct { const char *name; bool is_point; void (*call)(void); } calls[] = {CALLS(ROW)};
// clang-format on

static void check_call(void (*call)(void), bool is_point) {
    subject = open("f", O_RDWR | O_CREAT, 0600);
    run_cancelled(call);
    VF_ASSERT_EQ(has_returned, !is_point);
    VF_ASSERT_EQ(status_of("f").st_size, 0);
    ASSERT_FAILS(access("new", F_OK), ENOENT);
    VF_ASSERT_EQ(rmdir("note") | unlink("f") | close(subject), 0);
}

VF_TEST_EACH(a_call_is_a_cancellation_point_if_the_kernels_is, calls) {
#ifndef __GLIBC__
    if (row->call == call_folder) vf_skip("POSIX leaves it open, and musl differs from glibc");
#endif
    on_the_kernel();
    check_call(row->call, row->is_point);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)), .random = vf_system_random());
    check_call(row->call, row->is_point);
    vf_redirect(.random = vf_system_random());
    on_the_real_provider();
    check_call(row->call, row->is_point);
}

static void make_a_pipe(void) { mkfifo("p", 0600); }

static void make_a_pipe_once_cancelled(void) { run_cancelled(make_a_pipe); }

VF_TEST(a_refusal_is_reported_despite_a_pending_cancellation) {
    on_the_fake();
    assert_refused(make_a_pipe_once_cancelled, "mkfifo");
    VF_ASSERT(has_returned);
}

static sem_t has_begun;

/* ASan would trip over the red zones that the cancellation leaves in this frame. */
__attribute__((no_sanitize("address"))) static ptrdiff_t read_for_ever(vf_file self, void *buffer,
                                                                       size_t size) {
    (void)self, (void)buffer, (void)size;
    sem_post(&has_begun);
    for (;;) pthread_testcancel(), sched_yield();
    return 0;
}

static void *read_subject(void *unused) {
    pthread_cleanup_push(leave_a_note, NULL);
    (void)!read(subject, &(char){0}, 1);
    pthread_cleanup_pop(false);
    return unused;
}

VF_TEST_WITH(a_thread_can_be_cancelled_within_a_providers_read, (vf_fs, fs)) {
    on_the_kernel();
    file_methods_of(fs)->read = read_for_ever;
    vf_redirect(.fs = fs);
    subject = open("f", O_RDWR | O_CREAT, 0600);
    pthread_t thread;
    VF_ASSERT_EQ(sem_init(&has_begun, 0, 0) | pthread_create(&thread, NULL, read_subject, NULL), 0);
    VF_ASSERT_EQ(sem_wait(&has_begun), 0);
    VF_ASSERT_EQ(pthread_cancel(thread), 0);
    VF_ASSERT_EQ(pthread_join(thread, NULL) | close(subject), 0);
    VF_ASSERT_EXISTS(fs, "note");
}
