/* The parts of one member, which mocks of resources and of functions share: its record of a call,
 * its type, its signature and its thunk's body. `id` makes their names unique, and the variadic
 * part is `name, parameter...`. */
#ifndef VFAKE_DETAIL_MOCK_MEMBER_H
#define VFAKE_DETAIL_MOCK_MEMBER_H

#include <vfake/detail/mock_matcher.h>
#include <vfake/detail/mock_types.h>

// clang-format off

/* ---- The record and the member's type ---- */

/* The type with an array decayed and qualifiers dropped. */
#define VF_DETAIL_PASSED_TYPE(type) __typeof__((void)0, *(__typeof__(type) *)0)

#define VF_DETAIL_CALL_FIELD(unused, param) VF_DETAIL_PASSED_TYPE(VF_DETAIL_FIRST param) VF_DETAIL_SECOND param;
#define VF_DETAIL_WHEN_FIELD(unused, param) vf_matcher VF_DETAIL_SECOND param;
#define VF_DETAIL_RESULT_FIELD(result, name) VF_DETAIL_PASSED_TYPE(result) name;
#define VF_DETAIL_NOTHING(...)
#define VF_DETAIL_UNLESS_VOID(result, f) VF_DETAIL_IF_VOID(result, VF_DETAIL_NOTHING, f)

/* The sample is never defined. It is a short way to name the type of each field. */
#define VF_DETAIL_RECORD(id, result, self_field, ...)                                              \
    extern struct vf_detail_call_##id {                                                            \
        vf_detail_call_head vf_head;                                                               \
        self_field VF_DETAIL_EACH_PARAM(VF_DETAIL_CALL_FIELD, ~, __VA_ARGS__)                      \
        VF_DETAIL_UNLESS_VOID(result, VF_DETAIL_RESULT_FIELD)(result, vf_result)                   \
    } vf_detail_sample_##id;

/* `vf_stub` is never set. VF_STUB takes its options in a struct of that type. */
#define VF_DETAIL_MEMBER_TYPE(id, function, result, self_matcher, ...)                             \
    union {                                                                                        \
        vf_detail_mocked vf_detail;                                                                \
        struct { const size_t count; const struct vf_detail_call_##id *const calls; };             \
        struct {                                                                                   \
            VF_DETAIL_UNLESS_VOID(result, VF_DETAIL_RESULT_FIELD)(result, returns)                 \
            struct { VF_DETAIL_OPTION_FIELDS(__typeof__(function) *) };                            \
            struct vf_detail_when_##id {                                                           \
                const void *vf_first;                                                              \
                self_matcher VF_DETAIL_EACH_PARAM(VF_DETAIL_WHEN_FIELD, ~, __VA_ARGS__)            \
            } when;                                                                                \
        } *vf_stub;                                                                                \
    }

/* A parameter's place among all of them. */
#define VF_DETAIL_INDEX(when, name) (offsetof(when, name) / sizeof(vf_matcher))

/* ---- Marks. Each becomes `macro, length`, where the macro gives the pointee. ---- */

#define VF_DETAIL_MARK_VF_DETAIL_UNMARKED VF_DETAIL_NO_POINTEE, ~
#define VF_DETAIL_MARK_VF_OUT(mark) VF_DETAIL_NO_POINTEE, ~
#define VF_DETAIL_MARK_VF_STRING VF_DETAIL_STRING_POINTEE, ~
#define VF_DETAIL_MARK_VF_POINTEE VF_DETAIL_OBJECT_POINTEE, ~
#define VF_DETAIL_MARK_VF_BYTES(...) VF_DETAIL_BYTES_POINTEE, (__VA_ARGS__)
#define VF_DETAIL_MARK_VF_COUNTED(...) VF_DETAIL_COUNTED_POINTEE, (__VA_ARGS__)

/* f(context, type, name, macro, length) */
#define VF_DETAIL_OPEN_PARAM(f, context, param) VF_DETAIL_OPEN_PARAM_(f, context, VF_DETAIL_UNWRAP param, VF_DETAIL_UNMARKED, ~)
#define VF_DETAIL_OPEN_PARAM_(...) VF_DETAIL_OPEN_PARAM__(__VA_ARGS__)
#define VF_DETAIL_OPEN_PARAM__(f, context, type, name, mark, ...) VF_DETAIL_OPEN_PARAM___(f, context, type, name, VF_DETAIL_MARK_##mark)
#define VF_DETAIL_OPEN_PARAM___(f, ...) f(__VA_ARGS__)

#define VF_DETAIL_IS_WRITABLE(pointer) _Generic(1 ? pointer : (void *)(char *)1, void *: 1, volatile void *: 1, default: 0)

