/* The wrappers of the listed functions. calls.h describes the steps of a call. */
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "redirect/entry/entry.h"
#include "redirect/entry/ledger.h"
#include "scope/scope.h"

/* ---- Finding libc's own functions ---- */

typedef struct {
    uintptr_t start, size;
} code_range;

static code_range libc_code, loader_code, program_code, malloc_code;
static const char *bypassed_symbol;
static vf_original original_free;

static long lacking_function(void) {
    errno = ENOSYS;
    return -1;
}

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

static bool has_loader(void) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the segments lie past the end of the header.
    const ElfW(Phdr) *segments = (const void *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);
    for (size_t i = 0; i < __ehdr_start.e_phnum; i++)
        if (segments[i].p_type == PT_INTERP) return true;
    return false;
}

static _Noreturn void refuse_static_program(void) {
    static const char why[] =
        "vfake: the redirect is not in effect, because this program is linked "
        "statically; link it without -static\n";
    fputs(why, stderr);
    _exit(2);
}

static vf_any_function look_up_original(vf_original *original) {
    vf_any_function function = original->interceptor;
    if (!function) {
        const int saved_errno = errno;
        const void *address = dlsym(RTLD_NEXT, original->symbol);
        if (!address) dlerror();
        memcpy(&function, &address, sizeof function);
        errno = saved_errno;
    }
    if (!function) function = (vf_any_function)lacking_function;
    atomic_store_explicit(&original->found, function, memory_order_relaxed);
    return function;
}

/* dlsym frees the message of an earlier failure, so `free` must be known before there can be one.
 */
vf_any_function vf_original_find(vf_original *original) {
    if (!has_loader()) refuse_static_program();
    if (!original_free.found) look_up_original(&original_free);
    return look_up_original(original);
}

static bool holds(code_range range, const void *address) {
    return (uintptr_t)address - range.start < range.size;
}

typedef struct {
    const void *in_libc, *in_malloc;
} known_addresses;

static int survey_object(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    const known_addresses *known = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        const code_range range = {object->dlpi_addr + segment->p_vaddr, segment->p_memsz};
        if (holds(range, known->in_libc)) libc_code = range;
        if (holds(range, known->in_malloc)) malloc_code = range;
        if (object->dlpi_addr && object->dlpi_addr == getauxval(AT_BASE)) loader_code = range;
        if ((uintptr_t)survey_object - range.start < range.size) program_code = range;
    }
    return 0;
}

static void survey_code(void) {
    if (malloc_code.size) return;
    dl_iterate_phdr(survey_object, &(known_addresses){dlsym(RTLD_NEXT, "__errno_location"),
                                                      dlsym(RTLD_NEXT, "malloc")});
}

/* A library's constructor may come before the survey. What a replacement for malloc maps is the
 * heap, which holds the leaked blocks too. */
bool vf_program_maps_from(const void *caller) {
    if (vf_call_is_runners()) return false;
    survey_code();
    return !holds(malloc_code, caller);
}

#define SYMBOL_OF(result, ...) VF_DETAIL_STRING(VF_DETAIL_FIRST(__VA_ARGS__)),

static void survey_symbols(void) {
    static const char *const symbols[] = {VF_DETAIL_LIBC(SYMBOL_OF)};
    survey_code();
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols && !bypassed_symbol; i++) {
        const void *seen = dlsym(RTLD_DEFAULT, symbols[i]);
        if (!seen) dlerror();
        if (seen && !holds(program_code, seen)) bypassed_symbol = symbols[i];
    }
}

const char *vf_symbol_bypassed(void) { return bypassed_symbol; }

bool vf_is_libc_code(const void *address) {
    return holds(libc_code, address) || holds(loader_code, address);
}

/* ---- The wrappers ---- */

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

/* A cancelled thread goes on to run its clean-up handlers and destructors, which are the user's. */
static void restore_own_depth(void *depth) { vf_own_depth = *(const unsigned *)depth; }

/* An allocator's frames keep a new block's address after they return. A later frame that leaves
 * some words unwritten would show it to the search for leaks, which reads other threads' stacks. */
__attribute__((noinline)) static void wipe_dead_frames(void) {
    char frames[2048];
    memset(frames, 0, sizeof frames);
    __asm__ volatile("" : : "r"(frames) : "memory");
}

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
        pthread_cleanup_push(restore_own_depth, &depth); \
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

/* The result waits in memory, because wipe_dead_frames would save a register in its own frame. */
#define PLAINLY(result, call) call
#define THEN_WIPE(result, call) VF_DETAIL_IF_VOID(result, (call), __extension__({ \
    __typeof__(NOT_VOID(result)) volatile kept = call; \
    if (!vf_is_test_thread) wipe_dead_frames(); \
    register __typeof__(NOT_VOID(result)) given = kept; \
    kept = 0; \
    given; }))

#define ENTRY(result, name, parameters, arguments, is_watched, around, pass) \
    result vf_entry_##name parameters { \
        const vf_spy_thunks *spy = NULL; \
        RETURN(result) !(is_watched) ? (pass##name arguments) \
            : around(result, (spy = atomic_load_explicit(&vf_spy_now, memory_order_acquire)) ? (vf_cancel_if_asked(VF_CANCELLATION_OF(name)), (spy->name) arguments) \
            : vf_route_##name arguments); \
    }

#define WRAPPER(result, name, parameters, arguments, symbol) \
    REAL(result, name, parameters, arguments, symbol) \
    ROUTE(result, name, parameters, arguments, vf_real_) \
    ENTRY(result, name, parameters, arguments, VF_IS_WATCHED(name), PLAINLY, vf_real_)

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
          atomic_load_explicit(&vf_test_redirects, memory_order_relaxed) && !vf_call_is_runners() && !vf_is_libc_code(CALLER), THEN_WIPE, \
          __lsan_disable && holds(loader_code, CALLER) ? vf_for_loader_##name arguments : vf_pass_) \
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
    ENTRY(result, name, parameters, arguments, vf_call_is_watched(), PLAINLY, pass) \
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

#define ORIGINAL_OF(result, ...) &VF_DETAIL_CAT(original_, VF_DETAIL_FIRST(__VA_ARGS__)),

// clang-format on

__attribute__((used)) static const char *const files_of_aliases[] = {
    &vf_has_aliases, &vf_has_file_aliases, &vf_has_narrow_aliases, &vf_has_refusals,
    &vf_has_wait_aliases};

/* What is found now need not be found again in each test's process, or in a signal handler. */
__attribute__((constructor(101))) static void find_originals(void) {
    static vf_original *const originals[] = {VF_DETAIL_LIBC(ORIGINAL_OF)};
    for (size_t i = 0; i < sizeof originals / sizeof *originals; i++)
        vf_original_function(originals[i]);
    survey_symbols();
}
