/* What VF_MOCK expands to. */
#ifndef VFAKE_DETAIL_MOCK_RESOURCE_H
#define VFAKE_DETAIL_MOCK_RESOURCE_H

#include <vfake/detail/mock_member.h>

// clang-format off

#define VF_DETAIL_METHOD_NAME(type, method) , VF_DETAIL_SECOND method

#define VF_DETAIL_METHOD_MEMBER(type, method) VF_DETAIL_MEMBER_TYPE(type##_##method, type##_##method, const) method;
#define VF_DETAIL_METHOD_RECORD(type, result, method, ...) \
    VF_DETAIL_RECORD(type##_##method, type##_##method, result, struct type self;, vf_matcher self;, __VA_ARGS__)

#define VF_DETAIL_THUNK(type, method) VF_DETAIL_OPEN_METHOD(VF_DETAIL_THUNK_, type, method)
#define VF_DETAIL_THUNK_(type, result, method, n, ...)                                             \
    VF_DETAIL_METHOD_RECORD(type, result, method, n, __VA_ARGS__)                                  \
    VF_DETAIL_PARAMETERS(type##_##method, result, VF_DETAIL_SELF_PARAMETER, n, __VA_ARGS__)        \
    static __typeof__(result)                                                                      \
    vf_detail_thunk_##type##_##method(type self VF_DETAIL_EACH_##n(VF_DETAIL_AS_PARAM, __VA_ARGS__)) { \
        struct vf_detail_args_##type##_##method vf_call =                                          \
            {VF_DETAIL_FROM_SELF self VF_DETAIL_EACH_##n(VF_DETAIL_AS_ARGUMENT, __VA_ARGS__)};     \
        VF_DETAIL_LENGTHS(n, __VA_ARGS__)                                                          \
        VF_DETAIL_ANSWER(result)(vf_detail_call_method, __builtin_offsetof(type##_mock, method), type##_##method, \
            (vf_call.self VF_DETAIL_EACH_##n(VF_DETAIL_AS_RECORDED, __VA_ARGS__)))                 \
    }

/* Slots are filled by name, so the list may be in another order than VF_RESOURCE's. */
#define VF_DETAIL_THUNK_SLOT(type, method) VF_DETAIL_THUNKS_OBJECT.method = vf_detail_thunk_##type##_##method,

#define VF_DETAIL_METHOD_SIGNATURE(type, method) \
    {#method, VF_DETAIL_SIGNATURE(type##_##method), __builtin_offsetof(type##_impl, method), 0},

/* How many members there are, leaving out dispose and name. */
#define VF_DETAIL_METHOD_TOTAL(type) ((sizeof(type##_mock) - sizeof(type##_impl)) / sizeof(vf_detail_mocked) - 2)

#define VF_DETAIL_MOCK(name, ...) VF_DETAIL_IF_METHODS_OK(VF_DETAIL_MOCK_, VF_DETAIL_BAD_MOCK, __VA_ARGS__)(name, __VA_ARGS__)
#define VF_DETAIL_BAD_MOCK(type, ...) struct type##_mock /* VF_RESOURCE has given the error. */
#define VF_DETAIL_MOCK_(type, ...) \
    VF_DETAIL_MOCK_WITH_NAMES(type, (type VF_DETAIL_EACH_METHOD(VF_DETAIL_METHOD_NAME, __VA_ARGS__)), __VA_ARGS__)
#define VF_DETAIL_EACH_NAME(f, names) VF_DETAIL_EACH_METHOD(f, VF_DETAIL_UNWRAP names)
#define VF_DETAIL_MOCK_WITH_NAMES(type, names, ...)                                                \
    VF_DETAIL_INSIST_ON_PADDING                                                                    \
    typedef struct type##_mock {                                                                   \
        union { type##_impl impl; vf_impl vf_detail; };                                            \
        vf_detail_dispose_member dispose;                                                          \
        vf_detail_name_member name;                                                                \
        VF_DETAIL_EACH_NAME(VF_DETAIL_METHOD_MEMBER, names)                                        \
    } type##_mock;                                                                                 \
    VF_DETAIL_STATIC_ASSERT((sizeof(type##_impl) - sizeof(vf_impl)) / sizeof(vf_detail_function) == \
                       VF_DETAIL_METHOD_TOTAL(type),                                               \
                   "VF_MOCK needs the method list that VF_RESOURCE was given");                    \
    VF_DETAIL_EACH_METHOD(VF_DETAIL_THUNK, __VA_ARGS__)                                            \
    static const type##_impl vf_detail_thunks_##type =                                             \
        VF_DETAIL_THUNKS(type##_impl, VF_DETAIL_EACH_NAME(VF_DETAIL_THUNK_SLOT, names));           \
    static const vf_detail_signature vf_detail_signatures_##type[] = {                             \
        VF_DETAIL_EACH_NAME(VF_DETAIL_METHOD_SIGNATURE, names) VF_DETAIL_ZEROES};                  \
    static vf_detail_mock_type vf_detail_declared_##type = {                                       \
        #type, VF_HERE, vf_detail_source, vf_detail_signatures_##type,                                \
        VF_DETAIL_METHOD_TOTAL(type), &vf_detail_thunks_##type.base, sizeof(type##_impl), 0, 0, 0, 0, 0}; \
    __attribute__((constructor)) static void vf_detail_announce_##type(void) {                     \
        vf_detail_mock_register(&vf_detail_declared_##type);                                       \
    }                                                                                              \
    VF_DETAIL_INLINE type##_mock *type##_mock_new(void) {                                          \
        return (type##_mock *)vf_detail_mock_new(&vf_detail_declared_##type);                      \
    }                                                                                              \
    VF_DETAIL_INLINE type##_mock *type##_spy_new(const type##_impl *inner_) {                      \
        return (type##_mock *)vf_detail_spy_new(&vf_detail_declared_##type, (const vf_impl *)inner_); \
    }                                                                                              \
    VF_DETAIL_INLINE void type##_mock_free(type##_mock *mock_) {                                   \
        vf_detail_mock_free((vf_impl *)mock_);                                                     \
    }                                                                                              \
    struct type##_mock

/* The two members that every resource's mock begins with. */
VF_DETAIL_METHOD_RECORD(vf_resource, vf_status, dispose, 0, )
VF_DETAIL_METHOD_RECORD(vf_resource, const char *, name, 0, )
typedef VF_DETAIL_MEMBER_TYPE(vf_resource_dispose, vf_resource_dispose, const) vf_detail_dispose_member;
typedef VF_DETAIL_MEMBER_TYPE(vf_resource_name, vf_resource_name, const) vf_detail_name_member;

// clang-format on

#endif