/* A number of the type that the pointer points at, or else a char. It takes void and incomplete types. */
#define VF_DETAIL_NUMBER_BEHIND(pointer)                                                           \
    _Generic((const volatile __typeof__(*(pointer)) *)0, VF_DETAIL_BEHIND(short), VF_DETAIL_BEHIND(int), \
             VF_DETAIL_BEHIND(long), VF_DETAIL_BEHIND(long long), VF_DETAIL_BEHIND(unsigned short), \
             VF_DETAIL_BEHIND(unsigned), VF_DETAIL_BEHIND(unsigned long), VF_DETAIL_BEHIND(unsigned long long), \
             VF_DETAIL_BEHIND(float), VF_DETAIL_BEHIND(double), VF_DETAIL_BEHIND(long double), default: (char)0)
#define VF_DETAIL_BEHIND(type) const volatile type *: (type)0

#define VF_DETAIL_POINTEE(field, mark, size, ...) \
    &(const vf_detail_pointee){mark, !VF_DETAIL_IS_WRITABLE(field), size, {__VA_ARGS__}}
#define VF_DETAIL_NO_POINTEE(type, field) 0
#define VF_DETAIL_STRING_POINTEE(type, field)                                                      \
    VF_DETAIL_POINTEE(field, VF_DETAIL_AS_STRING,                                                  \
                      1 + VF_DETAIL_INSIST(sizeof(*field) == 1, "VF_STRING is for pointers to characters"), .size = 1)
#define VF_DETAIL_BYTES_POINTEE(type, field)                                                       \
    VF_DETAIL_POINTEE(field, VF_DETAIL_AS_BYTES, 1, .kind = VF_DETAIL_KIND_OF(VF_DETAIL_NUMBER_BEHIND(field)), \
                      .size = sizeof VF_DETAIL_NUMBER_BEHIND(field), .name = #type)
#define VF_DETAIL_COUNTED_POINTEE(type, field) \
    VF_DETAIL_POINTEE(field, VF_DETAIL_AS_COUNTED, sizeof(__typeof__(*field)[1]), VF_DETAIL_LAYOUT_OF(*field), .name = #type)
#define VF_DETAIL_OBJECT_POINTEE(type, field)                                                      \
    VF_DETAIL_POINTEE(field, VF_DETAIL_AS_POINTEE,                                                 \
                      VF_DETAIL_DECAYS(*(__typeof__(type) *)0) ? sizeof(type) : sizeof(__typeof__(*field)[1]), \
                      VF_DETAIL_LAYOUT_OF(*field), .name = #type)

/* ---- The signature ---- */

#define VF_DETAIL_FIELD_ENTRY(label, id, field, pointee, spelling)                                 \
    {label, __builtin_offsetof(struct vf_detail_call_##id, field), __alignof__ vf_detail_sample_##id.field, \
     pointee, {VF_DETAIL_KIND_OF(vf_detail_sample_##id.field), sizeof vf_detail_sample_##id.field, .name = spelling}}

#define VF_DETAIL_PARAMETER(id, param) VF_DETAIL_OPEN_PARAM(VF_DETAIL_PARAMETER_, id, param)
#define VF_DETAIL_PARAMETER_(id, type, name, pointee, length) \
    VF_DETAIL_FIELD_ENTRY(#name, id, name, pointee(type, vf_detail_sample_##id.name), #type),

#define VF_DETAIL_SELF_PARAMETER() \
    {"self", sizeof(vf_detail_call_head), .type = {.kind = VF_DETAIL_KIND_RESOURCE, sizeof(vf_resource)}},
#define VF_DETAIL_RESULT_ENTRY(id, result) VF_DETAIL_FIELD_ENTRY(0, id, vf_result, 0, #result)
#define VF_DETAIL_VOID_ENTRY(id, result) {.offset = sizeof vf_detail_sample_##id}

/* The fields of a vf_detail_signature before `slot`. `self_entry` is VF_DETAIL_SELF_PARAMETER or
 * VF_DETAIL_NOTHING. */
#define VF_DETAIL_SIGNATURE(id, label, result, self_entry, ...)                                    \
    label,                                                                                         \
    (const vf_detail_parameter[]){self_entry() VF_DETAIL_EACH_PARAM(VF_DETAIL_PARAMETER, id, __VA_ARGS__) \
        VF_DETAIL_IF_VOID(result, VF_DETAIL_VOID_ENTRY, VF_DETAIL_RESULT_ENTRY)(id, result)},      \
    sizeof(struct vf_detail_when_##id) / sizeof(vf_matcher), sizeof vf_detail_sample_##id,         \
    __alignof__ vf_detail_sample_##id

/* ---- Lengths. An expression sees each parameter by its own name, in a block of the thunk. ---- */

#define VF_DETAIL_LENGTH(id, param) VF_DETAIL_OPEN_PARAM(VF_DETAIL_LENGTH_, id, param)
#define VF_DETAIL_LENGTH_(id, type, name, pointee, length) \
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
