/* Telling the test library's own calls to libc from those of the code under test. A call is
 * vfake's own while its thread's vf_own_depth is above 0. */
#ifndef VFAKE_PORT_OWN_H
#define VFAKE_PORT_OWN_H

#include <vfake/detail/counter.h>

#include "port/platform.h"

extern VF_THREAD_LOCAL unsigned vf_own_depth;

/* This symbol tells a stack's reader that a source file's static functions are vfake's. */
__attribute__((used)) static const char vf_own_source = 0;

/* A mock or a redirect of libc asks this, and passes vfake's own calls to the real function. */
static inline bool vf_call_is_own(void) { return vf_own_depth != 0; }

/* Another runner does not raise vf_own_depth. If its calls can be told apart, this does so. */
extern bool (*vf_recognise_runners_call)(void);

static inline bool vf_call_is_runners(void) {
    return vf_call_is_own() || (vf_recognise_runners_call && vf_recognise_runners_call());
}

/* GoogleTest frees a test's object, and one block that it holds, from the test's own destructor.
 * So those are known by their addresses. While `note` is set, it hears of this thread's new blocks.
 */
typedef struct vf_runners_blocks {
    void (*note)(const void *block);
    uintptr_t object, part;
} vf_runners_blocks;

extern VF_THREAD_LOCAL vf_runners_blocks vf_blocks_of_runner;

static inline void vf_own_enter(void) { vf_own_depth++; }

static inline void vf_own_leave(void) { vf_own_depth--; }

static inline void vf_own_end_call(const char *guard) {
    (void)guard;
    vf_own_leave();
}

/* Calls function(arguments) as vfake's own call. Calls in the arguments count as its own too, so
 * they must not run the user's code.
 *
 * The call goes through a volatile pointer. A compiler that saw strlen or malloc could move the
 * call to where vf_own_depth is 0, or replace it with a call to another function. */
#ifdef __clang_analyzer__
#define VF_OWN(function, ...) (function)(__VA_ARGS__)
#else
#define VF_OWN(function, ...) VF_OWN_NUMBERED(VF_DETAIL_COUNTER, function, __VA_ARGS__)
#endif
#define VF_OWN_NUMBERED(number, ...) VF_OWN_THROUGH(number, __VA_ARGS__)
#define VF_OWN_THROUGH(number, function, ...)                                               \
    __extension__({                                                                         \
        __typeof__(&(function)) volatile vf_callee_##number = (function);                   \
        __attribute__((cleanup(vf_own_end_call), unused)) const char vf_guard_##number = 0; \
        vf_own_enter();                                                                     \
        vf_callee_##number(__VA_ARGS__);                                                    \
    })

#endif
