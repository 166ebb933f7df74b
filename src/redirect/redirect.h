/* What is redirected now, and the state and reports that all parts share. */
#ifndef VFAKE_REDIRECT_REDIRECT_H
#define VFAKE_REDIRECT_REDIRECT_H

#include <signal.h>
#include <stdatomic.h>

#include <vfake/check/stack.h>
#include <vfake/redirect.h>

#include "port/own.h"
#include "redirect/calls.h"

typedef struct vf_redirection {
    vf_redirect_options to;
    unsigned char owner; /* what the ledger calls the allocator, or 0 */
    bool is_in_memory;   /* the file system is the ready-made fake */

    /* This is what confined code gets: the same providers, but never the real files. */
    const struct vf_redirection *confined;
} vf_redirection;

/* Where the code that a thread now runs comes from. The test's own code has none of these bits. */
typedef enum vf_origin {
    VF_BEGAN_REDIRECTED = 1, /* It began under a redirect, so others' pauses do not reach it. */
    VF_CONFINED = 2,         /* It must never reach the real disk. */
    VF_INTERRUPTING = 4,     /* It is a signal handler that interrupted vfake or a provider. */
    VF_CLEANING_UP = 8,      /* It runs at exit, and may hold paths that redirected code made. */
    VF_MAY_THROW = 16        /* It is in a pause of its own, which an exception may leave. */
} vf_origin;

extern VF_THREAD_LOCAL atomic_uint vf_origin_bits;

static inline unsigned vf_origin_now(void) {
    return atomic_load_explicit(&vf_origin_bits, memory_order_relaxed);
}

/* The bits for a thread or a handler that this thread starts or registers now. */
unsigned vf_origin_to_pass_on(void);

/* Both are true from a test's first vf_redirect or vf_spy_on_libc until its end. The second stays
 * true for as long as real files need guarding. */
extern atomic_bool vf_test_redirects, vf_redirect_is_on;
extern _Atomic(const vf_redirection *) vf_redirection_now;

/* Once confined code may run at any time, vf_redirect_is_on stays true for good. */
extern atomic_bool vf_may_have_survivors;

static inline void vf_keep_watching(void) { vf_redirect_is_on = vf_may_have_survivors = true; }

/* The test shares memory with something outside its process, so a sweep must not fork it. */
extern atomic_bool vf_shares_memory;

/* The process may have a TCP connection or a pseudo-terminal, which time/in_flight.c looks for. */
extern atomic_bool vf_may_have_channels;

static inline void vf_note_channel(void) { vf_may_have_channels = true; }

/* These are the calls that must go upward in the redirect. switch.c supplies them. */
typedef struct vf_hooks {
    bool (*start_monitor)(void);                /* for a new timer or thread */
    void (*note_thread_exit)(pthread_t thread); /* for the waits on that thread */
    void (*follow_standard)(int fd);            /* for stdio, when 0, 1 or 2 is another file */
    void (*collect_relays)(void);               /* for stdio, before any call on a file */
    void (*follow_libraries)(void);             /* before a pause begins or ends */
} vf_hooks;

/* This is NULL until the first vf_redirect or vf_spy_on_libc. */
extern _Atomic(const vf_hooks *) vf_upward;

/* This is NULL unless the test has a spy and is not paused. */
extern _Atomic(const vf_spy_thunks *) vf_spy_now;

/* Code that began under a redirect pauses for its own thread alone. */
bool vf_is_paused_alone(void);

/* The spy that sees this thread's calls, or NULL. */
__attribute__((always_inline)) static inline const vf_spy_thunks *vf_spy_here(void) {
    const vf_spy_thunks *spy = atomic_load_explicit(&vf_spy_now, memory_order_acquire);
    return spy && vf_origin_now() && vf_is_paused_alone() ? NULL : spy;
}

/* The spy sees every call from now until the test, or the suite, that added it ends. */
void vf_redirect_add_spy(const vf_spy_thunks *thunks);

/* Whether this thread is serving a listed function, and which. */
extern VF_THREAD_LOCAL bool vf_is_serving;
extern VF_THREAD_LOCAL const char *vf_function_served;

const vf_redirection *vf_redirection_by_origin(void);

/* What this thread's calls go to. During a pause, and between tests, it has no providers. It is
 * never NULL. */
static inline const vf_redirection *vf_redirected(void) {
    if (vf_origin_now()) return vf_redirection_by_origin();
    return atomic_load_explicit(&vf_redirection_now, memory_order_acquire);
}

