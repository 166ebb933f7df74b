/* The parts of one member, which mocks of resources and of functions share: its record of a call,
 * its type, its signature and its thunk's body. `id` makes their names unique, and `n, ...` is an
 * open list of parameters. Each language has its own mock_record.h for the rest. */
#ifndef VFAKE_DETAIL_MOCK_MEMBER_H
#define VFAKE_DETAIL_MOCK_MEMBER_H

#ifdef __cplusplus
#include <vfake/detail/cpp/mock_record.h>
#else
#include <vfake/detail/mock_record.h>
#endif

// clang-format off


/* A compiler knows that the allocator changes no variable, so it would keep a stale `count`. */
#define VF_DETAIL_COUNT_QUALIFIER(id) VF_DETAIL_THIRD(VF_DETAIL_ALLOCATES_##id, const volatile, const)
#define VF_DETAIL_ALLOCATES_malloc ~, ~
#define VF_DETAIL_ALLOCATES_calloc ~, ~
#define VF_DETAIL_ALLOCATES_realloc ~, ~
#define VF_DETAIL_ALLOCATES_free ~, ~
#define VF_DETAIL_ALLOCATES_aligned_alloc ~, ~
#define VF_DETAIL_ALLOCATES_posix_memalign ~, ~
#define VF_DETAIL_ALLOCATES_strdup ~, ~
#define VF_DETAIL_ALLOCATES_strndup ~, ~
#define VF_DETAIL_ALLOCATES_libc_malloc ~, ~
#define VF_DETAIL_ALLOCATES_libc_calloc ~, ~
#define VF_DETAIL_ALLOCATES_libc_realloc ~, ~
#define VF_DETAIL_ALLOCATES_libc_free ~, ~
#define VF_DETAIL_ALLOCATES_libc_aligned_alloc ~, ~
#define VF_DETAIL_ALLOCATES_libc_posix_memalign ~, ~

/* A parameter's place among all of them. */
#define VF_DETAIL_INDEX(when, name) (offsetof(when, name) / sizeof(vf_matcher))

/* ---- The signature ---- */

#define VF_DETAIL_PARAMETER(id, type, name, mark, ...) \
    VF_DETAIL_WITH_MARK(VF_DETAIL_PARAMETER_, id, type, name, VF_DETAIL_MARK_##mark)
#define VF_DETAIL_SELF_PARAMETER() \
    {"self", sizeof(vf_detail_call_head), 0, 0, 0, {VF_DETAIL_KIND_RESOURCE, sizeof(vf_resource), 0, 0, 0}},

/* `self_entry` is VF_DETAIL_SELF_PARAMETER or VF_DETAIL_NOTHING. */
#define VF_DETAIL_PARAMETERS(id, result, self_entry, n, ...)                                       \
    static const vf_detail_parameter vf_detail_parameters_of_##id[] = {                            \
        self_entry() VF_DETAIL_EACH_##n(VF_DETAIL_PARAMETER, __VA_ARGS__)                          \
        VF_DETAIL_IF_VOID(result, VF_DETAIL_VOID_ENTRY, VF_DETAIL_RESULT_ENTRY)(id, result)};

/* The fields of a vf_detail_signature from `parameters` to before `slot`. */
#define VF_DETAIL_SIGNATURE(id)                                                                    \
    vf_detail_parameters_of_##id, sizeof vf_detail_parameters_of_##id / sizeof(vf_detail_parameter) - 1, \
    sizeof(struct vf_detail_args_##id), __alignof__(struct vf_detail_args_##id)

/* ---- Lengths. An expression sees each parameter by its own name, in a block of the thunk. ---- */

#define VF_DETAIL_LENGTH(id, type, name, mark, ...) VF_DETAIL_WITH_MARK(VF_DETAIL_LENGTH_, id, name, VF_DETAIL_MARK_##mark)
#define VF_DETAIL_LENGTH_(id, name, pointee, measure, length, ...) measure(id, name, length)
#define VF_DETAIL_MEASURE(id, name, length) \
    (void)(vf_lengths[VF_DETAIL_INDEX(struct vf_detail_when_##id, name)] = VF_DETAIL_COUNT_OF(name, length));
#define VF_DETAIL_ALIAS(id, type, name, ...) VF_DETAIL_UNUSED __typeof__(vf_call.name) name = vf_call.name;

#define VF_DETAIL_LENGTHS(n, ...) VF_DETAIL_LENGTHS_(VF_DETAIL_EACH_##n(VF_DETAIL_LENGTH, __VA_ARGS__), n, __VA_ARGS__)
#define VF_DETAIL_LENGTHS_(measures, ...) \
    VF_DETAIL_THIRD(VF_DETAIL_PAREN_PROBE measures, VF_DETAIL_MEASURE_ALL, VF_DETAIL_NOTHING)(measures, __VA_ARGS__)
#define VF_DETAIL_MEASURE_ALL(measures, n, ...)                                                    \
    uint64_t vf_lengths[n + 1];                                                                    \
    vf_call.vf_head.lengths = vf_lengths;                                                          \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")                  \
    { VF_DETAIL_EACH_##n(VF_DETAIL_ALIAS, __VA_ARGS__) measures }                                  \
    _Pragma("GCC diagnostic pop")

/* ---- The thunk's body, after `vf_call` has been filled ---- */

#define VF_DETAIL_AS_RECORDED(id, type, name, ...) , vf_call.name

/* `enter` records the call. `arguments` are those for the function that it may give. */
#define VF_DETAIL_ANSWER(result) VF_DETAIL_IF_VOID(result, VF_DETAIL_ANSWER_VOID, VF_DETAIL_ANSWER_VALUE)
#define VF_DETAIL_ANSWER_VOID(enter, member, thunk, arguments)                                     \
    VF_DETAIL_FORWARD(vf_to);                                                                      \
    if (!enter(member, &vf_call, &vf_to)) return;                                                  \
    ((__typeof__(thunk) *)vf_to.function) arguments;                                               \
    vf_detail_forwarded(&vf_to, 0);
#define VF_DETAIL_ANSWER_VALUE(enter, member, thunk, arguments)                                    \
    VF_DETAIL_FORWARD(vf_to);                                                                      \
    if (!enter(member, &vf_call, &vf_to)) return vf_call.vf_result;                                \
    __typeof__(vf_call.vf_result) vf_answer = ((__typeof__(thunk) *)vf_to.function) arguments;     \
    vf_detail_forwarded(&vf_to, (void *)&vf_answer);                                               \
    return vf_answer;

// clang-format on

#endif
