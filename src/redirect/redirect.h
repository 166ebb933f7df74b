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
} vf_redirection;

/* This is true from a test's first vf_redirect or vf_spy_on_libc until its end. */
extern atomic_bool vf_redirect_is_on;
extern _Atomic(const vf_redirection *) vf_redirection_now;

/* This is NULL unless the test has a spy and is not paused. */
extern _Atomic(const vf_spy_thunks *) vf_spy_now;

/* The spy sees every call from now until the test ends. */
void vf_redirect_add_spy(const vf_spy_thunks *thunks);

/* The listed function that this thread is serving. */
extern VF_THREAD_LOCAL const char *vf_function_served;

/* During a pause, and between tests, it has no providers. It is never NULL. */
static inline const vf_redirection *vf_redirected(void) {
    return atomic_load_explicit(&vf_redirection_now, memory_order_acquire);
}

static inline bool vf_files_are_redirected(void) { return vf_redirected()->to.fs.impl != NULL; }

/* Whether the redirect has a say in a call that this thread makes now. */
__attribute__((always_inline)) static inline bool vf_call_is_watched(void) {
    return atomic_load_explicit(&vf_redirect_is_on, memory_order_relaxed) && !vf_call_is_runners();
}

/* Fails the test, naming the function that is being served. Gives -ENOSYS. */
vf_reply vf_refuse_call(const char *why);

/* The test now shares memory with something outside its process, so a sweep must not fork it. */
void vf_forbid_forking(void);

/* Lifts the mark, for the user's callbacks and for calls that may block. Put the result back in
 * vf_own_depth afterwards. */
static inline unsigned vf_lift_mark(void) {
    const unsigned depth = vf_own_depth;
    vf_own_depth = 0;
    return depth;
}

#endif
