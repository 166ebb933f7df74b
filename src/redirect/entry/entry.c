/* The wrappers, made from the list. calls.h describes their steps. */
#include "redirect/entry/leak_checker.h"
#include "redirect/entry/ledger.h"
#include "redirect/entry/serving.h"
#include "redirect/entry/symbols.h"
#include "redirect/entry/time64.h"
#include "redirect/redirect.h"

/* A cancelled thread goes on to run its clean-up handlers and destructors, which are the user's. */
static void restore_mark(void *depth) { vf_own_depth = *(const unsigned *)depth; }

// clang-format off

#define RETURN(result) VF_DETAIL_IF_VOID(result, , return)
#define NOT_VOID(result) VF_DETAIL_IF_VOID(result, int, result)
#define IS_POINTER(result) (__builtin_classify_type((NOT_VOID(result))0) == 5)

#define REAL(result, name, parameters, arguments, symbol) \
    VF_ORIGINAL(name, symbol); \
    result vf_real_##name parameters { RETURN(result) VF_CALL_ORIGINAL(name, vf_real_##name) arguments; }

/* The two casts let a 64-bit answer become a pointer of any size without a warning. */
#define ROUTE(result, name, parameters, arguments, pass) \
    __attribute__((unused)) static inline vf_reply vf_cancellably_##name parameters { \
        unsigned depth = vf_own_depth - 1; \
        volatile vf_reply reply = 0; \
        pthread_cleanup_push(restore_mark, &depth); \
        reply = vf_serve_##name arguments; \
        pthread_cleanup_pop(false); \
        return reply; \
    } \
    result vf_route_##name parameters { \
        const vf_served_call call = vf_begin_serving(#name, VF_CANCELLATION_OF(name)); \
        const vf_reply reply = (VF_CANCELLATION_OF(name) & VF_CANCELLED_WITHIN) && !VF_SINGLE_THREADED \
            ? vf_cancellably_##name arguments : vf_serve_##name arguments; \
        const int64_t answer = vf_end_serving(reply, call, IS_POINTER(result) ? 0 : -1); \
        RETURN(result) answer == VF_PASS ? pass##name arguments \
            : (result)__builtin_choose_expr(IS_POINTER(result), (uintptr_t)answer, answer); \
    }

#define ENTRY(result, name, parameters, arguments, is_watched, pass) \
    result vf_entry_##name parameters { \
        const vf_spy_thunks *spy = NULL; \
        RETURN(result) !(is_watched) ? (pass##name arguments) \
            : (spy = atomic_load_explicit(&vf_spy_now, memory_order_acquire)) ? (vf_cancel_if_asked(VF_CANCELLATION_OF(name)), (spy->name) arguments) \
            : vf_route_##name arguments; \
    }

#define WRAPPER(result, name, parameters, arguments, symbol) \
    REAL(result, name, parameters, arguments, symbol) \
    ROUTE(result, name, parameters, arguments, vf_real_) \
    ENTRY(result, name, parameters, arguments, vf_call_is_watched(), vf_real_)

/* The name under which libc has the function with the types of the list. */
#define SYMBOL(name, usual) VF_DETAIL_SECOND(VF_TIME64_##name, usual)

#if VF_HAS_NARROW_OFFSETS
#define LARGE_SUFFIX "64"
#define EXPORT_UNLESS_NARROW(symbol, function)
#else
#define LARGE_SUFFIX ""
#define EXPORT_UNLESS_NARROW(symbol, function) VF_EXPORT(symbol, function);
#endif

