/* The steps of a call to a listed function, here `read`:
 *
 *     vf_entry_read   is what the program and its libraries know as read. It asks the spy.
 *     vf_route_read   raises the mark of vfake's own calls, and asks the next one.
 *     vf_serve_read   answers from a provider, or says VF_PASS. Only these are written by hand.
 *     vf_real_read    is libc's.
 *
 * Because of the mark, a vf_serve function and a provider reach the real libc by plain calls. */
#ifndef VFAKE_REDIRECT_CALLS_H
#define VFAKE_REDIRECT_CALLS_H

#include <errno.h>

#include <vfake/detail/libc.h>
#include <vfake/resource.h>

/* A call's result, a negative errno, or one of the values below. */
typedef int64_t vf_answer;

/* The call is none of the redirect's business, and goes to libc. */
#define VF_PASS INT64_MIN

/* The result is -1, or 0, and errno stays as the serving function left it. */
#define VF_MINUS_ONE (INT64_MIN + 1)
#define VF_ZERO (INT64_MIN + 2)

static inline vf_answer vf_answer_pointer(const void *pointer) {
    return (vf_answer)(uintptr_t)pointer;
}

/* For a result of libc's kind, where -1 comes with errno. */
static inline vf_answer vf_answer_of(int64_t result) { return result < 0 ? -errno : result; }

/* For the functions that return an errno instead of setting it. */
static inline vf_answer vf_answer_as_number(vf_answer answer) {
    return answer == VF_PASS ? VF_PASS : -answer;
}

// clang-format off

/* f(result, name, (parameters), (arguments)), from an entry of the list. */
#define VF_WITH_SIGNATURE(f, result, ...) \
    VF_WITH_SIGNATURE_(f, result, VF_DETAIL_FIRST(__VA_ARGS__), \
                       (VF_JOINED(VF_DETAIL_PARAM, void, __VA_ARGS__)), \
                       (VF_JOINED(VF_DETAIL_ARGUMENT, , __VA_ARGS__)))
#define VF_WITH_SIGNATURE_(f, ...) f(__VA_ARGS__)

/* Each f gives a comma first. This drops the first comma, and gives `none` for no parameter. */
#define VF_JOINED(f, none, ...) \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_JOINED_NONE, VF_JOINED_SOME) \
    (none, ~ VF_DETAIL_EACH_PARAM(f, ~, __VA_ARGS__))
#define VF_JOINED_NONE(none, ...) none
#define VF_JOINED_SOME(...) VF_JOINED_SOME_(__VA_ARGS__)
#define VF_JOINED_SOME_(none, before_comma, ...) __VA_ARGS__

#define VF_DECLARE_STEPS(...) VF_WITH_SIGNATURE(VF_DECLARE_STEPS_, __VA_ARGS__)
#define VF_DECLARE_STEPS_(result, name, parameters, arguments) \
    result vf_entry_##name parameters; \
    result vf_route_##name parameters; \
    vf_answer vf_serve_##name parameters; \
    result vf_real_##name parameters;

// clang-format on

#pragma GCC visibility push(hidden)
VF_DETAIL_LIBC(VF_DECLARE_STEPS)
#pragma GCC visibility pop

#endif
