/* Each of these tests must fail, unless its name begins with "none". */
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#include <vfake/fakes/clock.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_BEFORE_EACH { vf_redirect(.clock = vf_fake_clock_resource(vf_fake_clock_new(NULL))); }

static pthread_mutex_t locks[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

static void *take_both_locks(void *first) {
    pthread_mutex_lock(first);
    sleep(1);
    pthread_mutex_lock(&locks[first == locks]);
    return NULL;
}

VF_TEST(crossed_locks) {
    VF_ASSERT_EQ(pthread_create(&(pthread_t){0}, NULL, take_both_locks, &locks[1]), 0);
    take_both_locks(&locks[0]);
}

VF_TEST(none_in_waiting_for_input) { VF_ASSERT_EQ(read(STDIN_FILENO, &(char){0}, 1), 1); }

VF_TEST(mutex_locked_twice, .timeout = 5) {
    take_both_locks(&locks[0]), take_both_locks(&locks[0]);
}

VF_TEST(c11_mutex_locked_twice, .timeout = 5) {
    mtx_t mutex;
    VF_ASSERT_EQ(mtx_init(&mutex, mtx_plain), thrd_success);
    for (int i = 0; i < 2; i++) VF_ASSERT_EQ(mtx_lock(&mutex), thrd_success);
}

VF_TEST(read_lock_upgraded, .timeout = 5) {
    static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    VF_ASSERT_EQ(pthread_rwlock_rdlock(&lock), 0);
    VF_ASSERT_EQ(pthread_rwlock_wrlock(&lock), 0);
}

VF_TEST(barrier_for_two, .timeout = 5) {
    pthread_barrier_t barrier;
    VF_ASSERT_EQ(pthread_barrier_init(&barrier, NULL, 2), 0);
    pthread_barrier_wait(&barrier);
}

VF_TEST(own_pipe_overfilled, .timeout = 5) {
    static const char some[1000];
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    while (write(ends[1], some, sizeof some) > 0) continue;
}

VF_TEST(child_reaped_before_its_input_ends, .timeout = 5) {
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) close(ends[1]), _exit(read(ends[0], &(char){0}, 1) != 0);
    VF_ASSERT_EQ(waitpid(child, NULL, 0), child);
}

VF_TEST(program_awaits_input, .timeout = 2) {
    VF_ASSERT(popen("read line", "w"));
    VF_ASSERT_GT(wait(NULL), 0);
}

VF_TEST(none_in_a_childs_long_output) {
    static char much[1 << 18];
    int ends[2];
    VF_ASSERT_EQ(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) _exit(write(STDOUT_FILENO, memset(much, '\n', sizeof much), sizeof much) < 0);
    close(ends[1]);
    VF_ASSERT_EQ(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 30000), 1);
    VF_ASSERT_EQ(waitpid(child, NULL, 0), child);
}