/* LeakSanitizer excuses the loader's blocks by their caller, which would now be the wrapper. */
#define CALLER __builtin_return_address(0)
#define MEMORY(...) VF_WITH_SIGNATURE(MEMORY_, __VA_ARGS__)
#define MEMORY_(result, name, parameters, arguments) \
    REAL(result, name, parameters, arguments, #name) \
    ROUTE(result, name, parameters, arguments, vf_pass_) \
    __attribute__((noinline)) static result vf_for_loader_##name parameters { \
        VF_EXCUSE_NEW_BLOCKS; \
        RETURN(result) vf_pass_##name arguments; \
    } \
    ENTRY(result, name, parameters, arguments, \
          atomic_load_explicit(&vf_test_redirects, memory_order_relaxed) && !vf_call_is_runners() && !vf_is_libc_code(CALLER), \
          __lsan_disable && vf_is_loader_code(CALLER) ? vf_for_loader_##name arguments : vf_pass_) \
    VF_EXPORT_ALLOCATOR(#name, vf_entry_##name);

/* aliases.c exports these. */
#define VARIADIC(...) VF_WITH_SIGNATURE(VARIADIC_, __VA_ARGS__)
#define VARIADIC_(result, name, parameters, arguments) \
    WRAPPER(result, name, parameters, arguments, SYMBOL(name, #name LARGE_SUFFIX))

#define LARGE(...) VF_WITH_SIGNATURE(LARGE_, __VA_ARGS__)
#define LARGE_(result, name, parameters, arguments) \
    WRAPPER(result, name, parameters, arguments, SYMBOL(name, #name LARGE_SUFFIX)) \
    VF_EXPORT(SYMBOL(name, #name "64"), vf_entry_##name); \
    EXPORT_UNLESS_NARROW(#name, vf_entry_##name)

#define OPENING(...) VF_WITH_SIGNATURE(OPENING_, __VA_ARGS__)
#define OPENING_(result, name, parameters, arguments) \
    WRAPPER(result, name, parameters, arguments, SYMBOL(name, #name LARGE_SUFFIX)) \
    VF_EXPORT(#name "64", vf_entry_##name); \
    VF_EXPORT(#name, vf_entry_##name);

#define PLAIN(...) VF_WITH_SIGNATURE(PLAIN_, __VA_ARGS__)
#define PLAIN_(result, name, parameters, arguments) \
    WRAPPER(result, name, parameters, arguments, SYMBOL(name, #name)) \
    VF_EXPORT(SYMBOL(name, #name), vf_entry_##name);

#define UNSERVED(result, name, parameters, arguments, pass) \
    REAL(result, name, parameters, arguments, SYMBOL(name, #name)) \
    result vf_route_##name parameters { return pass##name arguments; } \
    ENTRY(result, name, parameters, arguments, vf_call_is_watched(), pass) \
    VF_EXPORT(SYMBOL(name, #name), vf_entry_##name);

#define FOLLOWED(...) VF_WITH_SIGNATURE(FOLLOWED_, __VA_ARGS__)
#define FOLLOWED_(...) UNSERVED(__VA_ARGS__, vf_pass_)

#define WATCHED(...) VF_WITH_SIGNATURE(WATCHED_, __VA_ARGS__)
#define WATCHED_(...) UNSERVED(__VA_ARGS__, vf_real_)

// NOLINTBEGIN(performance-no-int-to-ptr): an answer may be a pointer.
VF_DETAIL_LIBC_MEMORY(MEMORY)
VF_DETAIL_LIBC_VARIADIC(VARIADIC)
VF_DETAIL_LIBC_LARGE(LARGE)
VF_DETAIL_LIBC_OPENING(OPENING)
VF_DETAIL_LIBC_PLAIN(PLAIN)
VF_DETAIL_LIBC_FOLLOWED(FOLLOWED)
VF_DETAIL_LIBC_WATCHED(WATCHED)
// NOLINTEND(performance-no-int-to-ptr)

vf_original *const vf_original_free = &original_free;

#define ORIGINAL_OF(result, ...) &VF_DETAIL_CAT(original_, VF_DETAIL_FIRST(__VA_ARGS__)),

// clang-format on

__attribute__((used)) static const char *const files_of_aliases[] = {
    &vf_has_aliases,        &vf_has_memory_aliases,
    &vf_has_narrow_aliases, &vf_has_narrow_time_aliases,
    &vf_has_refusals,       &vf_has_text_aliases,
    &vf_has_thread_aliases, &vf_has_process_calls,
    &vf_has_numbered_calls, &vf_has_file_aliases};

/* What is found now need not be found again in each test's process, or in a signal handler. */
__attribute__((constructor(101))) static void find_originals(void) {
    static vf_original *const originals[] = {VF_DETAIL_LIBC(ORIGINAL_OF)};
    for (size_t i = 0; i < sizeof originals / sizeof *originals; i++)
        vf_original_function(originals[i]);
    vf_symbols_survey();
}
