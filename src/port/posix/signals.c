/* Interrupts and crashes. */
#include "port/posix/posix.h"

enum { REMAINING_LIFE_SECONDS = 5 };

static const int interrupt_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD};
enum { INTERRUPT_COUNT = sizeof interrupt_signals / sizeof *interrupt_signals };

static struct sigaction before_interrupts[INTERRUPT_COUNT];
static pid_t interrupts_caught_by;
static bool holds_interrupts;

static void (*crash_handler)(int code, bool overflowed_stack);
static uintptr_t stack_top, stack_size;

static void on_interrupt(int number) {
    if (getpid() != interrupts_caught_by) { /* A test forked this process. */
        signal(number, SIG_DFL);
        raise(number);
    } else if (!vf_interrupts->has_come) {
        vf_interrupts->signal = number == SIGINT ? 0 : number;
        vf_interrupts->has_come = true;
    }
}

void vf_interrupts_catch(bool tests_run_here) {
    if (!interrupts_caught_by) vf_interrupts = vf_shared_new(sizeof *vf_interrupts);
    vf_interrupts->has_come = false;
    interrupts_caught_by = getpid();
    holds_interrupts = true;
    for (size_t i = 0; i < INTERRUPT_COUNT; i++) {
        const int number = interrupt_signals[i];
        const struct sigaction action = {.sa_handler = number == SIGCHLD ? SIG_DFL : on_interrupt,
                                         .sa_flags = SA_RESTART};
        struct sigaction *before = &before_interrupts[i];
        sigaction(number, NULL, before);
        if (number == SIGHUP && before->sa_handler == SIG_IGN) continue; /* It runs under nohup. */
        if (!tests_run_here || number == SIGINT ||
            (number != SIGCHLD && before->sa_handler == SIG_DFL))
            sigaction(number, &action, NULL);
    }
}

void vf_interrupts_release(void) {
    for (size_t i = 0; holds_interrupts && i < INTERRUPT_COUNT; i++)
        sigaction(interrupt_signals[i], &before_interrupts[i], NULL);
    holds_interrupts = false;
}

static void on_crash_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    const uintptr_t depth = stack_top - (uintptr_t)info->si_addr;
    if (vf_before_abrupt_end) vf_before_abrupt_end();
    crash_handler(number,
                  number == SIGSEGV && info->si_code > 0 && depth < stack_size + stack_size / 2);
    if (ftrylockfile(stdout) == 0) fflush(stdout); /* The last line may be unfinished. */
    raise(number);
}

void vf_crashes_catch(void (*on_crash)(int code, bool overflowed_stack)) {
    static char spare_stack[1 << 16];
    crash_handler = on_crash;
    struct rlimit limit;
    stack_top = (uintptr_t)__builtin_frame_address(0);
    stack_size = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
                     ? (uintptr_t)limit.rlim_cur
                     : 0;
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    vf_crashes_catch_again();
}

void vf_crashes_catch_again(void) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    const struct sigaction action = {
        .sa_sigaction = on_crash_signal,
        .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER)};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) {
        struct sigaction before;
        if (sigaction(crashes[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(crashes[i], &action, NULL);
    }
}

uint64_t vf_signals_blocked(void) {
    const int saved_errno = errno;
    sigset_t mask;
    uint64_t blocked = 0;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    for (int bit = 0; bit < 64; bit++)
        blocked |= (uint64_t)(sigismember(&mask, bit + 1) == 1) << bit;
    errno = saved_errno;
    return blocked;
}

void vf_signals_unblock_all_but(uint64_t blocked) {
    const uint64_t added = vf_signals_blocked() & ~blocked;
    sigset_t mask;
    sigemptyset(&mask);
    for (int bit = 0; bit < 64; bit++)
        if (added >> bit & 1) sigaddset(&mask, bit + 1);
    pthread_sigmask(SIG_UNBLOCK, &mask, NULL);
}

void vf_limit_remaining_life(void) {
    sigset_t only_alarm;
    sigemptyset(&only_alarm);
    sigaddset(&only_alarm, SIGALRM);
    signal(SIGALRM, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only_alarm, NULL);
    alarm(REMAINING_LIFE_SECONDS);
}

static const char *signal_name(int number) {
#define NAME(constant) \
    case constant: return #constant
    switch (number) {
        // clang-format off
        NAME(SIGABRT); NAME(SIGALRM); NAME(SIGBUS);  NAME(SIGFPE);
        NAME(SIGHUP);  NAME(SIGILL);  NAME(SIGINT);  NAME(SIGKILL);
        NAME(SIGPIPE); NAME(SIGQUIT); NAME(SIGSEGV); NAME(SIGSYS);
        NAME(SIGTERM); NAME(SIGTRAP); NAME(SIGUSR1); NAME(SIGUSR2);
        // clang-format on
    default: return NULL;
    }
#undef NAME
}

void vf_describe_end(vf_text *out, vf_child_end end, int code) {
    if (end == VF_CHILD_EXITED)
        vf_text_printf(out, "exit status %d", code);
    else if (signal_name(code))
        vf_text_printf(out, "signal %s", signal_name(code));
    else
        vf_text_printf(out, "signal %d", code);
}
