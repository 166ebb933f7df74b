/* The system calls that a program makes by number. */
#include <sys/syscall.h>

#include "redirect/entry/aliases.h"
#include "redirect/entry/refusals.h"

const char vf_has_numbered_calls;

VF_ORIGINAL(syscall, "syscall");

long vf_real_syscall(long number, long a, long b, long c, long d, long e, long f) {
    return VF_CALL_ORIGINAL(syscall, vf_real_syscall)(number, a, b, c, d, e, f);
}

/* Libraries make these calls by number because libc has, or once had, no function for them. */
static bool touches_no_file(long number) {
    static const long harmless[] = {
        SYS_futex,  SYS_gettid,     SYS_getpid,        SYS_tgkill,        SYS_sched_yield,
        SYS_getcpu, SYS_membarrier, SYS_get_mempolicy, SYS_set_mempolicy, SYS_sched_getaffinity,
        SYS_mbind,  SYS_capget,     SYS_memfd_create,  SYS_mlock2,        SYS_sched_setaffinity,
        SYS_exit,   SYS_exit_group, SYS_rt_sigprocmask};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (number == harmless[i]) return true;
    return false;
}

/* A futex's deadline of this kind is a time that the caller read from the clock. */
static bool waits_for_deadline(long operation, long deadline) {
    enum { FUTEX_COMMAND = 0x7F, FUTEX_WAIT_UNTIL = 9 };
    return (operation & FUTEX_COMMAND) == FUTEX_WAIT_UNTIL && deadline != 0;
}

static long vf_alias_syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (!vf_call_is_watched()) return vf_real_syscall(number, a, b, c, d, e, f);
    // NOLINTBEGIN(performance-no-int-to-ptr): the arguments come as numbers.
    if (number == SYS_getrandom) return vf_entry_getrandom((void *)a, (size_t)b, (unsigned)c);
    if (number == SYS_clock_gettime && !VF_HAS_NARROW_OFFSETS)
        return vf_entry_clock_gettime((int)a, (struct timespec *)b);
    // NOLINTEND(performance-no-int-to-ptr)
    if (number == SYS_futex && waits_for_deadline(b, d) &&
        vf_is_refused("syscall(SYS_futex) with a deadline", VF_ON_CLOCK, 0))
        return -1;
    if (!touches_no_file(number)) {
        char name[32];
        snprintf(name, sizeof name, "syscall(%ld)", number);
        if (vf_is_refused(name, VF_ON_FILES, 0)) return -1;
    }
    return vf_real_syscall(number, a, b, c, d, e, f);
}
VF_EXPORT("syscall", vf_alias_syscall);
