/* Built with a sanitizer by ../tools.c. Each test passes its assertion and then misbehaves. */
#include <vfake/data.h>
#include <vfake/test.h>

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static char *volatile block;
static volatile int number = INT_MAX, past_the_end = 4;

VF_TEST(clean) { VF_ASSERT(VF_NEW(int)); }

VF_TEST(overrun) {
    VF_ASSERT(true);
    block = vf_alloc(4);
    block[past_the_end] = 1;
}

VF_TEST(leak) {
    VF_ASSERT(block = malloc(4));
    block = NULL;
}

VF_TEST(leaky_property, .runs = 5) {
    VF_ASSERT(block = malloc(4));
    if (vf_any_int(0, 7) < 5) free(block);
    block = NULL;
}

VF_TEST(overflowing_property, .runs = 5) { VF_ASSERT(number + (vf_any_int(0, 7) >= 5)); }

VF_TEST(overflow) {
    VF_ASSERT(true);
    number = number + 1;
}

VF_TEST(overflow_while_captured) { VF_ASSERT(VF_PRINTED(stderr, number = number + 1)); }

#ifdef OWN_HOOKS
void __ubsan_on_report(void) {}

void __sanitizer_report_error_summary(const char *summary) { (void)summary; }
#endif

VF_TEST(overflow_before_an_expected_death) {
    VF_ASSERT_DIES(SIGABRT, "", (number = number + 1, abort()));
}

static void *write_number(void *unused) {
    number = 1;
    return unused;
}

VF_TEST(race) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, write_number, NULL);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    VF_ASSERT(true);
}

static void *write_number_under_lock(void *unused) {
    vf_fakes_lock();
    write_number(unused);
    vf_fakes_unlock();
    return unused;
}

VF_TEST(locked) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, write_number_under_lock, NULL);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    VF_ASSERT(true);
}

static void *do_nothing(void *unused) { return unused; }

static pthread_t finished_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, do_nothing, NULL);
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    return thread;
}

VF_TEST(exits_with_a_thread_unjoined) {
    VF_ASSERT_EXITS(3, "", (finished_thread(), exit(3)));
    VF_ASSERT_EXITS(0, "", (finished_thread(), exit(0)));
    const pthread_t thread = finished_thread();
    VF_ASSERT_EXITS(3, "", exit(3));
    VF_ASSERT_EXITS(0, "", _Exit(0));
    pthread_join(thread, NULL);
}

VF_TEST(exits_wrongly_with_a_thread_unjoined) {
    VF_ASSERT_EXITS(3, "", (finished_thread(), exit(4)));
}
