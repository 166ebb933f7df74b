/* The parts of one member, which mocks of resources and of functions share: its record of a call,
 * its type, its signature and its thunk's body. `id` makes their names unique, and the variadic
 * part is `name, parameter...`. Each language has its own mock_record.h for the rest. */
#ifndef VFAKE_DETAIL_MOCK_MEMBER_H
#define VFAKE_DETAIL_MOCK_MEMBER_H

#ifdef __cplusplus
#include <vfake/detail/cpp/mock_record.h>
#else
#include <vfake/detail/mock_record.h>
#endif

// clang-format off

#define VF_DETAIL_NOTHING(...)
#define VF_DETAIL_UNLESS_VOID(result, f) VF_DETAIL_IF_VOID(result, VF_DETAIL_NOTHING, f)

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

/* ---- Marks. Each becomes `macro, length, role`. The macro gives the pointee, and the role puts that
 * in its field of the vf_detail_parameter. ---- */

#define VF_DETAIL_TO_COPY(...) __VA_ARGS__, 0
#define VF_DETAIL_TO_FILL(...) 0, __VA_ARGS__

#define VF_DETAIL_MARK_VF_DETAIL_UNMARKED VF_DETAIL_NO_POINTEE, ~
#define VF_DETAIL_MARK_VF_OUT(mark) VF_DETAIL_MARK_##mark, VF_DETAIL_TO_FILL
#define VF_DETAIL_MARK_VF_STRING VF_DETAIL_STRING_POINTEE, ~
#define VF_DETAIL_MARK_VF_POINTEE VF_DETAIL_OBJECT_POINTEE, ~
#define VF_DETAIL_MARK_VF_BYTES(...) VF_DETAIL_BYTES_POINTEE, (__VA_ARGS__)
#define VF_DETAIL_MARK_VF_COUNTED(...) VF_DETAIL_COUNTED_POINTEE, (__VA_ARGS__)

/* f(context, type, name, macro, length, role, ...) */
#define VF_DETAIL_OPEN_PARAM(f, context, param) VF_DETAIL_OPEN_PARAM_(f, context, VF_DETAIL_UNWRAP param, VF_DETAIL_UNMARKED, ~)
#define VF_DETAIL_OPEN_PARAM_(...) VF_DETAIL_OPEN_MARK(__VA_ARGS__)
#define VF_DETAIL_OPEN_MARK(f, context, type, name, mark, ...) VF_DETAIL_WITH_MARK(f, context, type, name, VF_DETAIL_MARK_##mark)
#define VF_DETAIL_WITH_MARK(f, ...) f(__VA_ARGS__, VF_DETAIL_TO_COPY, ~)

/* ---- Entries in the signature's table of parameters ---- */

#define VF_DETAIL_PARAMETER(id, param) VF_DETAIL_OPEN_PARAM(VF_DETAIL_PARAMETER_, id, param)
#define VF_DETAIL_SELF_PARAMETER() \
    {"self", sizeof(vf_detail_call_head), 0, 0, 0, {VF_DETAIL_KIND_RESOURCE, sizeof(vf_resource), 0, 0, 0}},
#define VF_DETAIL_RESULT_ENTRY(id, result) VF_DETAIL_FIELD_ENTRY(0, id, vf_result, VF_DETAIL_TO_COPY(0), #result)

/* ---- Lengths. An expression sees each parameter by its own name, in a block of the thunk. ---- */

#define VF_DETAIL_LENGTH(id, param) VF_DETAIL_OPEN_PARAM(VF_DETAIL_LENGTH_, id, param)
#define VF_DETAIL_LENGTH_(id, type, name, pointee, length, ...) \
    VF_DETAIL_IF_PAREN(length, VF_DETAIL_MEASURE, VF_DETAIL_NOTHING)(id, name, length)
#define VF_DETAIL_MEASURE(id, name, length)                                                        \
    (void)(vf_lengths[VF_DETAIL_INDEX(struct vf_detail_when_##id, name)] =                         \
               name && length % 1 + length > 0 ? (uint64_t)length : 0);
#define VF_DETAIL_ALIAS(unused, param) \
    VF_DETAIL_UNUSED __typeof__(vf_call.VF_DETAIL_SECOND param) VF_DETAIL_SECOND param = vf_call.VF_DETAIL_SECOND param;

#define VF_DETAIL_LENGTHS(id, ...) VF_DETAIL_LENGTHS_(VF_DETAIL_EACH_PARAM(VF_DETAIL_LENGTH, id, __VA_ARGS__), __VA_ARGS__)
#define VF_DETAIL_LENGTHS_(measures, ...) VF_DETAIL_IF_PAREN(measures, VF_DETAIL_MEASURE_ALL, VF_DETAIL_NOTHING)(measures, __VA_ARGS__)
#define VF_DETAIL_MEASURE_ALL(measures, ...)                                                       \
    uint64_t vf_lengths[17];                                                                       \
    vf_call.vf_head.lengths = vf_lengths;                                                          \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")                  \
    { VF_DETAIL_EACH_PARAM(VF_DETAIL_ALIAS, ~, __VA_ARGS__) measures }                             \
    _Pragma("GCC diagnostic pop")

/* ---- The thunk's body, after `vf_call` has been filled ---- */

#define VF_DETAIL_RECORDED_ARGUMENT(unused, param) , vf_call.VF_DETAIL_SECOND param

/* `enter` records the call. `arguments` are those for the function that it may give. */
#define VF_DETAIL_ANSWER(result) VF_DETAIL_IF_VOID(result, VF_DETAIL_ANSWER_VOID, VF_DETAIL_ANSWER_VALUE)
#define VF_DETAIL_ANSWER_VOID(enter, member, thunk, arguments)                                     \
    vf_detail_forward vf_to;                                                                       \
    if (!enter(member, &vf_call, &vf_to)) return;                                                  \
    ((__typeof__(thunk) *)vf_to.function) arguments;                                               \
    vf_detail_forwarded(&vf_to, 0);
#define VF_DETAIL_ANSWER_VALUE(enter, member, thunk, arguments)                                    \
    vf_detail_forward vf_to;                                                                       \
    if (!enter(member, &vf_call, &vf_to)) return vf_call.vf_result;                                \
    __typeof__(vf_call.vf_result) vf_answer = ((__typeof__(thunk) *)vf_to.function) arguments;     \
    vf_detail_forwarded(&vf_to, &vf_answer);                                                       \
    return vf_answer;

// clang-format on

#endif
