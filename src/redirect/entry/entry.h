/* What the files that define libc's names share. They are built without sanitizers, because they
 * run before a sanitizer has started, and on threads that it does not know yet. */
#ifndef VFAKE_REDIRECT_ENTRY_H
#define VFAKE_REDIRECT_ENTRY_H

#include "redirect/entry/cancellation.h"
#include "redirect/threads.h"

/* ---- Taking libc's names, and finding the functions that had them ---- */

/* On such a system, a function's plain name takes offsets and times of 32 bits. */
#if defined(__GLIBC__) && UINTPTR_MAX == UINT32_MAX
#define VF_HAS_NARROW_OFFSETS 1
#else
#define VF_HAS_NARROW_OFFSETS 0
#endif

/* Gives a function of this file one of libc's names. The name is text, so no macro or prototype in
 * libc's headers affects it. */
#define VF_EXPORT(symbol, function)                                                          \
    extern __typeof__(function) VF_DETAIL_CAT(vf_export_, VF_DETAIL_COUNTER) __asm__(symbol) \
        __attribute__((alias(#function), visibility("default")))

#if defined(__x86_64__) || defined(__i386__)
#define VF_JUMP "jmp"
#else
#define VF_JUMP "b"
#endif

/* valgrind replaces a program's own malloc and its family, but not a label that has no type and no
 * size. */
#define VF_EXPORT_ALLOCATOR(symbol, function)                                           \
    __asm__(".pushsection .text\n.globl " symbol "\n" symbol ": " VF_JUMP " " #function \
            "\n.popsection")

typedef void (*vf_any_function)(void);

typedef struct vf_original {
    const char *symbol;
    vf_any_function interceptor;
    _Atomic(vf_any_function) found;
} vf_original;

/* clang links a sanitizer into the program, where dlsym(RTLD_NEXT) would pass over it. */
#define VF_ORIGINAL(name, symbol)                                            \
    extern void vf_interceptor_##name(void) __asm__("__interceptor_" symbol) \
        __attribute__((weak));                                               \
    static vf_original original_##name = {symbol, .interceptor = vf_interceptor_##name}

/* A function that this libc lacks gives -1 with ENOSYS. */
vf_any_function vf_original_find(vf_original *original);

__attribute__((always_inline)) static inline vf_any_function
vf_original_function(vf_original *original) {
    const vf_any_function found = atomic_load_explicit(&original->found, memory_order_relaxed);
    return __builtin_expect(found != NULL, true) ? found : vf_original_find(original);
}

/* libc's function of that name, with the type of `like`. */
#define VF_CALL_ORIGINAL(name, like) ((__typeof__(like) *)vf_original_function(&original_##name))

/* libc's syscall. */
long vf_real_syscall(long number, long a, long b, long c, long d, long e, long f);

/* A function whose calls from shared libraries miss the redirect, or NULL. */
const char *vf_symbol_bypassed(void);

/* Says whether the address is in the code of libc or of the loader. */
bool vf_is_libc_code(const void *address);

/* Says whether the program's own code, at that address, maps or unmaps memory. The redirect follows
 * such calls even between tests, because a later search for leaks may lead through that memory. */
bool vf_program_maps_from(const void *caller);

#define VF_IS_WATCHED(name) (VF_DETAIL_SECOND(VF_WATCH_##name, vf_call_is_watched()))
#define VF_WATCH_mmap ~, vf_program_maps_from(__builtin_return_address(0))
#define VF_WATCH_munmap VF_WATCH_mmap
#define VF_WATCH_mremap VF_WATCH_mmap

/* The linker takes a file from an archive only if something names it, and a library that is loaded
 * later names nothing. So each file of aliases defines one of these, and entry.c names them all. */
extern const char vf_has_aliases, vf_has_file_aliases, vf_has_narrow_aliases, vf_has_refusals,
    vf_has_wait_aliases;

/* ---- Aliases. Their names in C start with vf_, so that stacks in reports leave them out. ---- */

#define VF_ALIAS(result, name, parameters, value)              \
    static result vf_alias_##name parameters { return value; } \
    VF_EXPORT(#name, vf_alias_##name)

#define VF_ALIAS_64(result, name, parameters, value) \
    VF_ALIAS(result, name, parameters, value);       \
    VF_EXPORT(#name "64", vf_alias_##name)

/* The same, except that a call which the redirect does not watch goes to libc as it came. */
#define VF_WATCHED_ALIAS(result, name, parameters, arguments, value) \
    VF_ORIGINAL(name, #name);                                        \
    VF_ALIAS(result, name, parameters,                               \
             VF_IS_WATCHED(name) ? value : VF_CALL_ORIGINAL(name, vf_alias_##name) arguments)

#define VF_VERSION VF_DETAIL_UNUSED int version

#ifdef __GLIBC__
_Noreturn void __chk_fail(void);

/* Ends the program as a failed check of _FORTIFY_SOURCE does. */
static inline void vf_fortified(bool holds) {
    if (!holds) __chk_fail();
}
#endif

/* ---- What comes before and after each function that serves a call ---- */

enum { VF_LARGEST_ERRNO = 4095 };

typedef struct {
    int saved_errno, cancel_state;
} vf_served_call;

__attribute__((always_inline)) static inline void vf_cancel_if_asked(vf_cancellation cancellation) {
    if ((cancellation & VF_CANCELLED_AT_START) && !vf_call_is_own()) vf_test_cancellation();
}

__attribute__((always_inline)) static inline vf_served_call
vf_begin_serving(const char *name, vf_cancellation cancellation) {
    vf_cancel_if_asked(cancellation);
    const bool holds = !(cancellation & VF_CANCELLED_WITHIN) && !VF_SINGLE_THREADED;
    const int cancel_state = holds ? vf_hold_cancellation() : PTHREAD_CANCEL_DISABLE;
    vf_own_enter();
    vf_function_served = name;
    vf_is_serving = true;
    return (vf_served_call){errno, cancel_state};
}

/* Gives what the function returns, or VF_PASS. A call that succeeds leaves errno alone. */
__attribute__((always_inline)) static inline int64_t
vf_end_serving(vf_reply answer, vf_served_call call, int64_t failure) {
    vf_own_leave();
    vf_is_serving = vf_call_is_own();
    if (vf_put_off_signals && !vf_is_serving) vf_deliver_put_off_signals();
    vf_restore_cancellation(&call.cancel_state);
    if (answer == VF_MINUS_ONE || answer == VF_ZERO) return answer == VF_ZERO ? 0 : -1;
    const bool has_failed = answer < 0 && answer >= -VF_LARGEST_ERRNO;
    errno = has_failed ? (int)-answer : call.saved_errno;
    return has_failed ? failure : answer;
}

/* ---- Refusing the calls that are not covered ---- */

typedef enum vf_refusal {
    VF_ON_FILES,      /* whenever files are redirected */
    VF_ON_PROCESS,    /* likewise */
    VF_ON_EXEC,       /* likewise; this process becomes another program */
    VF_ON_COMMAND,    /* likewise; the subject is a shell command, or 0 for another way to spawn */
    VF_ON_PATTERN,    /* likewise */
    VF_ON_OLD_TYPES,  /* likewise */
    VF_ON_CLOCK,      /* whenever the clock is redirected */
    VF_ON_DESCRIPTOR, /* when the subject is a descriptor of a provider's file */
    VF_ON_STREAM,     /* when the subject is a FILE on such a descriptor */
    VF_ON_FOLDER,     /* when the subject is a DIR on such a descriptor */
    VF_ON_MAPPING     /* when the subject is an address in a shared mapping of such a file */
} vf_refusal;

/* If this gives true, it has failed the test and set errno to ENOSYS. */
bool vf_is_refused(const char *function, vf_refusal refusal, long subject);

#endif
