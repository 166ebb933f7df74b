/* Which blocks are leaks when the test ends while other threads live. */
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include <vfake/fakes/allocator.h>

#include "places.h"
#include "support/machine.h"
#include "support/watch.h"

VF_SUITE("redirect.live_threads");

/* The compiler and the linter cannot see through these. */
static void *(*volatile allocate)(size_t) = malloc;
static void *(*volatile resize)(void *, size_t) = realloc;
static void (*volatile release)(void *) = free;

static sem_t may_begin, has_begun;
static int gate[2];
static atomic_bool must_end;
static atomic_int wait_result;

static void wait_for_the_end(void) {
    sem_post(&has_begun);
    wait_result = poll(&(struct pollfd){gate[0], POLLIN, 0}, 1, -1);
}

/* A stale copy of a pointer would keep its block, whatever the search does. */
__attribute__((noinline, no_sanitize("address"))) static void wipe_stack(void) {
    volatile uintptr_t area[2048];
    for (size_t i = 0; i < sizeof area / sizeof *area; i++) area[i] = 0;
}

static void hold_on_the_stack(void) {
    void **volatile blocks[2] = {NULL, allocate(24)};
    *blocks[1] = allocate(8);
    wipe_stack();
    wait_for_the_end();
    release(*blocks[1]);
    release(blocks[1]);
}

/* Memory has only the complement of the address. */
static void hold_in_a_register(void) {
    static volatile uintptr_t hidden;
    hidden = ~(uintptr_t)allocate(24);
    wipe_stack();
    register uintptr_t block = ~hidden;
    __asm__ volatile("" : "+r"(block));
    atomic_store(&wait_result, 1);
    while (!atomic_load(&must_end)) __asm__ volatile("" : "+r"(block));
}

static void hold_in_thread_local_data(void) {
    static _Thread_local void *volatile block;
    block = allocate(24);
    wipe_stack();
    wait_for_the_end();
    release(block);
}

/* glibc keeps the values of its first 32 keys apart from the rest. */
static void hold_in_keys(void) {
    for (int i = 0; i < 40; i++) {
        pthread_key_t key;
        if (pthread_key_create(&key, release) == 0) pthread_setspecific(key, allocate(24));
    }
    wipe_stack();
    wait_for_the_end();
}

static void hold_with_signals_blocked(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    hold_on_the_stack();
}

static void keep_allocating(void) {
    void *lasting = allocate(1);
    wait_result = 1;
    for (size_t i = 0; !must_end; i++) {
        lasting = resize(lasting, 1 + i % 100);
        release(allocate(24));
    }
    release(lasting);
}

enum { STACK_SIZE = 2 << 20 };

static void *new_stack(void) {
    return mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void (*work_in_handler)(void);

static void handle_signal(int number) { (void)number, work_in_handler(); }

/* Only the kernel knows where the stack is. */
static void run_on_signal_stack(void *(*make_stack)(void), void (*function)(void)) {
    sigaltstack(&(stack_t){.ss_sp = make_stack(), .ss_size = STACK_SIZE}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle_signal, .sa_flags = SA_ONSTACK},
              NULL);
    work_in_handler = function;
    raise(SIGUSR1);
}

static void *static_stack(void) {
    static char stack[STACK_SIZE];
    return stack;
}

/* The search does not follow pointers into a mapping of a file. */
static void *stack_in_a_file(void) {
    const int zeroes = open("/dev/zero", O_RDONLY);
    void *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE, zeroes, 0);
    close(zeroes);
    return stack;
}

static void hold_one_block(void) {
    void *volatile block = allocate(24);
    wipe_stack();
    wait_for_the_end();
    release(block);
}

static void hold_on_both_stacks(void) {
    void *volatile block = allocate(24);
    wipe_stack();
    run_on_signal_stack(stack_in_a_file, hold_one_block);
    release(block);
}

__attribute__((noinline)) static void install_a_block_as_signal_stack(void) {
    sigaltstack(&(stack_t){.ss_sp = allocate(STACK_SIZE), .ss_size = STACK_SIZE}, NULL);
}

static void hold_as_the_signal_stack(void) {
    install_a_block_as_signal_stack();
    wipe_stack();
    wait_for_the_end();
    stack_t before;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &before);
    release(before.ss_sp);
}

/* The unwritten part of this frame covers the frames in which the allocator worked. */
__attribute__((noinline, no_sanitize("address"))) static void wait_in_a_large_frame(void) {
    char unwritten[8192];
    __asm__ volatile("" : : "r"(unwritten) : "memory");
    wait_for_the_end();
}

static void leak_and_wait(void) {
    allocate(77);
    wait_in_a_large_frame();
}

