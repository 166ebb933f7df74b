/* Taking libc's names, and finding the functions that had them. */
#ifndef VFAKE_REDIRECT_SYMBOLS_H
#define VFAKE_REDIRECT_SYMBOLS_H

#include <stdatomic.h>

#include "redirect/calls.h"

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

extern vf_original *const vf_original_free;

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

/* Makes a watched system call through the function of its name, or refuses it. Gives what syscall
 * gives, or VF_PASS if the call is not the redirect's business. */
int64_t vf_call_by_number(long number, long a, long b, long c, long d, long e, long f);

/* Learns where libc is, and whether other objects see this program's functions. */
void vf_symbols_survey(void);

/* A function whose calls from shared libraries miss the redirect, or NULL. */
const char *vf_symbol_bypassed(void);

/* Whether the address is in the code of libc or of the loader. */
bool vf_is_libc_code(const void *address);
bool vf_is_loader_code(const void *address);

/* The linker takes a file from an archive only if something names it, and a library that is loaded
 * later names nothing. So each file of aliases defines one of these, and entry.c names them all. */
extern const char vf_has_aliases, vf_has_memory_aliases, vf_has_narrow_aliases,
    vf_has_narrow_time_aliases, vf_has_refusals, vf_has_text_aliases, vf_has_thread_aliases,
    vf_has_process_calls, vf_has_numbered_calls, vf_has_file_aliases;

#endif
