/* The system calls that a program makes by number. */
#include <sys/syscall.h>

#include "redirect/entry/aliases.h"
#include "redirect/entry/refusals.h"
#include "redirect/entry/serving.h"
#include "redirect/time/time.h"

const char vf_has_numbered_calls;

VF_ORIGINAL(syscall, "syscall");

long vf_real_syscall(long number, long a, long b, long c, long d, long e, long f) {
    return VF_CALL_ORIGINAL(syscall, vf_real_syscall)(number, a, b, c, d, e, f);
}

static bool is_futex(long number) {
#ifdef SYS_futex_time64
    if (number == SYS_futex_time64) return true;
#endif
    return number == SYS_futex;
}

/* SYS_futex takes a time of two words, which on a 32-bit system is not a struct timespec. */
static int64_t wait_on_futex(long number, const uint32_t *word, int operation, uint32_t value,
                             const void *time) {
    const long *words = time;
    const bool is_narrow = time && number == SYS_futex;
    const struct timespec wide = {.tv_sec = is_narrow ? words[0] : 0,
                                  .tv_nsec = is_narrow ? words[1] : 0};
    const vf_served_call call = vf_begin_serving("syscall(SYS_futex)", VF_NOT_CANCELLED);
    return vf_end_serving(vf_serve_futex(word, operation, value, is_narrow ? &wide : time), call,
                          -1);
}

static long call_futex(long number, long a, long b, long c, long d, long e, long f) {
    const uint32_t *word = vf_handle_to_pointer((uintptr_t)a);
    if (vf_futex_may_wait((int)b) && vf_call_is_watched()) {
        const int64_t result =
            wait_on_futex(number, word, (int)b, (uint32_t)c, vf_handle_to_pointer((uintptr_t)d));
        if (result != VF_PASS) return (long)result;
    }
    const int woken_here = vf_futex_wake(word, (int)b, (uint32_t)c);
    const long result = vf_real_syscall(number, a, b, c, d, e, f);
    return result < 0 ? result : result + woken_here;
}

static long vf_alias_syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (is_futex(number)) return call_futex(number, a, b, c, d, e, f);
    if (!vf_call_is_watched()) return vf_real_syscall(number, a, b, c, d, e, f);
    const int64_t result = vf_call_by_number(number, a, b, c, d, e, f);
    return result == VF_PASS ? vf_real_syscall(number, a, b, c, d, e, f) : (long)result;
}
VF_EXPORT("syscall", vf_alias_syscall);
