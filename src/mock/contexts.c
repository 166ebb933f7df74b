/* Finding the .does that is running, after a longjmp or a switch of coroutines that vfake never
 * saw. */
#include <vfake/check/stack.h>

#include "mock/engine.h"

VF_THREAD_LOCAL void *vf_current_context;

#if VF_READS_CODE
typedef struct {
    uintptr_t frame, caller;
    void *context;
} open_call;

/* A call itself uses the stack just below its thunk's frame, so no running call lies there. */
enum { MOST_OPEN_CALLS = 64, STACK_OF_A_CALL = 1024 };

static VF_THREAD_LOCAL open_call open_calls[MOST_OPEN_CALLS];
VF_THREAD_LOCAL size_t vf_open_call_count;

void vf_close_call(const vf_detail_forward *to) {
    size_t kept = 0;
    for (size_t i = 0; i < vf_open_call_count; i++)
        if ((uintptr_t)to->frame - open_calls[i].frame > STACK_OF_A_CALL)
            open_calls[kept++] = open_calls[i];
    vf_open_call_count = kept;
}

void vf_open_call(const vf_detail_forward *to) {
    vf_close_call(to);
    if (vf_open_call_count == MOST_OPEN_CALLS)
        memmove(open_calls, open_calls + 1, --vf_open_call_count * sizeof *open_calls);
    /* A closure's function finds its call in place of its context. */
    void *context = vf_current_context == to ? to->context : vf_current_context;
    open_calls[vf_open_call_count++] =
        (open_call){(uintptr_t)to->frame, (uintptr_t)to->caller, context};
}

/* Recursion and coroutines make several calls from one place. The nearest frame above is meant. */
static const open_call *open_call_from(uintptr_t caller, uintptr_t here) {
    const open_call *nearest = NULL;
    for (const open_call *it = open_calls; it < open_calls + vf_open_call_count; it++)
        if (it->caller == caller && (!nearest || it->frame - here < nearest->frame - here))
            nearest = it;
    return nearest;
}

__attribute__((noinline)) void *vf_stub_context(void) {
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (!vf_open_call_count) return vf_current_context;
    vf_stack stack;
    vf_stack_capture(&stack);
    for (size_t i = 0; i < sizeof stack / sizeof *stack.return_addresses; i++) {
        const open_call *call = open_call_from(stack.return_addresses[i], here);
        if (call) return call->context;
    }
    return vf_current_context;
}
#else
void *vf_stub_context(void) { return vf_current_context; }
#endif
