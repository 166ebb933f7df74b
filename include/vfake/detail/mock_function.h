/* What the mocks of functions expand to.
 *
 * A form is three choices. Its linkage is PUBLIC, STATIC or WRAP. Its tail, which follows the
 * listed parameters, is FIXED, PRINTF or VARIADIC. Its ending is RETURNS or LEAVES. Every form has
 * an inner thunk with fixed parameters. Unless that is the function itself, a front function turns
 * the tail into parameters and calls it. */
#ifndef VFAKE_DETAIL_MOCK_FUNCTION_H
#define VFAKE_DETAIL_MOCK_FUNCTION_H

#include <vfake/detail/mock_member.h>

// clang-format off

/* part(linkage, tail, ending, return type, name, the open list of the inner thunk) */
#define VF_DETAIL_FUNCTION(part, linkage, tail, ending, result, ...)                               \
    VF_DETAIL_FUNCTION_(VF_DETAIL_FUNCTION_##part, linkage, tail, ending, result,                  \
                        VF_DETAIL_PARAM_COUNT(__VA_ARGS__ VF_DETAIL_INNER_##tail), __VA_ARGS__ VF_DETAIL_INNER_##tail, )
#define VF_DETAIL_FUNCTION_(...) VF_DETAIL_CHECK_FUNCTION(__VA_ARGS__)
#define VF_DETAIL_CHECK_FUNCTION(part, linkage, tail, ending, result, n, name, ...)                \
    VF_DETAIL_FUNCTION_PART(VF_DETAIL_THIRD(VF_DETAIL_LIMIT_##n, VF_DETAIL_LONG_FUNCTION,          \
                                VF_DETAIL_IF_NO_FLAW(part, VF_DETAIL_BAD_FUNCTION, VF_DETAIL_EACH_##n(VF_DETAIL_PARAM_FLAW, __VA_ARGS__))), \
                            linkage, tail, ending, result, name, n, VF_DETAIL_OPEN_##n(name, __VA_ARGS__))
#define VF_DETAIL_FUNCTION_PART(part, ...) part(__VA_ARGS__)
#define VF_DETAIL_LONG_FUNCTION(linkage, tail, ending, result, name, ...) \
    VF_DETAIL_STATIC_ASSERT(0, #name " has too many parameters")
#define VF_DETAIL_BAD_FUNCTION(...)                                                                \
    VF_DETAIL_STATIC_ASSERT(0, VF_DETAIL_PARAM_ADVICE ": leave `...` out, and use VF_MOCK_PRINTF or VF_MOCK_VARIADIC")
#define VF_DETAIL_FUNCTION_BOTH(...) VF_DETAIL_FUNCTION_DECLARE(__VA_ARGS__); VF_DETAIL_DEFINITION(__VA_ARGS__)

/* ---- Open lists ---- */

/* f of each parameter, less the comma that the first begins with; `none` if there are none. */
#define VF_DETAIL_LIST(f, none, n, ...)                                                            \
    VF_DETAIL_REST(VF_DETAIL_EACH_##n(f, __VA_ARGS__) VF_DETAIL_THIRD(VF_DETAIL_IS_EMPTY_##n, VF_DETAIL_AND, VF_DETAIL_NOTHING)(none))
#define VF_DETAIL_IS_EMPTY_0 ~, ~
#define VF_DETAIL_AND(item) , item
#define VF_DETAIL_REST(...) VF_DETAIL_DROP_1(__VA_ARGS__)
#define VF_DETAIL_PARAMS(...) VF_DETAIL_LIST(VF_DETAIL_AS_PARAM, void, __VA_ARGS__)
#define VF_DETAIL_ARGUMENTS(...) VF_DETAIL_LIST(VF_DETAIL_AS_ARGUMENT, , __VA_ARGS__)

/* The same list, with a count that leaves the last parameter out. */
#define VF_DETAIL_BUT_LAST(n, ...) \
    VF_DETAIL_PICK_16(__VA_ARGS__ 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~), __VA_ARGS__

/* The local name of the last parameter. */
#define VF_DETAIL_LAST_LOCAL(n, ...) VF_DETAIL_LAST_LOCAL_(n, VF_DETAIL_ARGUMENTS(n, __VA_ARGS__))
#define VF_DETAIL_LAST_LOCAL_(n, ...) VF_DETAIL_LAST_OF_##n(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_1(last) last
#define VF_DETAIL_LAST_OF_2(first, ...) VF_DETAIL_LAST_OF_1(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_3(first, ...) VF_DETAIL_LAST_OF_2(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_4(first, ...) VF_DETAIL_LAST_OF_3(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_5(first, ...) VF_DETAIL_LAST_OF_4(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_6(first, ...) VF_DETAIL_LAST_OF_5(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_7(first, ...) VF_DETAIL_LAST_OF_6(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_8(first, ...) VF_DETAIL_LAST_OF_7(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_9(first, ...) VF_DETAIL_LAST_OF_8(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_10(first, ...) VF_DETAIL_LAST_OF_9(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_11(first, ...) VF_DETAIL_LAST_OF_10(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_12(first, ...) VF_DETAIL_LAST_OF_11(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_13(first, ...) VF_DETAIL_LAST_OF_12(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_14(first, ...) VF_DETAIL_LAST_OF_13(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_15(first, ...) VF_DETAIL_LAST_OF_14(__VA_ARGS__)

/* ---- Tails ---- */

/* What follows the listed parameters in the inner thunk, and so in the record and in .does. */
#define VF_DETAIL_INNER_FIXED
#define VF_DETAIL_INNER_PRINTF \
    , (const char *, format, VF_STRING), (const char *, text, VF_BYTES(vf_detail_head_of_text(text)->length))
#define VF_DETAIL_INNER_VARIADIC , (va_list, vf_rest)

/* The parameters of the function as its callers see it. `...` stands for the inner thunk's last. */
#define VF_DETAIL_OUTER_FIXED(f, ...) (VF_DETAIL_LIST(f, void, __VA_ARGS__))
#define VF_DETAIL_OUTER_PRINTF VF_DETAIL_OUTER_VARIADIC
#define VF_DETAIL_OUTER_VARIADIC(f, ...) VF_DETAIL_OUTER_VARIADIC_(f, VF_DETAIL_BUT_LAST(__VA_ARGS__))
#define VF_DETAIL_OUTER_VARIADIC_(f, ...) (VF_DETAIL_LIST(f, void, __VA_ARGS__), ...)

/* The front function's statements before and after it calls the thunk. */
#define VF_DETAIL_BEFORE_FIXED(...)
#define VF_DETAIL_AFTER_FIXED
#define VF_DETAIL_BEFORE_PRINTF(name, ...)                                                         \
    va_list vf_rest_;                                                                              \
    vf_detail_formatted vf_formatted;                                                              \
    va_start(vf_rest_, format_);                                                                   \
    vf_detail_format_begin(&vf_formatted, &name##_mock.vf_detail, format_, vf_rest_);              \
    va_end(vf_rest_);                                                                              \
    const char *const text_ = vf_formatted.text;
#define VF_DETAIL_AFTER_PRINTF vf_detail_format_end(&vf_formatted);
#define VF_DETAIL_BEFORE_VARIADIC(name, ...) VF_DETAIL_START_REST(VF_DETAIL_BUT_LAST(__VA_ARGS__))
#define VF_DETAIL_START_REST(...) va_list vf_rest_; va_start(vf_rest_, VF_DETAIL_LAST_LOCAL(__VA_ARGS__));
#define VF_DETAIL_AFTER_VARIADIC va_end(vf_rest_);

/* The arguments with which a front function passes its whole call on, after the first macro. */
#define VF_DETAIL_READ_FIXED(...)
#define VF_DETAIL_READ_PRINTF VF_DETAIL_READ_VARIADIC
#define VF_DETAIL_READ_VARIADIC(...)                                                               \
    VF_DETAIL_BEFORE_VARIADIC(~, __VA_ARGS__)                                                      \
    const vf_detail_tail vf_tail = vf_detail_read_tail(vf_rest_);                                  \
    va_end(vf_rest_);
#define VF_DETAIL_WHOLE_FIXED(...) (VF_DETAIL_ARGUMENTS(__VA_ARGS__))
#define VF_DETAIL_WHOLE_PRINTF VF_DETAIL_WHOLE_VARIADIC
#define VF_DETAIL_WHOLE_VARIADIC(...)                                                              \
    (VF_DETAIL_ARGUMENTS(VF_DETAIL_BUT_LAST(__VA_ARGS__)), VF_DETAIL_EIGHT(words, 0), VF_DETAIL_EIGHT(words, 8), \
     VF_DETAIL_EIGHT(words, 16), VF_DETAIL_EIGHT(words, 24), VF_DETAIL_EIGHT(reals, 0))
#define VF_DETAIL_EIGHT(a, i)                                                                      \
    vf_tail.a[i], vf_tail.a[i + 1], vf_tail.a[i + 2], vf_tail.a[i + 3], vf_tail.a[i + 4],          \
    vf_tail.a[i + 5], vf_tail.a[i + 6], vf_tail.a[i + 7]

/* ---- Functions whose calls the compiler changes ---- */

/* The tables below give each such function the macro that checks it. */
#define VF_DETAIL_INSIST_ON_CALLS(name) VF_DETAIL_SECOND(VF_DETAIL_CHANGED_##name, VF_DETAIL_NOTHING)(name)
#define VF_DETAIL_REFUSE_EMITTED(name) \
    VF_DETAIL_STATIC_ASSERT(0, #name " cannot be wrapped or mocked: compilers call it by themselves, in vfake too");
#if defined(__GLIBC__) && defined(__USE_EXTERN_INLINES)
#define VF_DETAIL_REFUSE_INLINED(name) \
    VF_DETAIL_STATIC_ASSERT(0, "glibc inlines " #name ", so a mock would miss its calls: build the test and the code under test with -fno-inline");
#else
#define VF_DETAIL_REFUSE_INLINED(name)
#endif
#if defined(__GLIBC__) && defined(__OPTIMIZE__)
#define VF_DETAIL_REFUSE_OPTIMISED(name) \
    VF_DETAIL_STATIC_ASSERT(0, "glibc makes " #name " a macro when optimising, so a mock would miss its calls: build the test and the code under test with -O0");
#else
#define VF_DETAIL_REFUSE_OPTIMISED(name)
#endif
#if defined(__GLIBC__)
#define VF_DETAIL_REFUSE_MACRO(name) \
    VF_DETAIL_STATIC_ASSERT(0, "glibc makes " #name " a macro, so a mock would miss its calls: call it from a function in another file, and mock that");
#else
#define VF_DETAIL_REFUSE_MACRO(name)
#endif
#if defined(__GLIBC__) && !defined(__NO_CTYPE) && !defined(__cplusplus)
#define VF_DETAIL_REFUSE_LOOKED_UP(name) \
    VF_DETAIL_STATIC_ASSERT(0, "glibc makes " #name " a macro, so a mock would miss its calls: build the test and the code under test with -D__NO_CTYPE");
#else
#define VF_DETAIL_REFUSE_LOOKED_UP(name)
#endif
#define VF_DETAIL_CHECK_VPRINTF(name) VF_DETAIL_INSIST_ON_FLAG(name) VF_DETAIL_REFUSE_INLINED(name)
#define VF_DETAIL_CHECK_ISDIGIT(name) VF_DETAIL_INSIST_ON_FLAG(name) VF_DETAIL_REFUSE_LOOKED_UP(name)
#define VF_DETAIL_INSIST_ON_FLAG(name)                                                             \
    VF_DETAIL_STATIC_ASSERT(!VF_DETAIL_IS_BUILTIN(name),                                           \
        "the compiler replaces calls of " #name ", so a mock would miss them: build the test and the code under test with -fno-builtin");

/* gcc denies that a function is built in once it is declared, so it is asked about rare ones. */
#if defined(__clang__)
#define VF_DETAIL_IS_BUILTIN(name) __has_builtin(name)
#elif defined(__has_builtin)
#define VF_DETAIL_IS_BUILTIN(name) (__has_builtin(cprojl) || __has_builtin(iswxdigit) || __has_builtin(nexttowardf))
#else
#define VF_DETAIL_IS_BUILTIN(name) 0
#endif

#define VF_DETAIL_CHANGED_memcpy ~, VF_DETAIL_REFUSE_EMITTED
#define VF_DETAIL_CHANGED_memmove ~, VF_DETAIL_REFUSE_EMITTED
#define VF_DETAIL_CHANGED_memset ~, VF_DETAIL_REFUSE_EMITTED
#define VF_DETAIL_CHANGED_setjmp ~, VF_DETAIL_REFUSE_EMITTED
#define VF_DETAIL_CHANGED__setjmp ~, VF_DETAIL_REFUSE_EMITTED
#define VF_DETAIL_CHANGED_sigsetjmp ~, VF_DETAIL_REFUSE_EMITTED
#define VF_DETAIL_CHANGED_longjmp ~, VF_DETAIL_REFUSE_EMITTED
#define VF_DETAIL_CHANGED___errno_location ~, VF_DETAIL_REFUSE_EMITTED

#define VF_DETAIL_CHANGED_printf ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_fprintf ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_sprintf ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_snprintf ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_vprintf ~, VF_DETAIL_CHECK_VPRINTF
#define VF_DETAIL_CHANGED_vfprintf ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_vsprintf ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_vsnprintf ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_fputs ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_fwrite ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_bcopy ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_bzero ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_memchr ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_memcmp ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_stpcpy ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strcat ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strchr ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strcmp ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strcpy ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strcspn ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strlen ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strncat ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strncmp ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strncpy ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strpbrk ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strrchr ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strspn ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_strstr ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_abs ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_labs ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_ceil ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_fabs ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_floor ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_pow ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_sqrt ~, VF_DETAIL_INSIST_ON_FLAG
#define VF_DETAIL_CHANGED_isdigit ~, VF_DETAIL_CHECK_ISDIGIT

#define VF_DETAIL_CHANGED_atof ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_atoi ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_atol ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_atoll ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_bsearch ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_btowc ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_feof_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_ferror_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_fgetc_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_fputc_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_getc_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_getchar ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_getchar_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_getline ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_mbrlen ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_pthread_equal ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_putc_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_putchar ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_putchar_unlocked ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_tolower ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_toupper ~, VF_DETAIL_REFUSE_INLINED
#define VF_DETAIL_CHANGED_wctob ~, VF_DETAIL_REFUSE_INLINED

#define VF_DETAIL_CHANGED_dgettext ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_dngettext ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_fread_unlocked ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_fwrite_unlocked ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_gettext ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_htonl ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_htons ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_ngettext ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_ntohl ~, VF_DETAIL_REFUSE_OPTIMISED
#define VF_DETAIL_CHANGED_ntohs ~, VF_DETAIL_REFUSE_OPTIMISED

#define VF_DETAIL_CHANGED_be16toh ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_be32toh ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_be64toh ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_htobe16 ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_htobe32 ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_htobe64 ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_htole16 ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_htole32 ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_htole64 ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_isinf ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_isnan ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_le16toh ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_le32toh ~, VF_DETAIL_REFUSE_MACRO
#define VF_DETAIL_CHANGED_le64toh ~, VF_DETAIL_REFUSE_MACRO

#define VF_DETAIL_CHANGED_isalnum ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isalnum_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isalpha ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isalpha_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isascii ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isblank ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isblank_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_iscntrl ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_iscntrl_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isdigit_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isgraph ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isgraph_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_islower ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_islower_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isprint ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isprint_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_ispunct ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_ispunct_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isspace ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isspace_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isupper ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isupper_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isxdigit ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_isxdigit_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_toascii ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_tolower_l ~, VF_DETAIL_REFUSE_LOOKED_UP
#define VF_DETAIL_CHANGED_toupper_l ~, VF_DETAIL_REFUSE_LOOKED_UP

/* glibc declares most functions `leaf`, which lets gcc assume that they touch none of this file's
 * statics, though a mock's .does may. Before gcc 12, this pragma would reset other options too.
 * A function that a header has defined must be declared again without it. */
#if defined(__GLIBC__) && defined(__OPTIMIZE__) && !defined(__clang__) && __GNUC__ >= 12
#define VF_DETAIL_DISTRUST_LEAVES _Pragma("GCC optimize(\"no-ipa-reference\")")
#define VF_DETAIL_BEGIN_REDECLARING _Pragma("GCC push_options") _Pragma("GCC reset_options")
#define VF_DETAIL_END_REDECLARING _Pragma("GCC pop_options")
#else
#define VF_DETAIL_DISTRUST_LEAVES
#define VF_DETAIL_BEGIN_REDECLARING
#define VF_DETAIL_END_REDECLARING
#endif

/* ---- Endings ---- */

#if defined(__clang__)
#define VF_DETAIL_IS_NORETURN(function) 0
#else
#define VF_DETAIL_IS_NORETURN(function) __builtin_has_attribute(function, noreturn)
#endif

#define VF_DETAIL_NEVER_RETURNS(name) VF_DETAIL_IS_NORETURN(name)
#define VF_DETAIL_NEVER_LEAVES(name) 1
#define VF_DETAIL_END_RETURNS(result, name) VF_DETAIL_IF_VOID(result, , return vf_answer;)
#define VF_DETAIL_END_LEAVES(result, name) vf_detail_leave_function(&name##_mock.vf_detail);

/* ---- Linkages. mock_wrap.h has the third. ---- */

#define VF_DETAIL_STORAGE_PUBLIC
#define VF_DETAIL_STORAGE_STATIC __attribute__((unused, noinline)) static
#define VF_DETAIL_DECLARE_PUBLIC VF_DETAIL_C_LINKAGE
#define VF_DETAIL_DEFINE_PUBLIC
#define VF_DETAIL_END_PUBLIC
#define VF_DETAIL_SPECIFIER_PUBLIC VF_DETAIL_NOEXCEPT
#define VF_DETAIL_SPECIFIER_STATIC VF_DETAIL_NOEXCEPT
#define VF_DETAIL_SYMBOL_PUBLIC(name) name
#define VF_DETAIL_SYMBOL_STATIC(name) name
#define VF_DETAIL_ENTER_PUBLIC vf_detail_call_public
#define VF_DETAIL_ENTER_STATIC vf_detail_call_function

/* The inner thunk's parameters are not libc's, so a front function passes libc's calls on itself. */
#define VF_DETAIL_INNER_ENTER_PUBLIC vf_detail_call_function
#define VF_DETAIL_DIVERT_PUBLIC(tail, ending, result, name, ...)                                   \
    const vf_detail_function vf_libc = vf_detail_call_for_libc(&name##_mock.vf_detail);            \
    if (vf_libc) {                                                                                 \
        VF_DETAIL_READ_##tail(__VA_ARGS__)                                                         \
        VF_DETAIL_IF_VOID(result, , __typeof__(result) vf_answer =)                                \
        ((__typeof__(result) (*) VF_DETAIL_OUTER_##tail(VF_DETAIL_AS_TYPE, __VA_ARGS__))vf_libc) VF_DETAIL_WHOLE_##tail(__VA_ARGS__); \
        VF_DETAIL_END_##ending(result, name)                                                       \
    } else // NOLINT(readability-else-after-return): a void function has no return above

#define VF_DETAIL_PROTOTYPES_PUBLIC(result, name, parameters)                                      \
    VF_DETAIL_INSIST_ON_CALLS(name) VF_DETAIL_BEGIN_REDECLARING                                    \
    __extension__ VF_DETAIL_C_LINKAGE __typeof__(result) (name) parameters VF_DETAIL_NOEXCEPT(name);\
    VF_DETAIL_END_REDECLARING VF_DETAIL_DISTRUST_LEAVES
#define VF_DETAIL_PROTOTYPES_STATIC(result, name, parameters) static __typeof__(result) (name) parameters VF_DETAIL_NOEXCEPT(name);

/* Each defines the member's vf_detail_mock_type. */
#define VF_DETAIL_DECLARED_PUBLIC(tail, ending, result, name, ...)                                 \
    static vf_detail_cover vf_detail_cover_of_##name = {(vf_detail_function)(name), 0};            \
    VF_DETAIL_DECLARED(const, 0, 0, &vf_detail_cover_of_##name, ending, result, name, __VA_ARGS__)
#define VF_DETAIL_DECLARED_STATIC(tail, ending, result, name, ...) \
    VF_DETAIL_DECLARED(const, 0, 0, 0, ending, result, name, __VA_ARGS__)

#define VF_DETAIL_DECLARED(qualifier, real, wrap_, cover_, ending, result, name, ...)              \
    VF_DETAIL_PARAMETERS(name, result, VF_DETAIL_NOTHING, __VA_ARGS__)                             \
    static const vf_detail_signature vf_detail_signature_of_##name = {#name, VF_DETAIL_SIGNATURE(name), 0, real}; \
    static qualifier vf_detail_mock_type vf_detail_function_of_##name = {                          \
        0, VF_HERE, vf_detail_source, &vf_detail_signature_of_##name, 1, 0, 0, wrap_, cover_,         \
        VF_DETAIL_NEVER_##ending(name), 0, &name##_mock};

/* ---- The two parts ---- */

#define VF_DETAIL_FUNCTION_DECLARE(linkage, tail, ending, result, name, ...)                       \
    VF_DETAIL_INSIST_ON_PADDING                                                                    \
    VF_DETAIL_INSIST_ON_UNNAMED(#name, __VA_ARGS__)                                                \
    VF_DETAIL_ASK_NOEXCEPT(result, name, VF_DETAIL_OUTER_##tail(VF_DETAIL_AS_TYPE, __VA_ARGS__))   \
    VF_DETAIL_PROTOTYPES_##linkage(result, name, VF_DETAIL_OUTER_##tail(VF_DETAIL_AS_TYPE, __VA_ARGS__)) \
    VF_DETAIL_FUNCTION_TYPES(result, name, __VA_ARGS__)                                            \
    VF_DETAIL_DECLARE_##linkage vf_detail_member_of_##name name##_mock VF_DETAIL_END_##linkage

/* The types vf_detail_does_NAME and vf_detail_member_of_NAME. */
#define VF_DETAIL_FUNCTION_TYPES(result, name, ...)                                                \
    typedef __typeof__(result) vf_detail_does_##name(VF_DETAIL_LIST(VF_DETAIL_AS_TYPE, void, __VA_ARGS__)); \
    VF_DETAIL_RECORD(name, vf_detail_does_##name, result, , , __VA_ARGS__)                         \
    typedef VF_DETAIL_MEMBER_TYPE(name, vf_detail_does_##name, VF_DETAIL_COUNT_QUALIFIER(name)) vf_detail_member_of_##name;

/* The body of a function that has the list's parameters and answers by `member`. */
#define VF_DETAIL_FUNCTION_BODY(enter, member, result, name, n, ...)                               \
    struct vf_detail_args_##name vf_call = {VF_DETAIL_FROM_HEAD VF_DETAIL_EACH_##n(VF_DETAIL_AS_ARGUMENT, __VA_ARGS__)}; \
    VF_DETAIL_LENGTHS(n, __VA_ARGS__)                                                              \
    VF_DETAIL_ANSWER(result)(enter, member, vf_detail_does_##name, (VF_DETAIL_LIST(VF_DETAIL_AS_RECORDED, , n, __VA_ARGS__)))

/* These make a chain: 0 < a && a < b && b < the size. */
#define VF_DETAIL_IN_TURN(id, type, name, ...) \
    offsetof(struct vf_detail_when_##id, name) && offsetof(struct vf_detail_when_##id, name) <
#define VF_DETAIL_FUNCTION_DEFINE(linkage, tail, ending, result, name, n, ...)                     \
    VF_DETAIL_STATIC_ASSERT(0 < VF_DETAIL_EACH_##n(VF_DETAIL_IN_TURN, __VA_ARGS__) sizeof(struct vf_detail_when_##name), \
                            "the _DEFINE of " #name " must name its parameters in the order of its _DECLARE"); \
    VF_DETAIL_DEFINITION(linkage, tail, ending, result, name, n, __VA_ARGS__)

#define VF_DETAIL_DEFINITION(linkage, tail, ending, result, name, ...)                             \
    VF_DETAIL_BEGIN_REDECLARING                                                                    \
    VF_DETAIL_THIRD(VF_DETAIL_IS_PLAIN_##tail##_##ending, VF_DETAIL_THUNK_ALONE, VF_DETAIL_THUNK_AND_FRONT) \
        (linkage, tail, ending, result, name, __VA_ARGS__)                                         \
    VF_DETAIL_END_REDECLARING                                                                      \
    VF_DETAIL_DECLARED_##linkage(tail, ending, result, name, __VA_ARGS__)                          \
    VF_DETAIL_DEFINE_##linkage vf_detail_member_of_##name name##_mock =                            \
        {{0, 0, 0, 0, &vf_detail_function_of_##name}} VF_DETAIL_END_##linkage
#define VF_DETAIL_IS_PLAIN_FIXED_RETURNS ~, ~

#define VF_DETAIL_THUNK_ALONE(linkage, tail, ending, result, name, ...)                            \
    VF_DETAIL_STORAGE_##linkage __typeof__(result) (VF_DETAIL_SYMBOL_##linkage(name))(VF_DETAIL_PARAMS(__VA_ARGS__)) \
        VF_DETAIL_SPECIFIER_##linkage(name) {                                                      \
        VF_DETAIL_FUNCTION_BODY(VF_DETAIL_ENTER_##linkage, &name##_mock.vf_detail, result, name, __VA_ARGS__) \
    }

#define VF_DETAIL_THUNK_AND_FRONT(linkage, tail, ending, result, name, ...)                        \
    static __typeof__(result) vf_detail_inner_##name(VF_DETAIL_PARAMS(__VA_ARGS__)) {              \
        VF_DETAIL_FUNCTION_BODY(VF_DETAIL_INNER_ENTER_##linkage, &name##_mock.vf_detail, result, name, __VA_ARGS__) \
    }                                                                                              \
    VF_DETAIL_STORAGE_##linkage __typeof__(result) (VF_DETAIL_SYMBOL_##linkage(name))              \
        VF_DETAIL_OUTER_##tail(VF_DETAIL_AS_PARAM, __VA_ARGS__) VF_DETAIL_SPECIFIER_##linkage(name) { \
        VF_DETAIL_DIVERT_##linkage(tail, ending, result, name, __VA_ARGS__) {                      \
            VF_DETAIL_BEFORE_##tail(name, __VA_ARGS__)                                             \
            VF_DETAIL_IF_VOID(result, , __typeof__(result) vf_answer =)                            \
            vf_detail_inner_##name(VF_DETAIL_ARGUMENTS(__VA_ARGS__));                              \
            VF_DETAIL_AFTER_##tail                                                                 \
            VF_DETAIL_END_##ending(result, name)                                                   \
        }                                                                                          \
    }

// clang-format on

#endif
