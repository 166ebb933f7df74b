/* What comes before and after each function that serves a call. */
#ifndef VFAKE_REDIRECT_SERVING_H
#define VFAKE_REDIRECT_SERVING_H

#include "redirect/entry/cancellation.h"
#include "redirect/threads.h"

enum { VF_LARGEST_ERRNO = 4095 };

typedef struct {
    int saved_errno, cancel_state;
} vf_served_call;

__attribute__((always_inline)) static inline void vf_cancel_if_asked(vf_cancellation cancellation) {
    if ((cancellation & VF_CANCELLED_AT_START) && !vf_call_is_own()) vf_test_cancellation();
}

__attribute__((always_inline)) static inline vf_served_call
vf_begin_serving(const char *name, vf_cancellation cancellation) {
    vf_cancel_if_asked(cancellation);
    const bool holds = !(cancellation & VF_CANCELLED_WITHIN) && !VF_SINGLE_THREADED;
    const int cancel_state = holds ? vf_hold_cancellation() : PTHREAD_CANCEL_DISABLE;
    vf_own_enter();
    vf_function_served = name;
    vf_is_serving = true;
    return (vf_served_call){errno, cancel_state};
}

/* Gives what the function returns, or VF_PASS. A call that succeeds leaves errno alone. */
__attribute__((always_inline)) static inline int64_t
vf_end_serving(vf_reply answer, vf_served_call call, int64_t failure) {
    vf_own_leave();
    vf_is_serving = vf_call_is_own();
    if (vf_put_off_signals && !vf_is_serving) vf_deliver_put_off_signals();
    vf_restore_cancellation(&call.cancel_state);
    if (answer == VF_MINUS_ONE || answer == VF_ZERO) return answer == VF_ZERO ? 0 : -1;
    const bool has_failed = answer < 0 && answer >= -VF_LARGEST_ERRNO;
    errno = has_failed ? (int)-answer : call.saved_errno;
    return has_failed ? failure : answer;
}

#endif
