/* Declaring mocks, at file scope. Include <vfake/mock.h>.
 *
 * A parameter is (type, name), or for a pointer (type, name, mark). The mark says what each call
 * copies into the history:
 *
 *   - VF_STRING: the text.
 *   - VF_BYTES(expression): that many bytes. The test fails if they end inside a number, or inside
 *     a struct that VF_STRUCT describes.
 *   - VF_COUNTED(expression): that many items.
 *   - VF_POINTEE: one object, or a whole array such as float[3].
 *   - VF_OUT(one of those): nothing. It marks an output, and says how much a stub may write there.
 *
 * An expression may use any of the parameters. It is evaluated only if the pointer is not NULL,
 * perhaps more than once, and a negative value counts as 0. */
#ifndef VFAKE_MOCK_DECLARE_H
#define VFAKE_MOCK_DECLARE_H

#include <vfake/detail/mock_resource.h>
#include <vfake/detail/mock_table.h>
#include <vfake/detail/mock_wrap.h>

// clang-format off

/* ---- Mocks of resources ---- */

/* VF_MOCK(camera, CAMERA_METHODS);
 *
 * After VF_RESOURCE with the same list; a header may hold it. It declares the struct `camera_mock`,
 * with the vtable `impl` and a member for each method, `dispose` and `name`, and:
 *
 *   camera_mock *camera_mock_new(void)       Never NULL. Freed when the test ends.
 *   camera_mock *camera_spy_new(const camera_impl *inner)
 *       What no stub answers goes to `inner`, which must outlive the calls. A provider gets the
 *       inner resource of any spy. A camera that it gives back becomes this spy's, with a new handle if
 *       it is not inner's. Both hold for arguments and results, for items behind a marked pointer, and
 *       for the members of those that VF_STRUCT describes. What a stub gives stays as it is.
 *   void camera_mock_free(camera_mock *)     Checks its stubs and frees it now. Takes NULL. None of
 *       its calls may be running, on this thread or another.
 *
 * Unstubbed, `name` gives "", and `dispose` gives VF_OK unless the test is strict. Once it has given
 * VF_OK, a call on that handle fails the test. A call through a copy of `impl` panics with VF_ERR_INVALID. */
#define VF_MOCK(...) VF_DETAIL_MOCK(VF_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__)

/* voice_mock *voices = VF_FOLLOW(device_spy, voice);
 *
 * Gives the spy on each voice that comes back through device_spy from now on, the same one each time.
 * It needs VF_MOCK(voice, ...), and is freed as any mock is. It follows what device_spy follows, and
 * devices too. It panics with VF_ERR_INVALID if device_spy is no spy, if no method gives a voice, or if
 * one takes an unmarked `voice *`. */
#define VF_FOLLOW(spy, type) ((type##_mock *)vf_detail_follow(&(spy)->vf_detail, &vf_detail_declared_##type))

/* ---- Mocks of other people's vtables ---- */

/* VF_MOCK_TABLE(uart, struct uart_api, self->api, (int, put, (const struct device *, dev), (char, c)));
 *
 * The third argument leads from `self`, each method's first parameter, to the table. A header may hold
 * this. It declares the struct `uart_mock`, with the table `impl` and a member for each listed method, and:
 *
 *   uart_mock *uart_mock_new(void)      The members of `impl` that aren't listed are zero. You may set them.
 *   uart_mock *uart_spy_new(const struct uart_api *inner)
 *       `impl` starts as a copy of `inner`, and a null slot stays null. What no stub answers goes to
 *       inner's function. If `self` is the table itself, that function gets `inner`, which must then
 *       outlive the calls, and comes back as the spy's. `inner` may be another mock's table.
 *   void uart_mock_free(uart_mock *)    As for VF_MOCK.
 *
 * A call counts for the mock that its `self` leads to. It panics with VF_ERR_INVALID if `self` is NULL,
 * or leads to anything but a live mock's own `impl`, such as a copy. */
#define VF_MOCK_TABLE(name, table, path, ...) VF_DETAIL_MOCK_TABLE(name, table, (path), #path, __VA_ARGS__)

/* ---- Mocks of functions ----
 *
 * Each takes (return type, name, parameter...), and defines the member `name_mock`, which is reset when
 * a test ends. To share one, put the _DECLARE form in a header and the _DEFINE form, with the same
 * arguments, in one source file. */

/* Defines the function `name`, of at most 16 parameters. */
#define VF_MOCK_FUNCTION(...) VF_DETAIL_FUNCTION(BOTH, PUBLIC, FIXED, RETURNS, __VA_ARGS__)
#define VF_MOCK_FUNCTION_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, PUBLIC, FIXED, RETURNS, __VA_ARGS__)
#define VF_MOCK_FUNCTION_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, PUBLIC, FIXED, RETURNS, __VA_ARGS__)

/* The same, but the function and its member are static. */
#define VF_MOCK_STATIC(...) VF_DETAIL_FUNCTION(BOTH, STATIC, FIXED, RETURNS, __VA_ARGS__)

