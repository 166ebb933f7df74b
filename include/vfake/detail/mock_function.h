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

/* part(linkage, tail, ending, return type, name, name, parameter...) */
#define VF_DETAIL_FUNCTION(part, linkage, tail, ending, result, ...)                               \
    VF_DETAIL_FUNCTION_(VF_DETAIL_IF_PARAMS_OK(VF_DETAIL_FUNCTION_##part, VF_DETAIL_BAD_FUNCTION, __VA_ARGS__), \
                        linkage, tail, ending, result, VF_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__)
#define VF_DETAIL_FUNCTION_(part, ...) part(__VA_ARGS__)
#define VF_DETAIL_BAD_FUNCTION(...)                                                                \
    VF_DETAIL_STATIC_ASSERT(0, "each parameter is (type, name): leave `...` out, and use VF_MOCK_PRINTF or VF_MOCK_VARIADIC")
#define VF_DETAIL_FUNCTION_BOTH(...) VF_DETAIL_FUNCTION_DECLARE(__VA_ARGS__); VF_DETAIL_FUNCTION_DEFINE(__VA_ARGS__)

/* ---- Lists of `name, parameter...` ---- */

/* f of each parameter, less the comma that the first begins with; `none` if there are none. */
#define VF_DETAIL_LIST(f, none, ...)                                                               \
    VF_DETAIL_REST(~ VF_DETAIL_EACH_PARAM(f, ~, __VA_ARGS__)                                       \
        VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_DETAIL_AND, VF_DETAIL_NOTHING)(none))
#define VF_DETAIL_AND(item) , item
#define VF_DETAIL_REST(...) VF_DETAIL_DROP_1(__VA_ARGS__)
#define VF_DETAIL_PARAMS(...) VF_DETAIL_LIST(VF_DETAIL_PARAM, void, __VA_ARGS__)
#define VF_DETAIL_ARGUMENTS(...) VF_DETAIL_LIST(VF_DETAIL_ARGUMENT, , __VA_ARGS__)

/* The local name of the last parameter. */
#define VF_DETAIL_LAST_LOCAL(...) VF_DETAIL_CAT(VF_DETAIL_LAST_OF_, VF_DETAIL_PARAM_COUNT(__VA_ARGS__))(__VA_ARGS__)
#define VF_DETAIL_LAST_OF_1(name, last) VF_DETAIL_PARAM_LOCAL(last)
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

/* The parameters of the function as its callers see it. */
#define VF_DETAIL_OUTER_FIXED(...) (VF_DETAIL_PARAMS(__VA_ARGS__))
#define VF_DETAIL_OUTER_PRINTF(...) (VF_DETAIL_PARAMS(__VA_ARGS__, (const char *, format)), ...)
#define VF_DETAIL_OUTER_VARIADIC(...) (VF_DETAIL_PARAMS(__VA_ARGS__), ...)

/* The list of the inner thunk, which is also that of the record and of .does. */
#define VF_DETAIL_INNER_FIXED(...) __VA_ARGS__
#define VF_DETAIL_INNER_PRINTF(...) __VA_ARGS__, (const char *, format, VF_STRING), \
    (const char *, text, VF_BYTES(vf_detail_head_of_text(text)->length))
#define VF_DETAIL_INNER_VARIADIC(...) __VA_ARGS__, (va_list, vf_rest)

/* The front function's statements before and after it calls the thunk. */
#define VF_DETAIL_BEFORE_FIXED(...)
#define VF_DETAIL_AFTER_FIXED
#define VF_DETAIL_BEFORE_PRINTF(...)                                                               \
    va_list vf_rest_;                                                                              \
    vf_detail_formatted vf_formatted;                                                              \
    va_start(vf_rest_, format_);                                                                   \
    vf_detail_format_begin(&vf_formatted, &VF_DETAIL_CAT(VF_DETAIL_FIRST(__VA_ARGS__), _mock).vf_detail, format_, vf_rest_); \
    va_end(vf_rest_);                                                                              \
    const char *const text_ = vf_formatted.text;
