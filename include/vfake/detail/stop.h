/* How a failed assertion stops a debugger on the user's own line. */
#ifndef VFAKE_DETAIL_STOP_H
#define VFAKE_DETAIL_STOP_H

/* What a check returns. A failure normally leaves the test from inside the library, so this is NULL
 * except under a debugger: then it is the function that leaves, to be called after the trap. */
typedef void (*vf_detail_stop)(void);

#ifdef __clang_analyzer__
#define VF_DETAIL_ENDS_TEST __attribute__((analyzer_noreturn))
#else
#define VF_DETAIL_ENDS_TEST
#endif

#if defined(__clang_analyzer__)
/* Tells the analyser that a failed check doesn't come back. */
#define VF_DETAIL_STOP(check) ((check) ? __builtin_trap() : (void)0)

#elif (defined(__x86_64__) || defined(__i386__)) && !defined(__clang__)
/* One statement in place of a branch: at -O0, gcc compiles a file of assertions a quarter faster.
 */
#define VF_DETAIL_STOP(check) \
    __asm__ volatile("test %0,%0; jz 1f; int3; call {*|}%0; 1:" : : "a"(check) : "cc")

#else
#if defined(__clang__)
#define VF_DETAIL_TRAP() __builtin_debugtrap()
#else
#define VF_DETAIL_TRAP() vf_detail_trap()
#endif
#define VF_DETAIL_STOP(check)  \
    do {                       \
        if (check) {           \
            VF_DETAIL_TRAP();  \
            vf_detail_leave(); \
        }                      \
    } while (0)
#endif

#ifdef __cplusplus
extern "C" {
#endif
void vf_detail_trap(void);
void vf_detail_leave(void);
#ifdef __cplusplus
}
#endif

#endif
