/* What is redirected now, and the reports that all parts share. */
#ifndef VFAKE_REDIRECT_REDIRECT_H
#define VFAKE_REDIRECT_REDIRECT_H

#include <stdatomic.h>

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
    VF_CLEANING_UP = 8       /* It runs at exit, and may hold paths that redirected code made. */
} vf_origin;

extern VF_THREAD_LOCAL atomic_uint vf_origin_bits;

static inline unsigned vf_origin_now(void) {
    return atomic_load_explicit(&vf_origin_bits, memory_order_relaxed);
}

/* The bits for a thread or a handler that this thread starts or registers now. */
unsigned vf_origin_to_pass_on(void);

/* Keeps vf_redirect_is_on true for good, since confined code may run at any time from now on. */
void vf_keep_watching(void);
bool vf_may_have_survivors(void);

/* Both are true from a test's first vf_redirect or vf_spy_on_libc until its end. The second stays
 * true for as long as real files need guarding. */
extern atomic_bool vf_test_redirects, vf_redirect_is_on;
extern _Atomic(const vf_redirection *) vf_redirection_now;

/* This is NULL unless the test has a spy and is not paused. */
extern _Atomic(const vf_spy_thunks *) vf_spy_now;

/* The spy sees every call from now until the test ends. */
void vf_redirect_add_spy(const vf_spy_thunks *thunks);

/* A signal that interrupts the fake file system is put off until the served call ends. */
extern VF_THREAD_LOCAL bool vf_is_serving;
extern VF_THREAD_LOCAL volatile unsigned vf_put_off_signals;
void vf_deliver_put_off_signals(void);

/* The listed function that this thread is serving. */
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

/* What the test chose, whatever this thread is and whatever is paused. It is never NULL. */
const vf_redirection *vf_redirection_chosen(void);

/* Whether the redirect has a say in a call that this thread makes now. */
__attribute__((always_inline)) static inline bool vf_call_is_watched(void) {
    return atomic_load_explicit(&vf_redirect_is_on, memory_order_relaxed) && !vf_call_is_runners();
}

/* Fails the test, naming the function that is being served. Gives -ENOSYS. Code that has outlived
 * its redirect fails no test. */
vf_reply vf_refuse_call(const char *why);

/* The test now shares memory with something outside its process, so a sweep must not fork it. */
void vf_forbid_forking(void);

/* Makes this thread's calls count as the program's again, for a callback or a call that may block.
 * Put the result back in vf_own_depth afterwards. */
static inline unsigned vf_own_suspend(void) {
    const unsigned depth = vf_own_depth;
    vf_own_depth = 0;
    return depth;
}

/* Allocates a block that the program will free, so the spy and the allocator see the call. */
static inline void *vf_malloc_for_program(size_t size) {
    const unsigned own_depth = vf_own_suspend();
    void *block = vf_entry_malloc(size);
    vf_own_depth = own_depth;
    return block;
}

/* ---- Code that outlives a redirect of files (entry/survivors.c) ---- */

/* Sets how many pauses this thread has made, and gives the old count. A confined handler is not the
 * code that paused, so it runs with none. */
unsigned vf_swap_own_pauses(unsigned count);

/* The handler of that signal now counts as one that was registered under the redirect. */
void vf_confine_handler(int number);

/* Has the exit handlers and destructors that exist now run with VF_CLEANING_UP. */
void vf_guard_exit(void);

/* Tells the user, once, why code that has outlived its redirect finds no files. */
void vf_explain_confinement(void);

/* Says whether the process has begun to exit, and saves its coverage at that path. */
bool vf_is_coverage_data(const char *path);

#endif
