/* What the tests of waiting on the redirected clock share. Each file has its own copy. */
#ifndef VFAKE_TESTS_REDIRECT_WAITING_H
#define VFAKE_TESTS_REDIRECT_WAITING_H

#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <vfake/fakes/clock.h>

#include "places.h"
#include "support/machine.h"

static vf_fake_clock *fake;
static vf_clock provider;
static int ends[2];
static sem_t semaphore;

static inline void close_ends(void *unused) {
    (void)unused;
    close(ends[0]), close(ends[1]);
}

static inline int64_t now(void) { return vf_clock_monotonic(provider); }

static inline struct timespec in_seconds(time_t seconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += seconds;
    return time;
}

static inline pthread_t start(void *(*function)(void *), void *argument) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, function, argument), 0);
    return thread;
}

static inline void compute(void) {
    for (const clock_t began = clock(); clock() - began < CLOCKS_PER_SEC / 50;) continue;
}

static inline void send_a_line(void *unused) {
    (void)unused;
    VF_ASSERT_EQ(write(ends[1], "x\n", 2), 2);
    sem_post(&semaphore);
}

static inline bool in_poll(void) { return poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) == 1; }

static inline bool in_sem_wait(void) { return sem_wait(&semaphore) == 0; }

static inline bool in_stdio(void) {
    FILE *stream = fdopen(dup(ends[0]), "r");
    const bool has_line = fgets((char[4]){0}, 4, stream) != NULL;
    return fclose(stream) == 0 && has_line && in_sem_wait();
}

static inline void reap(pid_t child) {
    kill(child, SIGKILL);
    VF_ASSERT_EQ(waitpid(child, NULL, 0), child);
}

static inline int await_answer(int seconds) {
    return poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, seconds * 1000);
}

static inline pid_t fork_to_answer(void (*work)(void)) {
    const pid_t child = fork();
    if (child != 0) return child;
    work();
    _exit(write(ends[1], "x", 1) != 1);
}

static inline pid_t fork_on_the_real_clock(void (*work)(void)) {
    vf_redirect(.random = vf_system_random());
    const pid_t child = fork_to_answer(work);
    vf_redirect(.clock = provider);
    return child;
}

static inline void redirect_to_a_new_clock(void) {
    fake = vf_fake_clock_new(NULL);
    provider = vf_fake_clock_resource(fake);
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) | sem_init(&semaphore, 0, 0), 0);
    vf_defer(close_ends, NULL);
    vf_redirect(.clock = provider);
}

static inline void connect_by_tcp(int pair[2]) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *plain = (struct sockaddr *)&address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    VF_ASSERT(bind(listener, plain, sizeof address) == 0 && listen(listener, 1) == 0);
    VF_ASSERT_EQ(getsockname(listener, plain, &(socklen_t){sizeof address}), 0);
    pair[0] = socket(AF_INET, SOCK_STREAM, 0);
    VF_ASSERT_EQ(connect(pair[0], plain, sizeof address), 0);
    pair[1] = accept(listener, NULL, NULL);
    close(listener);
}

static inline void need_system_call_numbers(void) {
    if (TEST_UNDER_QEMU) vf_skip("/proc names the host's system calls");
}

#endif
