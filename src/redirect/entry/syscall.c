/* The system calls that a program makes by number. */
#include <sys/syscall.h>

#include "redirect/entry/aliases.h"
#include "redirect/entry/refusals.h"

const char vf_has_numbered_calls;

VF_ORIGINAL(syscall, "syscall");

long vf_real_syscall(long number, long a, long b, long c, long d, long e, long f) {
    return VF_CALL_ORIGINAL(syscall, vf_real_syscall)(number, a, b, c, d, e, f);
}

/* A futex's deadline of this kind is a time that the caller read from the clock. */
static bool waits_for_deadline(long operation, long deadline) {
    enum { FUTEX_COMMAND = 0x7F, FUTEX_WAIT_UNTIL = 9 };
    return (operation & FUTEX_COMMAND) == FUTEX_WAIT_UNTIL && deadline != 0;
}

static long vf_alias_syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (!vf_call_is_watched()) return vf_real_syscall(number, a, b, c, d, e, f);
    if (number == SYS_futex && waits_for_deadline(b, d) &&
        vf_is_refused("syscall(SYS_futex) with a deadline", VF_ON_CLOCK, 0))
        return -1;
    const int64_t result = vf_call_by_number(number, a, b, c, d, e, f);
    return result == VF_PASS ? vf_real_syscall(number, a, b, c, d, e, f) : (long)result;
}
VF_EXPORT("syscall", vf_alias_syscall);