#define VF_DETAIL_AFTER_PRINTF vf_detail_format_end(&vf_formatted);
#define VF_DETAIL_BEFORE_VARIADIC(...)                                                             \
    va_list vf_rest_;                                                                              \
    va_start(vf_rest_, VF_DETAIL_LAST_LOCAL(__VA_ARGS__));
#define VF_DETAIL_AFTER_VARIADIC va_end(vf_rest_);

/* The arguments with which a front function passes its whole call on, after the first macro. */
#define VF_DETAIL_READ_FIXED(...)
#define VF_DETAIL_READ_PRINTF(...) VF_DETAIL_READ_VARIADIC(__VA_ARGS__, (const char *, format))
#define VF_DETAIL_READ_VARIADIC(...)                                                               \
    VF_DETAIL_BEFORE_VARIADIC(__VA_ARGS__)                                                         \
    const vf_detail_tail vf_tail = vf_detail_read_tail(vf_rest_);                                  \
    va_end(vf_rest_);
#define VF_DETAIL_WHOLE_FIXED(...) (VF_DETAIL_ARGUMENTS(__VA_ARGS__))
#define VF_DETAIL_WHOLE_PRINTF(...) VF_DETAIL_WHOLE_VARIADIC(__VA_ARGS__, (const char *, format))
#define VF_DETAIL_WHOLE_VARIADIC(...)                                                              \
    (VF_DETAIL_ARGUMENTS(__VA_ARGS__), VF_DETAIL_EIGHT(words, 0), VF_DETAIL_EIGHT(words, 8),       \
     VF_DETAIL_EIGHT(words, 16), VF_DETAIL_EIGHT(words, 24), VF_DETAIL_EIGHT(reals, 0))
#define VF_DETAIL_EIGHT(a, i)                                                                      \
    vf_tail.a[i], vf_tail.a[i + 1], vf_tail.a[i + 2], vf_tail.a[i + 3], vf_tail.a[i + 4],          \
    vf_tail.a[i + 5], vf_tail.a[i + 6], vf_tail.a[i + 7]

/* ---- Functions whose calls the compiler changes ---- */