/* Defines `name`, which takes `const char *format, ...` after the listed parameters, at most 14. A
 * call is recorded, matched and given to .does with two more: `format` and the formatted `text`.
 * Matchers see all of that text, past any NUL. A call that can't be formatted fails the test. */
#define VF_MOCK_PRINTF(...) VF_DETAIL_FUNCTION(BOTH, PUBLIC, PRINTF, RETURNS, __VA_ARGS__)
#define VF_MOCK_PRINTF_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, PUBLIC, PRINTF, RETURNS, __VA_ARGS__)
#define VF_MOCK_PRINTF_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, PUBLIC, PRINTF, RETURNS, __VA_ARGS__)

/* Defines `name`, which takes `...` after the listed parameters, from 1 to 15. Only those are recorded
 * and matched. A .does function also gets a va_list. */
#define VF_MOCK_VARIADIC(...) VF_DETAIL_FUNCTION(BOTH, PUBLIC, VARIADIC, RETURNS, __VA_ARGS__)
#define VF_MOCK_VARIADIC_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, PUBLIC, VARIADIC, RETURNS, __VA_ARGS__)
#define VF_MOCK_VARIADIC_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, PUBLIC, VARIADIC, RETURNS, __VA_ARGS__)

/* These take (name, parameter...), for a function that never returns. Each call is recorded and
 * answered, and then leaves as if by a stub's .leaves. */
#define VF_MOCK_NORETURN(...) VF_DETAIL_FUNCTION(BOTH, PUBLIC, FIXED, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, PUBLIC, FIXED, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, PUBLIC, FIXED, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_PRINTF(...) VF_DETAIL_FUNCTION(BOTH, PUBLIC, PRINTF, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_PRINTF_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, PUBLIC, PRINTF, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_PRINTF_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, PUBLIC, PRINTF, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_VARIADIC(...) VF_DETAIL_FUNCTION(BOTH, PUBLIC, VARIADIC, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_VARIADIC_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, PUBLIC, VARIADIC, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_NORETURN_VARIADIC_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, PUBLIC, VARIADIC, LEAVES, void, __VA_ARGS__)

/* ---- Wraps, for linking with -Wl,--wrap=name ----
 *
 * Each defines `__wrap_name`, and declares `name`, so a prototype that differs from the real one doesn't
 * compile. What no stub answers goes to the real function, `__real_name`. So do, unrecorded, the test
 * library's own calls and those outside a test. If the build bypasses a wrap, every test fails.
 * memcpy, memmove, memset, setjmp and longjmp can't be wrapped or mocked. printf, strlen and others whose
 * calls the compiler replaces need -fno-builtin. */

#define VF_MOCK_WRAP(...) VF_DETAIL_FUNCTION(BOTH, WRAP, FIXED, RETURNS, __VA_ARGS__)
#define VF_MOCK_WRAP_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, WRAP, FIXED, RETURNS, __VA_ARGS__)
#define VF_MOCK_WRAP_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, WRAP, FIXED, RETURNS, __VA_ARGS__)

/* The real function gets "%s" and the formatted text, or if that holds a NUL, a format that prints it. */
#define VF_MOCK_WRAP_PRINTF(...) VF_DETAIL_FUNCTION(BOTH, WRAP, PRINTF, RETURNS, __VA_ARGS__)
#define VF_MOCK_WRAP_PRINTF_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, WRAP, PRINTF, RETURNS, __VA_ARGS__)
#define VF_MOCK_WRAP_PRINTF_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, WRAP, PRINTF, RETURNS, __VA_ARGS__)

/* The real function gets the first 32 variadic arguments, since C gives no way to count them. */
#define VF_MOCK_WRAP_VARIADIC(...) VF_DETAIL_FUNCTION(BOTH, WRAP, VARIADIC, RETURNS, __VA_ARGS__)
#define VF_MOCK_WRAP_VARIADIC_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, WRAP, VARIADIC, RETURNS, __VA_ARGS__)
#define VF_MOCK_WRAP_VARIADIC_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, WRAP, VARIADIC, RETURNS, __VA_ARGS__)

/* Inside VF_ASSERT_LEAVES, a call that no stub answers leaves. Elsewhere it goes to the real function. */
#define VF_MOCK_WRAP_NORETURN(...) VF_DETAIL_FUNCTION(BOTH, WRAP, FIXED, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, WRAP, FIXED, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, WRAP, FIXED, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_PRINTF(...) VF_DETAIL_FUNCTION(BOTH, WRAP, PRINTF, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_PRINTF_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, WRAP, PRINTF, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_PRINTF_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, WRAP, PRINTF, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_VARIADIC(...) VF_DETAIL_FUNCTION(BOTH, WRAP, VARIADIC, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_VARIADIC_DECLARE(...) VF_DETAIL_FUNCTION(DECLARE, WRAP, VARIADIC, LEAVES, void, __VA_ARGS__)
#define VF_MOCK_WRAP_NORETURN_VARIADIC_DEFINE(...) VF_DETAIL_FUNCTION(DEFINE, WRAP, VARIADIC, LEAVES, void, __VA_ARGS__)

// clang-format on

#endif