static inline bool vf_files_are_redirected(void) { return vf_redirected()->to.fs.impl != NULL; }

/* Confined code gets this file system when no other is redirected. It has no methods, and every
 * path in it is missing. */
extern const vf_fs_impl vf_no_files;

static inline bool vf_files_are_gone(void) { return vf_redirected()->to.fs.impl == &vf_no_files; }

bool vf_is_paused(void);

/* Ends this thread's pauses, and those that reach it. They may still be resumed. */
void vf_end_pauses_here(void);

/* These set the test's choice. The last also ends every pause. */
void vf_choose_redirection(const vf_redirection *redirection);
void vf_choose_spy(const vf_spy_thunks *thunks);
void vf_choose_nothing(void);

/* What the test chose, whatever this thread is and whatever is paused. It is never NULL. */
const vf_redirection *vf_redirection_chosen(void);

/* Whether the redirect has a say in a call that this thread makes now. */
__attribute__((always_inline)) static inline bool vf_call_is_watched(void) {
    return atomic_load_explicit(&vf_redirect_is_on, memory_order_relaxed) && !vf_call_is_runners();
}

/* Fails the test, naming the function that is being served. Gives -ENOSYS. Code that has outlived
 * its redirect fails no test. */
vf_reply vf_refuse_call(const char *why);

/* Makes this thread's calls count as the program's again, for a callback or a call that may block.
 * Put the result back in vf_own_depth afterwards. */
static inline unsigned vf_own_suspend(void) {
    const unsigned depth = vf_own_depth;
    vf_own_depth = 0;
    return depth;
}

/* A cancelled thread goes on to run its clean-up handlers and destructors, which are the user's. */
static inline void vf_restore_own_depth(void *depth) { vf_own_depth = *(const unsigned *)depth; }

/* Gives the value of `call`, which counts as the program's. */
#define VF_AS_PROGRAM(call)                                \
    __extension__({                                        \
        const unsigned vf_depth_before = vf_own_suspend(); \
        __auto_type vf_value = (call);                     \
        vf_own_depth = vf_depth_before;                    \
        vf_value;                                          \
    })

/* Allocates a block that the program will free, so the spy and the allocator see the call. */
static inline void *vf_malloc_for_program(size_t size) {
    return VF_AS_PROGRAM(vf_entry_malloc(size));
}

/* ---- Code that outlives a redirect of files ---- */

/* Sets how many pauses this thread has made, and gives the old count. A confined handler is not the
 * code that paused, so it runs with none. */
unsigned vf_swap_own_pauses(unsigned count);

/* Has the exit handlers and destructors that exist now run with VF_CLEANING_UP. */
void vf_guard_exit(void);

/* Call this before what is redirected changes. If files are redirected, it confines the destructors
 * of the libraries that have been loaded since the last call. */
void vf_follow_libraries(void);

/* Tells the user, once, why code that has outlived its redirect finds no files. */
void vf_explain_confinement(void);

/* Says whether the process has begun to exit, and saves its coverage at that path. */
bool vf_is_coverage_data(const char *path);

/* ---- The program's threads, and the signals that reach them (entry/threads.c) ---- */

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
void vf_await_threads_in_providers(bool (*is_blocked)(pid_t thread));

extern atomic_bool vf_a_thread_was_cancelled;

__attribute__((weak)) void __asan_handle_no_return(void);

/* ASan would go on guarding the frames that a cancellation unwinds. */
static inline void vf_test_cancellation(void) {
    if (vf_a_thread_was_cancelled && __asan_handle_no_return) __asan_handle_no_return();
    pthread_testcancel();
}

/* Each run of a signal handler on this thread adds one to the count. */
extern VF_THREAD_LOCAL volatile sig_atomic_t vf_signals_handled, vf_last_signal;

/* A signal that interrupts the fake file system is put off until the served call ends. */
enum { VF_MOST_PUT_OFF = 4 };
extern VF_THREAD_LOCAL volatile unsigned vf_put_off_signals;
extern VF_THREAD_LOCAL siginfo_t vf_put_off_details[VF_MOST_PUT_OFF];
void vf_deliver_put_off_signals(void);

/* The bits that the handler of each signal runs with. */
extern atomic_uint vf_origin_of_handler[NSIG];

/* The handler of that signal now counts as one that was registered under the redirect. */
void vf_confine_handler(int number);

#endif