#define VF_DETAIL_INSIST_ON_CALLS(name)                                                            \
    VF_DETAIL_STATIC_ASSERT(VF_DETAIL_THIRD(VF_DETAIL_EMITTED_##name, 0, 1),                       \
        #name " cannot be wrapped or mocked: compilers call it by themselves, in vfake too");      \
    VF_DETAIL_THIRD(VF_DETAIL_REWRITTEN_##name, VF_DETAIL_INSIST_ON_FLAG, VF_DETAIL_NOTHING)(name) \
    VF_DETAIL_THIRD(VF_DETAIL_INLINED_##name, VF_DETAIL_REFUSE_INLINED, VF_DETAIL_NOTHING)(name)   \
    VF_DETAIL_THIRD(VF_DETAIL_LOOKED_UP_##name, VF_DETAIL_REFUSE_LOOKED_UP, VF_DETAIL_NOTHING)(name)
#define VF_DETAIL_REFUSE_INLINED(name) \
    VF_DETAIL_STATIC_ASSERT(0, "glibc inlines " #name ", so a mock would miss its calls: build the test and the code under test with -fno-inline");
#define VF_DETAIL_REFUSE_LOOKED_UP(name) \
    VF_DETAIL_STATIC_ASSERT(0, "glibc makes " #name " a macro, so a mock would miss its calls: build the test and the code under test with -D__NO_CTYPE");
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

#define VF_DETAIL_EMITTED_memcpy ~, ~
#define VF_DETAIL_EMITTED_memmove ~, ~
#define VF_DETAIL_EMITTED_memset ~, ~
#define VF_DETAIL_EMITTED_setjmp ~, ~
#define VF_DETAIL_EMITTED__setjmp ~, ~
#define VF_DETAIL_EMITTED_sigsetjmp ~, ~
#define VF_DETAIL_EMITTED_longjmp ~, ~
#define VF_DETAIL_EMITTED___errno_location ~, ~

#define VF_DETAIL_REWRITTEN_printf ~, ~
#define VF_DETAIL_REWRITTEN_fprintf ~, ~
#define VF_DETAIL_REWRITTEN_sprintf ~, ~
#define VF_DETAIL_REWRITTEN_snprintf ~, ~
#define VF_DETAIL_REWRITTEN_vprintf ~, ~
#define VF_DETAIL_REWRITTEN_vfprintf ~, ~
#define VF_DETAIL_REWRITTEN_vsprintf ~, ~
#define VF_DETAIL_REWRITTEN_vsnprintf ~, ~
#define VF_DETAIL_REWRITTEN_fputs ~, ~
#define VF_DETAIL_REWRITTEN_fwrite ~, ~
#define VF_DETAIL_REWRITTEN_bcopy ~, ~
#define VF_DETAIL_REWRITTEN_bzero ~, ~
#define VF_DETAIL_REWRITTEN_memchr ~, ~
#define VF_DETAIL_REWRITTEN_memcmp ~, ~
#define VF_DETAIL_REWRITTEN_stpcpy ~, ~
#define VF_DETAIL_REWRITTEN_strcat ~, ~
#define VF_DETAIL_REWRITTEN_strchr ~, ~
#define VF_DETAIL_REWRITTEN_strcmp ~, ~
#define VF_DETAIL_REWRITTEN_strcpy ~, ~
#define VF_DETAIL_REWRITTEN_strcspn ~, ~
#define VF_DETAIL_REWRITTEN_strlen ~, ~
#define VF_DETAIL_REWRITTEN_strncat ~, ~
#define VF_DETAIL_REWRITTEN_strncmp ~, ~
#define VF_DETAIL_REWRITTEN_strncpy ~, ~
#define VF_DETAIL_REWRITTEN_strpbrk ~, ~
#define VF_DETAIL_REWRITTEN_strrchr ~, ~
#define VF_DETAIL_REWRITTEN_strspn ~, ~
#define VF_DETAIL_REWRITTEN_strstr ~, ~
#define VF_DETAIL_REWRITTEN_abs ~, ~
#define VF_DETAIL_REWRITTEN_labs ~, ~
#define VF_DETAIL_REWRITTEN_ceil ~, ~
#define VF_DETAIL_REWRITTEN_fabs ~, ~
#define VF_DETAIL_REWRITTEN_floor ~, ~
#define VF_DETAIL_REWRITTEN_pow ~, ~
#define VF_DETAIL_REWRITTEN_sqrt ~, ~
#define VF_DETAIL_REWRITTEN_isdigit ~, ~

#if defined(__GLIBC__) && defined(__USE_EXTERN_INLINES)
#define VF_DETAIL_INLINED_atof ~, ~
#define VF_DETAIL_INLINED_atoi ~, ~
#define VF_DETAIL_INLINED_atol ~, ~
#define VF_DETAIL_INLINED_atoll ~, ~
#define VF_DETAIL_INLINED_bsearch ~, ~
#define VF_DETAIL_INLINED_btowc ~, ~
#define VF_DETAIL_INLINED_feof_unlocked ~, ~
#define VF_DETAIL_INLINED_ferror_unlocked ~, ~
#define VF_DETAIL_INLINED_fgetc_unlocked ~, ~
#define VF_DETAIL_INLINED_fputc_unlocked ~, ~
#define VF_DETAIL_INLINED_getc_unlocked ~, ~
#define VF_DETAIL_INLINED_getchar ~, ~
#define VF_DETAIL_INLINED_getchar_unlocked ~, ~
#define VF_DETAIL_INLINED_getline ~, ~
#define VF_DETAIL_INLINED_mbrlen ~, ~
#define VF_DETAIL_INLINED_pthread_equal ~, ~
#define VF_DETAIL_INLINED_putc_unlocked ~, ~
#define VF_DETAIL_INLINED_putchar ~, ~
#define VF_DETAIL_INLINED_putchar_unlocked ~, ~
#define VF_DETAIL_INLINED_tolower ~, ~
#define VF_DETAIL_INLINED_toupper ~, ~
#define VF_DETAIL_INLINED_vprintf ~, ~
#define VF_DETAIL_INLINED_wctob ~, ~
#endif

#if defined(__GLIBC__) && !defined(__NO_CTYPE) && !defined(__cplusplus)
#define VF_DETAIL_LOOKED_UP_isalnum ~, ~
#define VF_DETAIL_LOOKED_UP_isalpha ~, ~
#define VF_DETAIL_LOOKED_UP_isblank ~, ~
#define VF_DETAIL_LOOKED_UP_iscntrl ~, ~
#define VF_DETAIL_LOOKED_UP_isdigit ~, ~
#define VF_DETAIL_LOOKED_UP_isgraph ~, ~
#define VF_DETAIL_LOOKED_UP_islower ~, ~
#define VF_DETAIL_LOOKED_UP_isprint ~, ~
#define VF_DETAIL_LOOKED_UP_ispunct ~, ~
#define VF_DETAIL_LOOKED_UP_isspace ~, ~
#define VF_DETAIL_LOOKED_UP_isupper ~, ~
#define VF_DETAIL_LOOKED_UP_isxdigit ~, ~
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
#define VF_DETAIL_STORAGE_STATIC VF_DETAIL_UNUSED static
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
        ((__typeof__(result) (*) VF_DETAIL_OUTER_##tail(__VA_ARGS__))vf_libc) VF_DETAIL_WHOLE_##tail(__VA_ARGS__); \
        VF_DETAIL_END_##ending(result, name)                                                       \
    } else // NOLINT(readability-else-after-return): a void function has no return above

#define VF_DETAIL_PROTOTYPES_PUBLIC(result, name, parameters) \
    VF_DETAIL_INSIST_ON_CALLS(name) VF_DETAIL_PROTOTYPE(result, name, parameters)
#define VF_DETAIL_PROTOTYPE(result, name, parameters) \
    VF_DETAIL_C_LINKAGE __typeof__(result) (name) parameters VF_DETAIL_NOEXCEPT(name);
#define VF_DETAIL_PROTOTYPES_STATIC(result, name, parameters) static __typeof__(result) (name) parameters VF_DETAIL_NOEXCEPT(name);

/* Each defines the member's vf_detail_mock_type. */
#define VF_DETAIL_DECLARED_PUBLIC(tail, ending, result, name, ...)                                 \
    static vf_detail_cover vf_detail_cover_of_##name = {(vf_detail_function)(name), 0};            \
    VF_DETAIL_DECLARED(const, 0, 0, &vf_detail_cover_of_##name, ending, result, name, VF_DETAIL_INNER_##tail(__VA_ARGS__))
#define VF_DETAIL_DECLARED_STATIC(tail, ending, result, name, ...) \
    VF_DETAIL_DECLARED(const, 0, 0, 0, ending, result, name, VF_DETAIL_INNER_##tail(__VA_ARGS__))

#define VF_DETAIL_DECLARED(qualifier, real, wrap_, cover_, ending, result, name, ...)              \
    static const vf_detail_signature vf_detail_signature_of_##name = {                             \
        VF_DETAIL_SIGNATURE(name, #name, result, VF_DETAIL_NOTHING, __VA_ARGS__), 0, real};        \
    static qualifier vf_detail_mock_type vf_detail_function_of_##name = {                          \
        0, VF_HERE, __BASE_FILE__, &vf_detail_signature_of_##name, 1, 0, 0, wrap_, cover_,         \
        VF_DETAIL_NEVER_##ending(name), 0, &name##_mock};

/* ---- The two parts ---- */

#define VF_DETAIL_FUNCTION_DECLARE(linkage, tail, ending, result, name, ...)                       \
    VF_DETAIL_LIMIT(VF_DETAIL_PARAM_COUNT(VF_DETAIL_INNER_##tail(__VA_ARGS__)), #name " has too many parameters") \
    VF_DETAIL_ASK_NOEXCEPT(result, name, VF_DETAIL_OUTER_##tail(__VA_ARGS__))                      \
    VF_DETAIL_PROTOTYPES_##linkage(result, name, VF_DETAIL_OUTER_##tail(__VA_ARGS__))              \
    VF_DETAIL_FUNCTION_TYPES(result, name, VF_DETAIL_INNER_##tail(__VA_ARGS__))                    \
    VF_DETAIL_DECLARE_##linkage vf_detail_member_of_##name name##_mock VF_DETAIL_END_##linkage

/* The types vf_detail_does_NAME and vf_detail_member_of_NAME. */
#define VF_DETAIL_FUNCTION_TYPES(result, name, ...)                                                \
    typedef __typeof__(result) vf_detail_does_##name(VF_DETAIL_PARAMS(__VA_ARGS__));               \
    VF_DETAIL_RECORD(name, result, , __VA_ARGS__)                                                  \
    typedef VF_DETAIL_MEMBER_TYPE(name, vf_detail_does_##name, result, , __VA_ARGS__) vf_detail_member_of_##name;

/* The body of a function that has the parameters of `name, parameter...` and answers by `member`. */
#define VF_DETAIL_FUNCTION_BODY(enter, member, result, name, ...)                                  \
    struct vf_detail_call_##name vf_call = {VF_DETAIL_FROM_HEAD VF_DETAIL_EACH_PARAM(VF_DETAIL_ARGUMENT, ~, __VA_ARGS__)}; \
    VF_DETAIL_LENGTHS(name, __VA_ARGS__)                                                           \
    VF_DETAIL_ANSWER(result)(enter, member, vf_detail_does_##name,                                 \
                             (VF_DETAIL_LIST(VF_DETAIL_RECORDED_ARGUMENT, , __VA_ARGS__)))

#define VF_DETAIL_FUNCTION_DEFINE(linkage, tail, ending, result, name, ...)                        \
    VF_DETAIL_THIRD(VF_DETAIL_IS_PLAIN_##tail##_##ending, VF_DETAIL_THUNK_ALONE, VF_DETAIL_THUNK_AND_FRONT) \
        (linkage, tail, ending, result, name, __VA_ARGS__)                                         \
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
    static __typeof__(result) vf_detail_inner_##name(VF_DETAIL_PARAMS(VF_DETAIL_INNER_##tail(__VA_ARGS__))) { \
        VF_DETAIL_FUNCTION_BODY(VF_DETAIL_INNER_ENTER_##linkage, &name##_mock.vf_detail, result, name, \
                                VF_DETAIL_INNER_##tail(__VA_ARGS__))                               \
    }                                                                                              \
    VF_DETAIL_STORAGE_##linkage __typeof__(result) (VF_DETAIL_SYMBOL_##linkage(name)) VF_DETAIL_OUTER_##tail(__VA_ARGS__) \
        VF_DETAIL_SPECIFIER_##linkage(name) {                                                      \
        VF_DETAIL_DIVERT_##linkage(tail, ending, result, name, __VA_ARGS__) {                      \
            VF_DETAIL_BEFORE_##tail(__VA_ARGS__)                                                   \
            VF_DETAIL_IF_VOID(result, , __typeof__(result) vf_answer =)                            \
            vf_detail_inner_##name(VF_DETAIL_ARGUMENTS(VF_DETAIL_INNER_##tail(__VA_ARGS__)));      \
            VF_DETAIL_AFTER_##tail                                                                 \
            VF_DETAIL_END_##ending(result, name)                                                   \
        }                                                                                          \
    }

// clang-format on

#endif
