/* What the mocks of functions expand to. The variadic part is `name, parameter...`. */
#ifndef VFAKE_DETAIL_MOCK_FUNCTION_H
#define VFAKE_DETAIL_MOCK_FUNCTION_H

#include <stdarg.h>

#include <vfake/detail/mock_declare.h>

// clang-format off

/* f(return type, name, name, parameter...) */
#define VF_DETAIL_OPEN_FUNCTION(f, result, ...) \
    VF_DETAIL_OPEN_FUNCTION_(f, result, VF_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__)
#define VF_DETAIL_OPEN_FUNCTION_(f, ...) f(__VA_ARGS__)

#define VF_DETAIL_IF_NO_PARAMS(yes, no, ...) \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), yes, no)

/* f of each parameter, less the comma that the first begins with; `none` if there are none. */
#define VF_DETAIL_LIST(f, none, ...)                                                               \
    VF_DETAIL_REST(~ VF_DETAIL_EACH_PARAM(f, ~, __VA_ARGS__)                                       \
                   VF_DETAIL_IF_NO_PARAMS(VF_DETAIL_AND, VF_DETAIL_ALLOW, __VA_ARGS__)(none))
#define VF_DETAIL_AND(item) , item
#define VF_DETAIL_REST(...) VF_DETAIL_DROP_1(__VA_ARGS__)
#define VF_DETAIL_ARGUMENTS(...) (VF_DETAIL_LIST(VF_DETAIL_ARGUMENT, , __VA_ARGS__))

#define VF_DETAIL_PROTOTYPE(function, result, ...) \
    __typeof__(result) (function)(VF_DETAIL_LIST(VF_DETAIL_PARAM, void, __VA_ARGS__))

#define VF_DETAIL_DECLARE_AS(function, result, name, ...)                                          \
    VF_DETAIL_LIMIT(VF_DETAIL_PARAM_COUNT(__VA_ARGS__), #name " has more than 16 parameters")      \
    VF_DETAIL_PROTOTYPE(function, result, __VA_ARGS__);                                            \
    extern VF_DETAIL_MEMBER_TYPE(name, function, result,                                           \
                                 VF_DETAIL_IF_NO_PARAMS(char vf_none;, , __VA_ARGS__), ,           \
                                 __VA_ARGS__) name##_mock

#define VF_DETAIL_DEFINE_MEMBER(real, result, name, ...)                                           \
    static const vf_parameter vf_parameters_##name[] = {                                           \
        VF_DETAIL_EACH_PARAM(VF_DETAIL_PARAMETER, name, __VA_ARGS__) {0}};                         \
    static const vf_signature vf_signature_##name = {                                              \
        #name, vf_parameters_##name, VF_DETAIL_SIZES(name, result)};                               \
    static const vf_mock_type vf_function_##name = {                                               \
        .site = VF_HERE, .signatures = &vf_signature_##name, .signature_count = 1,                 \
        .wrapped = (vf_function)real};                                                             \
    __typeof__(name##_mock) name##_mock = {.vf_detail = {.function = &vf_function_##name}}

#define VF_DETAIL_FUNCTION_BODY(function, result, name, ...)                                       \
    struct vf_call_##name vf_call = {VF_DETAIL_LIST(VF_DETAIL_ARGUMENT, 0, __VA_ARGS__)};          \
    VF_DETAIL_ANSWER(result)(result, vf_detail_function_call, &name##_mock.vf_detail, function,    \
                     VF_DETAIL_ARGUMENTS(__VA_ARGS__))

#define VF_DETAIL_DEFINE_AS(function, result, name, ...)                                           \
    VF_DETAIL_PROTOTYPE(function, result, __VA_ARGS__) {                                           \
        VF_DETAIL_FUNCTION_BODY(function, result, name, __VA_ARGS__)                               \
    }                                                                                              \
    VF_DETAIL_DEFINE_MEMBER(0, result, name, __VA_ARGS__)

/* ---- Plain ---- */

#define VF_DETAIL_FUNCTION_DECLARE(result, name, ...) VF_DETAIL_DECLARE_AS(name, result, name, __VA_ARGS__)
#define VF_DETAIL_FUNCTION_DEFINE(result, name, ...) VF_DETAIL_DEFINE_AS(name, result, name, __VA_ARGS__)

/* ---- printf-style: the variadic function formats, and calls a plain mock ---- */

#define VF_DETAIL_FORMAT_PARAM (const char *, format, VF_STRING)
#define VF_DETAIL_WITH_TEXT(...) \
    __VA_ARGS__, VF_DETAIL_FORMAT_PARAM, (const char *, text, VF_DETAIL_FORMATTED)
#define VF_DETAIL_VARIADIC(result, name, ...) \
    __typeof__(result) (name)(VF_DETAIL_LIST(VF_DETAIL_PARAM, ~, __VA_ARGS__, VF_DETAIL_FORMAT_PARAM), ...)

#define VF_DETAIL_PRINTF_DECLARE(result, name, ...)                                                \
    VF_DETAIL_VARIADIC(result, name, __VA_ARGS__);                                                 \
    VF_DETAIL_DECLARE_AS(vf_formatted_##name, result, name, VF_DETAIL_WITH_TEXT(__VA_ARGS__))
#define VF_DETAIL_PRINTF_DEFINE(result, name, ...)                                                 \
    VF_DETAIL_VARIADIC(result, name, __VA_ARGS__) {                                                \
        va_list vf_arguments;                                                                      \
        va_start(vf_arguments, format_);                                                           \
        const char *text_ = vf_detail_formatted(&name##_mock.vf_detail, format_, vf_arguments);    \
        va_end(vf_arguments);                                                                      \
        VF_DETAIL_IF_VOID(result, , return)                                                        \
        vf_formatted_##name VF_DETAIL_ARGUMENTS(VF_DETAIL_WITH_TEXT(__VA_ARGS__));                 \
    }                                                                                              \
    VF_DETAIL_DEFINE_AS(vf_formatted_##name, result, name, VF_DETAIL_WITH_TEXT(__VA_ARGS__))

/* ---- --wrap: nothing that might call libc comes before the bypass ---- */

#define VF_DETAIL_WRAP_DECLARE(result, name, ...)                                                  \
    VF_DETAIL_PROTOTYPE(__real_##name, result, __VA_ARGS__);                                       \
    VF_DETAIL_DECLARE_AS(__wrap_##name, result, name, __VA_ARGS__)
#define VF_DETAIL_WRAP_DEFINE(result, name, ...)                                                   \
    __attribute__((used)) VF_DETAIL_PROTOTYPE(__wrap_##name, result, __VA_ARGS__) {                \
        if (vf_detail_bypasses()) {                                                                \
            VF_DETAIL_IF_VOID(result, , return) __real_##name VF_DETAIL_ARGUMENTS(__VA_ARGS__);    \
            VF_DETAIL_IF_VOID(result, return;, )                                                   \
        }                                                                                          \
        VF_DETAIL_FUNCTION_BODY(__wrap_##name, result, name, __VA_ARGS__)                          \
    }                                                                                              \
    VF_DETAIL_DEFINE_MEMBER(__real_##name, result, name, __VA_ARGS__)

// clang-format on

/* The text lasts as long as the mock. With no format attribute, or clang asks for one on the mock.
 */
const char *vf_detail_formatted(vf_member *member, const char *format, va_list arguments);
bool vf_detail_bypasses(void);

#endif
