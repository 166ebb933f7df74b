/* Sweeps that may be forked, if FORK is set. The program ends by saying how many runs started from
 * the beginning, and how many went on in a copy. */
#include <vfake/data.h>
#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct { atomic_int starts, copies; } * counts;

static pid_t started_in;

int main(int argc, char **argv) {
    counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const int status = vf_run_tests(argc, argv);
    printf("counts: %d starts, %d copies\n", counts->starts, counts->copies);
    return status;
}

static bool is_asked_for(void) { return getenv("FORK"); }

VF_BEFORE_EACH {
    counts->starts++;
    started_in = getpid();
    vf_faults_allow_fork(is_asked_for);
}

VF_AFTER_EACH { counts->copies += getpid() != started_in; }

static void pass_points(int count) {
    for (int i = 0; i < count && !vf_fault("step"); i++) continue;
    vf_count_check();
}

VF_TEST(passes, .sweep = true) { pass_points(10); }

VF_TEST(leaks_at_most_points, .sweep = true) {
    const vf_allocator memory = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    void *blocks[10];
    /* Unrolled, this loop would make its calls from ten places. */
    for (volatile size_t i = 0; i < 10; i++)
        if (!(blocks[i] = vf_allocator_allocate(memory, i + 1))) return;
    for (size_t i = 0; i < 10; i++) vf_allocator_free(memory, blocks[i]);
    vf_count_check();
}

/* The seed decides what goes wrong after each point. */
VF_TEST(misbehaves, .sweep = true) {
    int faults = 0;
    for (int i = 0; i < 5; i++) {
        const int64_t mishap = vf_any_int(0, 11);
        if (!vf_fault(VF_ANY_OF(const char *, "a", "b"))) continue;
        faults++;
        if (mishap == 0) vf_fail("at step %d", i);
        if (mishap == 1) vf_record_failure(VF_HERE, "and on it goes");
        if (mishap == 2) raise(SIGKILL);
        if (mishap == 3) _exit(0);
        if (mishap == 4) vf_skip("not this time");
        if (mishap == 5) VF_ASSERT_EQ(faults, 1);
        if (mishap == 6) return;
    }
    vf_count_check();
}

VF_TEST(fails_in_many_ways, .sweep = true) {
    puts("starting");
    for (int i = 0; i < 25; i++) VF_ASSERT_EQ(vf_fault(vf_format("step.%d", i)), false);
}

VF_TEST(repeats_its_failure, .sweep = true) {
    for (volatile int i = 0; i < 2; i++)
        if (vf_fault("step")) vf_record_failure(VF_HERE, "again");
    vf_count_check();
}

VF_TEST(crashes_at_its_third_point, .sweep = true) {
    pass_points(2);
    if (vf_fault("third") || getenv("CLEAN")) abort();
}

VF_TEST(has_a_section_behind_a_fault, .sweep = true) {
    pass_points(1);
    if (!vf_faulted()) return;
    VF_IT("recovers") {
        vf_count_check();
    }
}

VF_TEST(fails_only_in_a_copy, .sweep = true) {
    pass_points(3);
    VF_ASSERT_EQ(getpid(), started_in);
}

/* The copies together take longer than the time limit. */
VF_TEST(has_slow_copies, .sweep = true, .timeout = 2) {
    pass_points(10);
    if (vf_faulted()) usleep(120000);
    VF_ASSERT(!vf_cancelled());
}

VF_TEST(hangs_at_every_point, .sweep = true, .timeout = 0.5) {
    pass_points(50);
    if (vf_faulted()) sleep(60);
}

/* A copy spoils the original, whose later copies would then pass wrongly. */
VF_TEST(is_disturbed_by_its_copies, .sweep = true) {
    bool *spoiled = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (vf_fault("first")) {
        *spoiled = true;
        return;
    }
    if (vf_fault("second")) VF_ASSERT(*spoiled);
    VF_ASSERT(vf_faulted() || !*spoiled);
}

static void *wait_for(void *lock) {
    return pthread_mutex_lock(lock) || pthread_mutex_unlock(lock) ? lock : NULL;
}

VF_TEST(has_a_thread, .sweep = true) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_t thread;
    pthread_mutex_lock(&lock);
    VF_ASSERT_EQ(pthread_create(&thread, NULL, wait_for, &lock), 0);
    pass_points(2);
    pthread_mutex_unlock(&lock);
    if (getpid() == started_in) pthread_join(thread, NULL);
}

VF_TEST(has_a_pipe, .sweep = true) {
    VF_ASSERT_EQ(pipe((int[2]){0}), 0);
    pass_points(2);
}

VF_TEST(has_a_child, .sweep = true) {
    if (fork() == 0) _exit(0);
    pass_points(2);
}

static void ignore(int number) { (void)number; }

VF_TEST(watches_for_children, .sweep = true) {
    signal(SIGCHLD, ignore);
    pass_points(2);
}

VF_TEST(holds_a_recursive_mutex, .sweep = true) {
    pthread_mutexattr_t recursive;
    pthread_mutex_t lock;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&lock, &recursive);
    pthread_mutex_lock(&lock);
    pass_points(2);
    VF_ASSERT_EQ(pthread_mutex_trylock(&lock), 0);
}
