/* The steps of a call to a listed function, here `read`:
 *
 *     vf_entry_read   is what the program and its libraries know as read. It asks the spy, if any.
 *     vf_route_read   counts the thread as inside vfake, and asks the next one.
 *     vf_serve_read   answers from a provider, or says VF_PASS. Only these are written by hand.
 *     vf_real_read    is libc's.
 *
 * Inside vfake, a plain call of libc reaches the real function. So do a provider's calls.
 * A file beneath the wrappers that needs a whole route has its own copy, such as vf_reroute_read.
 * vf_route also decides where a thread can be cancelled, by the table in entry/entry.h. */
#ifndef VFAKE_REDIRECT_CALLS_H
#define VFAKE_REDIRECT_CALLS_H

#include <errno.h>

#include <vfake/detail/libc.h>
#include <vfake/detail/mock_function.h>

/* A call's result, a negative errno, or one of the values below. */
typedef int64_t vf_reply;

/* The call is none of the redirect's business, and goes to libc. */
#define VF_PASS INT64_MIN

/* The result is -1, or 0, and errno stays as the serving function left it. */
#define VF_MINUS_ONE (INT64_MIN + 1)
#define VF_ZERO (INT64_MIN + 2)

static inline vf_reply vf_reply_pointer(const void *pointer) {
    return (vf_reply)(uintptr_t)pointer;
}

/* For a result of libc's kind, where -1 comes with errno. */
static inline vf_reply vf_reply_of(int64_t result) { return result < 0 ? -errno : result; }

/* For the functions that return an errno instead of setting it. */
static inline vf_reply vf_reply_as_number(vf_reply answer) {
    return answer == VF_PASS ? VF_PASS : -answer;
}

/* Keeps this thread from being cancelled until the end of the block. */
#define VF_HOLD_CANCELLATION                                                              \
    __attribute__((cleanup(vf_restore_cancellation), unused)) const int vf_cancel_state = \
        vf_hold_cancellation()

static inline int vf_hold_cancellation(void) {
    int state = PTHREAD_CANCEL_DISABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

static inline void vf_restore_cancellation(const int *state) {
    if (*state == PTHREAD_CANCEL_ENABLE) pthread_setcancelstate(*state, &(int){0});
}

// clang-format off

/* f(result, name, (parameters), (arguments)), from an entry of the list. */
#define VF_WITH_SIGNATURE(f, result, ...) \
    VF_WITH_SIGNATURE_(f, result, VF_DETAIL_FIRST(__VA_ARGS__), \
                       (VF_DETAIL_PARAMS(VF_DETAIL_OPEN(~, __VA_ARGS__))), \
                       (VF_DETAIL_ARGUMENTS(VF_DETAIL_OPEN(~, __VA_ARGS__))))
#define VF_WITH_SIGNATURE_(f, ...) f(__VA_ARGS__)

#define VF_DECLARE_STEPS(...) VF_WITH_SIGNATURE(VF_DECLARE_STEPS_, __VA_ARGS__)
#define VF_DECLARE_STEPS_(result, name, parameters, arguments) \
    result vf_entry_##name parameters; \
    result vf_route_##name parameters; \
    vf_reply vf_serve_##name parameters; \
    result vf_real_##name parameters;

/* A followed function has a vf_pass in place of a vf_serve. It runs as the program's code does. */
#define VF_DECLARE_PASS(...) VF_WITH_SIGNATURE(VF_DECLARE_PASS_, __VA_ARGS__)
#define VF_DECLARE_PASS_(result, name, parameters, arguments) result vf_pass_##name parameters;

#define VF_THUNK_POINTER(...) VF_WITH_SIGNATURE(VF_THUNK_POINTER_, __VA_ARGS__)
#define VF_THUNK_POINTER_(result, name, parameters, arguments) result (*name) parameters;

/* Each records a call, and answers it by a stub or by the function's vf_route. The last two are
 * for preadv2, pwritev2 and scandirat, which are only relatives. */
typedef struct vf_spy_thunks {
    VF_DETAIL_LIBC(VF_THUNK_POINTER)
    bool (*forbids_transfer)(int fd, const struct iovec *parts, int count, int64_t offset, bool writes);
    bool (*forbids_scan)(const char *path, struct dirent ***out, vf_detail_entry_filter filter, vf_detail_entry_order compare);
} vf_spy_thunks;

// clang-format on

#pragma GCC visibility push(hidden)
VF_DETAIL_LIBC(VF_DECLARE_STEPS)
VF_DETAIL_LIBC_FOLLOWED(VF_DECLARE_PASS)
#pragma GCC visibility pop

#endif
