/* The threads that the program has started, and the signals that reach them. */
#ifndef VFAKE_REDIRECT_THREADS_H
#define VFAKE_REDIRECT_THREADS_H

#include <signal.h>

#include <vfake/check/stack.h>

#include "redirect/redirect.h"

/* The last wait of a thread that the redirect left to libc. The report of a deadlock reads it. */
typedef struct vf_real_wait {
    const char *function;
    const void *object;
} vf_real_wait;

extern VF_THREAD_LOCAL vf_real_wait vf_last_real_wait;

pid_t vf_thread_id(void);

/* The main thread is not known. Neither is a thread that libc or a sanitizer started. */
typedef enum vf_thread_kind { VF_UNKNOWN_THREAD, VF_OWN_THREAD, VF_PROGRAMS_THREAD } vf_thread_kind;

typedef struct vf_thread_facts {
    vf_thread_kind kind;
    bool is_from_this_test; /* The running test started it, and not during a pause. */
    vf_stack started_at;    /* This is empty unless the clock was redirected then. */
    vf_real_wait real_wait;
    uintptr_t address_of_own_depth;
} vf_thread_facts;

vf_thread_facts vf_facts_of_thread(pid_t id);

/* Gives 0 for a thread that is not known, or has returned. */
pid_t vf_id_of_thread(pthread_t handle);

/* How many threads there are of the two known kinds. */
extern atomic_uint vf_own_thread_count, vf_program_thread_count;

/* Confines the threads that the test started before it redirected, except in a pause. They may be
 * given work that is meant for the fake, and finish it late. */
void vf_confine_threads_of_test(void);

/* Returns when no other thread is busy inside a provider, so that the providers may be freed. */
void vf_await_threads_in_providers(void);

extern atomic_bool vf_a_thread_was_cancelled;

__attribute__((weak)) void __asan_handle_no_return(void);

/* ASan would go on guarding the frames that a cancellation unwinds. */
static inline void vf_test_cancellation(void) {
    if (vf_a_thread_was_cancelled && __asan_handle_no_return) __asan_handle_no_return();
    pthread_testcancel();
}

/* Each run of a signal handler on this thread adds one to the count. */
extern VF_THREAD_LOCAL volatile sig_atomic_t vf_signals_handled, vf_last_signal;

#endif