/* The pointer stays in a dead frame, far below those that come later. */
__attribute__((noinline, no_sanitize("address"))) static void leak_in_a_deep_frame(void) {
    void *volatile frame[8192];
    frame[0] = allocate(77);
    (void)frame[0];
}

static void leak_deeply_and_wait(void) {
    leak_in_a_deep_frame();
    wipe_stack();
    wait_for_the_end();
}

static void leak_and_wait_in_a_handler(void) {
    leak_in_a_deep_frame();
    wipe_stack();
    run_on_signal_stack(new_stack, wait_for_the_end);
}

static void leak_in_a_handler_and_wait(void) {
    run_on_signal_stack(static_stack, leak_in_a_deep_frame);
    wipe_stack();
    wait_for_the_end();
}

static const struct way {
    const char *name;
    void (*work)(void);
    bool never_waits;
} ways[] = {{"on its stack", hold_on_the_stack, false},
            {"in a register", hold_in_a_register, true},
            {"in thread-local data", hold_in_thread_local_data, false},
            {"in keys", hold_in_keys, false},
            {"with signals blocked", hold_with_signals_blocked, false},
            {"on two stacks", hold_on_both_stacks, false},
            {"as its signal stack", hold_as_the_signal_stack, false},
            {"while it allocates", keep_allocating, true}};

static const struct way *way;
static size_t size_to_leak;

static void *work(void *unused) {
    sem_wait(&may_begin);
    way->work();
    return unused;
}

static void let_the_thread_work(void) {
    vf_redirect(.allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)));
    sem_post(&may_begin);
    if (!way->never_waits) sem_wait(&has_begun);
    while (way->never_waits && !wait_result) sched_yield();
    VF_ASSERT(!size_to_leak || allocate(size_to_leak));
}

__attribute__((weak)) void __tsan_acquire(void *address);

/* The thread is older than the redirect, and outlives it. */
static const char *report_beside_thread(const struct way *chosen, size_t leak) {
    const bool uses_handler = chosen->work == hold_on_both_stacks ||
                              chosen->work == leak_and_wait_in_a_handler ||
                              chosen->work == leak_in_a_handler_and_wait;
    if (uses_handler && __tsan_acquire)
        vf_skip("ThreadSanitizer forbids malloc in a handler, and blocks every signal there");
    way = chosen, size_to_leak = leak;
    must_end = false;
    wait_result = 0;
    VF_ASSERT_EQ(sem_init(&may_begin, 0, 0) | sem_init(&has_begun, 0, 0) | pipe(gate), 0);
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (chosen->work == leak_deeply_and_wait)
        pthread_attr_setstack(&attributes, new_stack(), STACK_SIZE);
    VF_ASSERT_EQ(pthread_create(&thread, &attributes, work, NULL), 0);
    pthread_attr_destroy(&attributes);
    const char *report = outcome_of(let_the_thread_work)->report;
    must_end = true;
    VF_ASSERT_EQ(close(gate[1]) | pthread_join(thread, NULL) | close(gate[0]), 0);
    return report;
}

VF_TEST_EACH(a_block_is_no_leak_if_a_thread_holds_it, ways) {
    VF_ASSERT_EQ(report_beside_thread(row, 0), "");
}

__attribute__((weak)) void __lsan_disable(void);

VF_TEST_EACH(a_leak_is_found_beside_a_thread_that_holds_a_block, ways) {
    if (__lsan_disable) vf_skip("LeakSanitizer would report the leak too");
    VF_ASSERT_CONTAINS(report_beside_thread(row, 77),
                       "leak: 1 block of a fake allocator never freed, 77 bytes");
}

static const struct way leaks[] = {{"by the allocator", leak_and_wait, false},
                                   {"on a stack of the program's", leak_deeply_and_wait, false},
                                   {"beneath a handler", leak_and_wait_in_a_handler, false},
                                   {"on the signal stack", leak_in_a_handler_and_wait, false}};

VF_TEST_EACH(a_leak_is_found_though_a_stale_word_was_left, leaks) {
    if (__lsan_disable) vf_skip("LeakSanitizer would report the leak too");
#if defined(__clang__) && !defined(__OPTIMIZE__)
    if (row->work == leak_and_wait) vf_skip("unoptimised, clang keeps each result in its frame");
#endif
    VF_ASSERT_CONTAINS(report_beside_thread(row, 0), "leak: 1 block");
}

VF_TEST(the_search_does_not_interrupt_a_wait) {
    if (TEST_UNDER_QEMU) vf_skip("the kernel shows the emulator's calls");
    VF_ASSERT_EQ(report_beside_thread(&ways[0], 0), "");
    VF_ASSERT_EQ(wait_result, 1);
}
