/* Preprocessor and compiler plumbing that the public headers share. */
#ifndef VFAKE_DETAIL_MACROS_H
#define VFAKE_DETAIL_MACROS_H

#include <vfake/detail/counter.h>
#include <vfake/detail/platform.h>

#if defined __cplusplus && __cplusplus < 201703L
#error "vfake needs C++17 or later: compile with -std=c++17"
#elif !defined __cplusplus && (!defined __STDC_VERSION__ || __STDC_VERSION__ < 201112L)
#error "vfake needs C11 or later: compile with -std=c11"
#endif

#define VF_DETAIL_CAT(a, b) VF_DETAIL_CAT_(a, b)
#define VF_DETAIL_CAT_(a, b) a##b
#define VF_DETAIL_STRING(...) VF_DETAIL_STRING_(__VA_ARGS__)
#define VF_DETAIL_STRING_(...) #__VA_ARGS__
#define VF_DETAIL_NOTHING(...)
#define VF_DETAIL_UNWRAP(...) __VA_ARGS__
#define VF_DETAIL_FIRST(...) VF_DETAIL_FIRST_(__VA_ARGS__, ~)
#define VF_DETAIL_FIRST_(first, ...) first
#define VF_DETAIL_SECOND(...) VF_DETAIL_SECOND_(__VA_ARGS__, ~)
#define VF_DETAIL_SECOND_(first, second, ...) second
#define VF_DETAIL_THIRD(...) VF_DETAIL_THIRD_(__VA_ARGS__, ~)
#define VF_DETAIL_THIRD_(first, second, third, ...) third

/* `yes` if x starts with a parenthesis, else `no`. */
#define VF_DETAIL_IF_PAREN(x, yes, no) VF_DETAIL_THIRD(VF_DETAIL_PAREN_PROBE x, yes, no)
#define VF_DETAIL_PAREN_PROBE(...) ~, ~

/* `yes` if x is the marker VF_DETAIL_NO_MORE, which stands in for an optional argument. */
#define VF_DETAIL_IF_NO_MORE(x, yes, no) VF_DETAIL_THIRD(x(), yes, no)
#define VF_DETAIL_NO_MORE() ~, ~

/* `yes` for plain void. The probe gets the markers only if nothing stands between: not for `void
 * *`, and for `void (*)(int)` it gets the star. */
#define VF_DETAIL_IF_VOID(type, yes, no) VF_DETAIL_THIRD(VF_DETAIL_VOID_PROBE_##type(~, ~), yes, no)
#define VF_DETAIL_VOID_PROBE_void(...) __VA_ARGS__

#define VF_DETAIL_UNUSED __attribute__((unused))
#define VF_DETAIL_INLINE VF_DETAIL_UNUSED static __inline__
#define VF_DETAIL_NORETURN __attribute__((noreturn, cold))
#define VF_DETAIL_PRINTF(string, first) \
    __attribute__((format(VF_DETAIL_PRINTF_STYLE, string, first)))

/* An enum with this mark has 32 bits under -fshort-enums too, so programs and libraries agree. */
#define VF_DETAIL_ENUM32 __attribute__((mode(SI)))

/* A macro's last argument is variadic so that it may hold braces. This gives its value, and refuses
 * two values, whose comma would be an operator that drops the first. */
// clang-format off
#ifdef __cplusplus
extern "C++" template <class T> constexpr T vf_detail_one_value(T value) { return value; }
#define VF_DETAIL_ONE_VALUE(...) vf_detail_one_value(__VA_ARGS__) /* Give one value. */
#else
#define VF_DETAIL_ONE_VALUE(...) \
    __builtin_choose_expr(__builtin_classify_type(__builtin_constant_p(__VA_ARGS__)), (__VA_ARGS__), 0) /* Give one value. To match several, use VF_EITHER or VF_ALL_OF. */
#endif
// clang-format on

/* This goes before the structs that a program shares with the libraries, which are not packed. */
#define VF_DETAIL_INSIST_ON_PADDING                                                             \
    VF_DETAIL_STATIC_ASSERT(VF_DETAIL_MEMBER_ALIGNMENT == VF_DETAIL_FULL_ALIGNMENT,             \
                            "vfake's structs can't be packed: write #pragma pack() before its " \
                            "headers and declarations, and leave out -fpack-struct");

#ifdef __cplusplus
#define VF_DETAIL_FULL_ALIGNMENT alignof(long double)
#define VF_DETAIL_MEMBER_ALIGNMENT \
    [] {                           \
        struct vf_probe {          \
            long double vf_widest; \
        };                         \
        return alignof(vf_probe);  \
    }()
#define VF_DETAIL_BEGIN_C VF_DETAIL_INSIST_ON_PADDING extern "C" {
#define VF_DETAIL_END_C }
#define VF_DETAIL_STATIC_ASSERT static_assert
#define VF_DETAIL_ZEROES \
    {}
#else
#define VF_DETAIL_FULL_ALIGNMENT _Alignof(long double)
#define VF_DETAIL_MEMBER_ALIGNMENT _Alignof(struct { long double vf_widest; })
#define VF_DETAIL_BEGIN_C VF_DETAIL_INSIST_ON_PADDING
#define VF_DETAIL_END_C
#define VF_DETAIL_STATIC_ASSERT _Static_assert
#define VF_DETAIL_ZEROES \
    { 0 }
#endif

#endif
