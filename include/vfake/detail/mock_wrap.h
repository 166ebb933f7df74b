/* The linkage WRAP of a function's mock, for the linker's --wrap. */
#ifndef VFAKE_DETAIL_MOCK_WRAP_H
#define VFAKE_DETAIL_MOCK_WRAP_H

#include <vfake/detail/mock_function.h>

// clang-format off

#define VF_DETAIL_STORAGE_WRAP __attribute__((used))
#define VF_DETAIL_DECLARE_WRAP VF_DETAIL_C_LINKAGE
#define VF_DETAIL_DEFINE_WRAP __attribute__((used))
#define VF_DETAIL_END_WRAP
#define VF_DETAIL_SPECIFIER_WRAP(name)
#define VF_DETAIL_SYMBOL_WRAP(name) __wrap_##name
#define VF_DETAIL_ENTER_WRAP vf_detail_call_wrap
#define VF_DETAIL_INNER_ENTER_WRAP vf_detail_call_wrap
#define VF_DETAIL_DIVERT_WRAP(...)

/* Declaring the function itself makes a wrong prototype a conflict of types. */
#define VF_DETAIL_PROTOTYPES_WRAP(result, name, parameters)                                        \
    VF_DETAIL_PROTOTYPES_PUBLIC(result, name, parameters)                                          \
    VF_DETAIL_C_LINKAGE __typeof__(result) __real_##name parameters, __wrap_##name parameters;

#if defined(_FORTIFY_SOURCE) && _FORTIFY_SOURCE > 0 && defined(__OPTIMIZE__)
#define VF_DETAIL_IS_FORTIFIED 1
#else
#define VF_DETAIL_IS_FORTIFIED 0
#endif
#if (defined(_FILE_OFFSET_BITS) && _FILE_OFFSET_BITS == 64) || defined(_TIME_BITS)
#define VF_DETAIL_HAS_LARGE_FILES 1
#else
#define VF_DETAIL_HAS_LARGE_FILES 0
#endif

/* The real function's arguments, from the inner thunk's parameters. */
#define VF_DETAIL_ONWARD_FIXED VF_DETAIL_WHOLE_FIXED
#define VF_DETAIL_ONWARD_PRINTF(...) (VF_DETAIL_ARGUMENTS(VF_DETAIL_BUT_LAST(__VA_ARGS__)), text_, 0)
#define VF_DETAIL_ONWARD_VARIADIC VF_DETAIL_WHOLE_VARIADIC
#define VF_DETAIL_PREPARE_FIXED
#define VF_DETAIL_PREPARE_PRINTF format_ = vf_detail_onward_format(text_);
#define VF_DETAIL_PREPARE_VARIADIC const vf_detail_tail vf_tail = vf_detail_read_tail(vf_rest_);

#define VF_DETAIL_DECLARED_WRAP(tail, ending, result, name, ...)                                   \
    static __typeof__(result) vf_detail_real_##name(VF_DETAIL_PARAMS(__VA_ARGS__)) {               \
        VF_DETAIL_PREPARE_##tail                                                                   \
        VF_DETAIL_IF_VOID(result, , return) __real_##name VF_DETAIL_ONWARD_##tail(__VA_ARGS__);    \
    }                                                                                              \
    static const vf_detail_wrap vf_detail_wrap_of_##name = {(vf_detail_function)__wrap_##name,     \
        (vf_detail_function)(__typeof__(__wrap_##name) *)(name), VF_DETAIL_IS_FORTIFIED, VF_DETAIL_HAS_LARGE_FILES}; \
    VF_DETAIL_DECLARED(, (vf_detail_function)vf_detail_real_##name, &vf_detail_wrap_of_##name, 0, ending, \
                       result, name, __VA_ARGS__)                                                  \
    __attribute__((constructor)) static void vf_detail_announce_function_##name(void) {            \
        vf_detail_mock_register(&vf_detail_function_of_##name);                                    \
    }

// clang-format on

#endif
