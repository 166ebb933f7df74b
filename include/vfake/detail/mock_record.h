/* A member's record of a call, its type and its signature, as C spells them. cpp/mock_record.h has
 * the same layouts for C++. */
#ifndef VFAKE_DETAIL_MOCK_RECORD_H
#define VFAKE_DETAIL_MOCK_RECORD_H

#include <vfake/detail/mock_matcher.h>
#include <vfake/detail/mock_types.h>

// clang-format off

/* ---- The record and the member's type ---- */

/* A field has its parameter's type, with an array decayed and qualifiers dropped. */
#define VF_DETAIL_CALL_FIELD(id, type, name, ...) __typeof__((void)0, *(__typeof__(type) *)0) name;
#define VF_DETAIL_WHEN_FIELD(id, type, name, ...) vf_matcher name;

/* The sample is never defined. It is a short way to name the type of each field. */
#define VF_DETAIL_RECORD(id, function, result, self_field, self_matcher, n, ...)                   \
    extern struct vf_detail_args_##id {                                                            \
        vf_detail_call_head vf_head;                                                               \
        self_field VF_DETAIL_EACH_##n(VF_DETAIL_CALL_FIELD, __VA_ARGS__)                           \
        VF_DETAIL_IF_VOID(result, VF_DETAIL_NOTHING, VF_DETAIL_CALL_FIELD)(, result, vf_result, )  \
    } vf_detail_sample_##id;                                                                       \
    struct vf_detail_options_##id {                                                                \
        VF_DETAIL_IF_VOID(result, , __typeof__(vf_detail_sample_##id.vf_result) returns;)          \
        struct { VF_DETAIL_OPTION_FIELDS(__typeof__(function) *) };                                \
        struct vf_detail_when_##id {                                                               \
            const void *vf_first;                                                                  \
            self_matcher VF_DETAIL_EACH_##n(VF_DETAIL_WHEN_FIELD, __VA_ARGS__)                     \
        } when;                                                                                    \
    };

/* This may come before the record. `vf_stub` is never set: VF_STUB takes its options in a struct of
 * that type. */
#define VF_DETAIL_MEMBER_TYPE(id, function, qualifier)                                             \
    union {                                                                                        \
        vf_detail_mocked vf_detail;                                                                \
        struct { qualifier size_t count; const struct vf_detail_args_##id *qualifier calls; };     \
        struct vf_detail_options_##id *vf_stub;                                                    \
    }

/* ---- The signature ---- */

#define VF_DETAIL_FIELD_ENTRY(label, spelling, id, name, field, ...)                               \
    {label, __builtin_offsetof(struct vf_detail_args_##id, name), __alignof__ field, __VA_ARGS__,  \
     {VF_DETAIL_KIND_OF(field), sizeof field, 0, spelling, 0}}
#define VF_DETAIL_PARAMETER_(id, type, name, pointee, measure, length, role, ...) \
    VF_DETAIL_FIELD_ENTRY(#name "\0" #length, #type, id, name, vf_detail_sample_##id.name, role(pointee, type, #type, vf_detail_sample_##id.name)),
#define VF_DETAIL_RESULT_ENTRY(id, result) VF_DETAIL_FIELD_ENTRY(0, #result, id, vf_result, vf_detail_sample_##id.vf_result, 0, 0)
#define VF_DETAIL_VOID_ENTRY(id, result) {.offset = sizeof vf_detail_sample_##id}

/* ---- Initialisers and declarations ---- */

#define VF_DETAIL_FROM_HEAD .vf_head = {0}
#define VF_DETAIL_FROM_SELF .self =
#define VF_DETAIL_THUNKS_OBJECT
#define VF_DETAIL_THUNKS(type, ...) {.base = {0}, __VA_ARGS__}

#define VF_DETAIL_C_LINKAGE extern
#define VF_DETAIL_ASK_NOEXCEPT(...)
#define VF_DETAIL_NOEXCEPT(name)
#define VF_DETAIL_DECLARE_STATIC static
#define VF_DETAIL_DEFINE_STATIC VF_DETAIL_UNUSED static
#define VF_DETAIL_END_STATIC

// clang-format on

#endif
