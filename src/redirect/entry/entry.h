/* What the files that define libc's names share. They are built without sanitizers, because they
 * run before a sanitizer has started, and on threads that it does not know yet. */
#ifndef VFAKE_REDIRECT_ENTRY_H
#define VFAKE_REDIRECT_ENTRY_H

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "redirect/redirect.h"

/* ---- Taking libc's names, and finding the functions that had them ---- */

/* On such a system, a function's plain name takes offsets and times of 32 bits. */
#if defined(__GLIBC__) && UINTPTR_MAX == UINT32_MAX
#define VF_HAS_NARROW_OFFSETS 1
#else
#define VF_HAS_NARROW_OFFSETS 0
#endif

/* Gives a function of this file one of libc's names. The name is text, so no macro or prototype in
 * libc's headers affects it. A report leaves the function out by the second, local name. */
#define VF_EXPORT(symbol, function)                                                          \
    __asm__(".set vf_exported_" symbol ", " symbol);                                         \
    extern __typeof__(function) VF_DETAIL_CAT(vf_export_, VF_DETAIL_COUNTER) __asm__(symbol) \
        __attribute__((alias(#function), visibility("default")))

/* A 32-bit glibc has these names for code built with -D_TIME_BITS=64, as vfake is. Each macro is a
 * placeholder and the name. */
#if VF_HAS_NARROW_OFFSETS
_Static_assert(sizeof(time_t) == 8, "build the redirect library with -D_TIME_BITS=64");
#define VF_TIME64_stat ~, "__stat64_time64"
#define VF_TIME64_lstat ~, "__lstat64_time64"
#define VF_TIME64_fstat ~, "__fstat64_time64"
#define VF_TIME64_fstatat ~, "__fstatat64_time64"
#define VF_TIME64_utime ~, "__utime64"
#define VF_TIME64_utimes ~, "__utimes64"
#define VF_TIME64_futimes ~, "__futimes64"
#define VF_TIME64_futimens ~, "__futimens64"
#define VF_TIME64_utimensat ~, "__utimensat64"
#define VF_TIME64_time ~, "__time64"
#define VF_TIME64_gettimeofday ~, "__gettimeofday64"
#define VF_TIME64_clock_gettime ~, "__clock_gettime64"
#define VF_TIME64_timespec_get ~, "__timespec_get64"
#define VF_TIME64_nanosleep ~, "__nanosleep64"
#define VF_TIME64_ppoll ~, "__ppoll64"
#define VF_TIME64_select ~, "__select64"
#define VF_TIME64_pselect ~, "__pselect64"
#define VF_TIME64_pthread_cond_timedwait ~, "__pthread_cond_timedwait64"
#define VF_TIME64_pthread_cond_clockwait ~, "__pthread_cond_clockwait64"
#define VF_TIME64_pthread_mutex_timedlock ~, "__pthread_mutex_timedlock64"
#define VF_TIME64_pthread_mutex_clocklock ~, "__pthread_mutex_clocklock64"
#define VF_TIME64_sem_timedwait ~, "__sem_timedwait64"
#define VF_TIME64_sem_clockwait ~, "__sem_clockwait64"
#define VF_TIME64_clock_settime ~, "__clock_settime64"
#define VF_TIME64_settimeofday ~, "__settimeofday64"
#define VF_TIME64_setitimer ~, "__setitimer64"
#define VF_TIME64_getitimer ~, "__getitimer64"
#define VF_TIME64_timer_settime ~, "__timer_settime64"
#define VF_TIME64_timer_gettime ~, "__timer_gettime64"
#define VF_TIME64_timerfd_settime ~, "__timerfd_settime64"
#define VF_TIME64_timerfd_gettime ~, "__timerfd_gettime64"
#define VF_TIME64_pthread_rwlock_timedrdlock ~, "__pthread_rwlock_timedrdlock64"
#define VF_TIME64_pthread_rwlock_timedwrlock ~, "__pthread_rwlock_timedwrlock64"
#define VF_TIME64_pthread_rwlock_clockrdlock ~, "__pthread_rwlock_clockrdlock64"
#define VF_TIME64_pthread_rwlock_clockwrlock ~, "__pthread_rwlock_clockwrlock64"
#define VF_TIME64_pthread_timedjoin_np ~, "__pthread_timedjoin_np64"
#define VF_TIME64_pthread_clockjoin_np ~, "__pthread_clockjoin_np64"
#define VF_TIME64_sigtimedwait ~, "__sigtimedwait64"
#define VF_TIME64_mq_timedsend ~, "__mq_timedsend_time64"
#define VF_TIME64_mq_timedreceive ~, "__mq_timedreceive_time64"
#define VF_TIME64_epoll_pwait2 ~, "__epoll_pwait2_time64"
#define VF_TIME64_sendmsg ~, "__sendmsg64"
#define VF_TIME64_recvmsg ~, "__recvmsg64"
#define VF_TIME64_getsockopt ~, "__getsockopt64"
#define VF_TIME64_setsockopt ~, "__setsockopt64"
#define VF_TIME64_fcntl ~, "__fcntl_time64"
#define VF_TIME64_ioctl ~, "__ioctl_time64"
#define VF_TIME64_clock_nanosleep ~, "__clock_nanosleep_time64"
#endif

/* The name under which libc has the function with the types of the list. */
#define VF_SYMBOL(name, usual) VF_DETAIL_SECOND(VF_TIME64_##name, usual)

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
#define VF_ORIGINAL(name, symbol) VF_ORIGINAL_AS(static vf_original original_##name, name, symbol)
#define VF_ORIGINAL_AS(variable, name, symbol)                               \
    extern void vf_interceptor_##name(void) __asm__("__interceptor_" symbol) \
        __attribute__((weak));                                               \
    variable = {symbol, .interceptor = vf_interceptor_##name}

#define VF_LISTED(result, ...) VF_DETAIL_CAT(vf_original_, VF_DETAIL_FIRST(__VA_ARGS__))
#define VF_DECLARE_ORIGINAL(...) extern vf_original VF_LISTED(__VA_ARGS__);
#pragma GCC visibility push(hidden)
VF_DETAIL_LIBC(VF_DECLARE_ORIGINAL)
#pragma GCC visibility pop

/* A function that this libc lacks gives -1 with ENOSYS. */
vf_any_function vf_original_find(vf_original *original);

__attribute__((always_inline)) static inline vf_any_function
vf_original_function(vf_original *original) {
    const vf_any_function found = atomic_load_explicit(&original->found, memory_order_relaxed);
    return __builtin_expect(found != NULL, true) ? found : vf_original_find(original);
}

/* libc's function of that name, with the type of `like`. */
#define VF_CALL_ORIGINAL(name, like) ((__typeof__(like) *)vf_original_function(&original_##name))

/* This is a listed function's vf_real, without the jump to originals.c. */
#define VF_REAL(name) ((__typeof__(vf_real_##name) *)vf_original_function(&vf_original_##name))

/* This thread's next call of signal installs its handler with these flags. */
extern VF_THREAD_LOCAL int vf_flags_of_signal;

/* This thread's call of pthread_create with this function stands for thrd_create. */
extern VF_THREAD_LOCAL vf_any_function vf_c11_function_to_start;

/* The program is about to send a signal, which may end it. */
void vf_before_signal(void);

/* libc's syscall. */
long vf_real_syscall(long number, long a, long b, long c, long d, long e, long f);

/* A function whose calls from shared libraries miss the redirect, or NULL. */
extern const char *vf_bypassed_symbol;

typedef struct vf_code_range {
    uintptr_t start, size;
} vf_code_range;

extern vf_code_range vf_libc_code, vf_loader_code;

static inline bool vf_code_holds(vf_code_range range, const void *address) {
    return (uintptr_t)address - range.start < range.size;
}

static inline bool vf_is_libc_code(const void *address) {
    return vf_code_holds(vf_libc_code, address) || vf_code_holds(vf_loader_code, address);
}

/* Says whether the program's own code, at that address, maps or unmaps memory. The redirect follows
 * such calls even between tests, because a later search for leaks may lead through that memory. */
bool vf_program_maps_from(const void *caller);

#define VF_IS_WATCHED(name) (VF_DETAIL_SECOND(VF_WATCH_##name, vf_call_is_watched()))
#define VF_WATCH_mmap ~, vf_program_maps_from(__builtin_return_address(0))
#define VF_WATCH_munmap VF_WATCH_mmap
#define VF_WATCH_mremap VF_WATCH_mmap

/* The linker takes a file from an archive only if something names it, and a library that is loaded
 * later names nothing. So each file of aliases defines one of these, and switch.c names them all.
 */
extern const char vf_has_aliases, vf_has_file_aliases, vf_has_narrow_aliases, vf_has_refusals,
    vf_has_syscall, vf_has_wait_aliases;

/* ---- Aliases. Their names in C start with vf_, so that stacks in reports leave them out. ---- */

#define VF_ALIAS(result, name, parameters, value)              \
    static result vf_alias_##name parameters { return value; } \
    VF_EXPORT(#name, vf_alias_##name)

#define VF_ALIAS_64(result, name, parameters, value) \
    VF_ALIAS(result, name, parameters, value);       \
    VF_EXPORT(#name "64", vf_alias_##name)

/* The same, except that the call goes to libc as it came unless `condition` holds. */
#define VF_ALIAS_IF(result, name, parameters, arguments, condition, value) \
    VF_ORIGINAL(name, #name);                                              \
    VF_ALIAS(result, name, parameters,                                     \
             (condition) ? (value) : VF_CALL_ORIGINAL(name, vf_alias_##name) arguments)
#define VF_WATCHED_ALIAS(result, name, parameters, arguments, value) \
    VF_ALIAS_IF(result, name, parameters, arguments, VF_IS_WATCHED(name), value)

#define VF_VERSION VF_DETAIL_UNUSED int version

#ifdef __GLIBC__
_Noreturn void __chk_fail(void);

/* Ends the program as a failed check of _FORTIFY_SOURCE does. */
static inline void vf_fortified(bool holds) {
    if (!holds) __chk_fail();
}
#endif

/* ---- Where a thread can be cancelled in each function. Each macro is a placeholder and an
 * expression, which may use the function's parameters, whose names end in an underscore. A function
 * that has none is no cancellation point. ---- */

typedef enum vf_cancellation {
    VF_NOT_CANCELLED = 0,
    VF_CANCELLED_AT_START = 1, /* a request that is pending takes effect before the call does */
    VF_CANCELLED_WITHIN = 2,   /* any cancellation point beneath the call stays one */
    VF_CANCELLED_THROUGHOUT = VF_CANCELLED_AT_START | VF_CANCELLED_WITHIN
} vf_cancellation;

#define VF_CANCELLATION_OF(name) (VF_DETAIL_SECOND(VF_CANCEL_##name, VF_NOT_CANCELLED))

/* musl's stdio has no cancellation points. */
#ifdef __GLIBC__
#define VF_CANCEL_fopen ~, (mode_ && strchr(mode_, 'c') ? VF_NOT_CANCELLED : VF_CANCELLED_AT_START)
#define VF_CANCEL_getdelim ~, VF_CANCELLED_WITHIN
#endif

#define VF_CANCEL_fcntl \
    ~, (command_ == F_SETLKW || command_ == F_OFD_SETLKW ? VF_CANCELLED_AT_START : VF_NOT_CANCELLED)
#define VF_CANCEL_lockf ~, (command_ == F_LOCK ? VF_CANCELLED_AT_START : VF_NOT_CANCELLED)
#define VF_CANCEL_open ~, VF_CANCELLED_AT_START
#define VF_CANCEL_openat ~, VF_CANCELLED_AT_START
#define VF_CANCEL_close ~, VF_CANCELLED_AT_START
#define VF_CANCEL_fsync ~, VF_CANCELLED_AT_START
#define VF_CANCEL_fdatasync ~, VF_CANCELLED_AT_START
#define VF_CANCEL_msync ~, VF_CANCELLED_AT_START
#define VF_CANCEL_sync_file_range ~, VF_CANCELLED_AT_START
#define VF_CANCEL_fallocate ~, VF_CANCELLED_AT_START
#define VF_CANCEL_copy_file_range ~, VF_CANCELLED_AT_START
#define VF_CANCEL_splice ~, VF_CANCELLED_AT_START

/* These may block. */
#define VF_CANCEL_read ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_write ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pread ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pwrite ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_readv ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_writev ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_preadv ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pwritev ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_preadv2 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pwritev2 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_getrandom ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_usleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_nanosleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_clock_nanosleep ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pause ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_poll ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_ppoll ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_select ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pselect ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_epoll_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_epoll_pwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_epoll_pwait2 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_cond_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_cond_timedwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_cond_clockwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_join ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_timedjoin_np ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_pthread_clockjoin_np ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sem_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sem_timedwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sem_clockwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sigsuspend ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sigtimedwait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_wait ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_waitpid ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_waitid ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_mq_timedsend ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_mq_timedreceive ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_accept ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_accept4 ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_connect ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_send ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sendto ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_sendmsg ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_recv ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_recvfrom ~, VF_CANCELLED_THROUGHOUT
#define VF_CANCEL_recvmsg ~, VF_CANCELLED_THROUGHOUT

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

// clang-format off

#define VF_RETURN(result) VF_DETAIL_IF_VOID(result, , return)
#define VF_NOT_VOID(result) VF_DETAIL_IF_VOID(result, int, result)
#define VF_IS_POINTER(result) (__builtin_classify_type((VF_NOT_VOID(result))0) == 5)

/* A call that the redirect does not answer goes to pass(name), which is this or VF_REAL. */
#define VF_PASS_OF(name) vf_pass_##name

/* Defines a function's route under the declaration `head`. ASan must not watch the frame at which a
 * cancellation stops. The two casts let a 64-bit answer become a pointer without a warning. */
#define VF_ROUTE(head, result, name, parameters, arguments, pass) \
    __attribute__((unused, no_sanitize_address)) static inline vf_reply vf_cancellably_##name parameters { \
        unsigned depth = vf_own_depth - 1; \
        volatile vf_reply reply = 0; \
        pthread_cleanup_push(vf_restore_own_depth, &depth); \
        reply = vf_serve_##name arguments; \
        pthread_cleanup_pop(false); \
        return reply; \
    } \
    head parameters { \
        const vf_served_call call = vf_begin_serving(#name, VF_CANCELLATION_OF(name)); \
        const vf_reply reply = (VF_CANCELLATION_OF(name) & VF_CANCELLED_WITHIN) && !VF_SINGLE_THREADED \
            ? vf_cancellably_##name arguments : vf_serve_##name arguments; \
        const int64_t answer = vf_end_serving(reply, call, VF_IS_POINTER(result) ? 0 : -1); \
        VF_RETURN(result) answer == VF_PASS ? pass(name) arguments \
            : (result)__builtin_choose_expr(VF_IS_POINTER(result), (uintptr_t)answer, answer); \
    }

/* Defines vf_reroute_NAME, which is vf_route_NAME for a file beneath the wrappers. */
#define VF_REROUTE(result, name, parameters, arguments, pass) \
    VF_ROUTE(static inline result vf_reroute_##name, result, name, parameters, arguments, pass)

#define VF_ENTRY(result, name, parameters, arguments, is_watched, around, pass) \
    result vf_entry_##name parameters { \
        const vf_spy_thunks *spy = NULL; \
        VF_RETURN(result) !(is_watched) ? (pass(name) arguments) \
            : around(result, (spy = vf_spy_here()) ? (vf_cancel_if_asked(VF_CANCELLATION_OF(name)), (spy->name) arguments) \
            : vf_route_##name arguments); \
    }

// clang-format on

/* ---- Refusing the calls that are not covered ---- */

typedef enum vf_refusal {
    VF_ON_FILES,   /* whenever files are redirected */
    VF_ON_PATH,    /* likewise; the subject is the path of a file that the call changes */
    VF_ON_PROCESS, /* likewise */
    VF_ON_EXEC,    /* likewise; the subject is the arguments of the program that takes over, or 0 */
    VF_ON_COMMAND, /* likewise; the subject is a shell command */
    VF_ON_SPAWN,   /* likewise; the subject is the arguments of the new program */
    VF_ON_PATTERN, /* likewise */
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
