/* Signal handlers run inside a wrapper of the redirect's. It makes a handler the user's code even
 * when it interrupts vfake, and lets a wait on the clock know that one has run. */
#include "redirect/files/files.h"
#include "redirect/time/time.h"
#include "scope/scope.h"

typedef void (*detailed_handler)(int number, siginfo_t *details, void *context);

static struct {
    _Atomic(vf_detail_signal_handler) plain;
    _Atomic(detailed_handler) detailed;
    atomic_bool runs_once;
} handlers[NSIG];

/* ---- The kernel delivers a signal between two system calls, and never inside one. ---- */

/* Another provider may be waiting for the handler, and a crash can't wait at all. */
static bool is_put_off(int number, const siginfo_t *details) {
    const bool is_crash = number == SIGSEGV || number == SIGBUS || number == SIGILL ||
                          number == SIGFPE || number == SIGABRT || number == SIGTRAP;
    if (!vf_call_is_own() || !vf_is_serving || !vf_redirected()->is_in_memory || is_crash ||
        handlers[number].runs_once || vf_put_off_signals == VF_MOST_PUT_OFF)
        return false;
    vf_put_off_details[vf_put_off_signals++] = details ? *details : (siginfo_t){.si_signo = number};
    vf_signals_handled++;
    vf_last_signal = number;
    return true;
}

/* ---- The wrappers ---- */

/* A handler may leave by longjmp. So it runs as the program's code, outside any wait. */
static void vf_run_handler(int number, siginfo_t *details, void *context, bool is_detailed) {
    if (is_put_off(number, details)) return;
    vf_restore_signal_code(details);
    const unsigned origin = vf_origin_now();
    const bool interrupts = vf_call_is_own() && vf_redirect_is_on;
    const unsigned own_depth = vf_own_suspend();
    vf_signals_handled++;
    vf_last_signal = number;
    vf_wait *wait = vf_wait_step_out();
    if (is_detailed && details && details->si_code == SI_TIMER && !own_depth &&
        vf_lock_depth == 0) {
        vf_own_enter();
        vf_correct_overrun(details);
        vf_own_leave();
    }
    const unsigned added =
        vf_origin_of_handler[number] | (interrupts ? vf_origin_to_pass_on() | VF_INTERRUPTING : 0);
    vf_origin_bits |= added;
    const unsigned pauses = added & VF_CONFINED ? vf_swap_own_pauses(0) : 0;
    if (is_detailed)
        handlers[number].detailed(number, details, context);
    else
        handlers[number].plain(number);
    if (pauses) vf_swap_own_pauses(pauses);
    vf_origin_bits = origin | (vf_origin_now() & ~added);
    vf_wait_step_in(wait);
    vf_own_depth = own_depth;
}

static void vf_on_plain_signal(int number) { vf_run_handler(number, NULL, NULL, false); }

static void vf_on_detailed_signal(int number, siginfo_t *details, void *context) {
    vf_run_handler(number, details, context, true);
}

static bool needs_wrapping(vf_detail_signal_handler handler) {
    return handler != SIG_DFL && handler != SIG_IGN && handler != SIG_ERR &&
           handler != vf_on_plain_signal &&
           (vf_any_function)handler != (vf_any_function)vf_on_detailed_signal;
}

static bool is_followed(int number) { return number > 0 && number < NSIG && !vf_call_is_own(); }

int vf_pass_sigaction(int number, const struct sigaction *action, struct sigaction *before) {
    if (!is_followed(number)) return vf_real_sigaction(number, action, before);
    const vf_detail_signal_handler old_plain = handlers[number].plain;
    const detailed_handler old_detailed = handlers[number].detailed;
    struct sigaction wrapped;
    if (action && needs_wrapping(action->sa_handler)) {
        wrapped = *action;
        vf_origin_of_handler[number] = vf_origin_to_pass_on();
        handlers[number].runs_once = (unsigned)action->sa_flags & SA_RESETHAND;
        if (action->sa_flags & SA_SIGINFO) {
            handlers[number].detailed = action->sa_sigaction;
            wrapped.sa_sigaction = vf_on_detailed_signal;
        } else {
            handlers[number].plain = action->sa_handler;
            wrapped.sa_handler = vf_on_plain_signal;
            wrapped.sa_flags |=
                SA_SIGINFO; /* i386 saves the ucontext_t that stop.c reads only then. */
        }
        action = &wrapped;
    }
    const int result = vf_real_sigaction(number, action, before);
    if (result != 0 || !before) return result;
    if (before->sa_sigaction == vf_on_detailed_signal) before->sa_sigaction = old_detailed;
    if (before->sa_handler == vf_on_plain_signal) {
        before->sa_handler = old_plain;
        before->sa_flags &= ~SA_SIGINFO;
    }
    return 0;
}

VF_THREAD_LOCAL int vf_flags_of_signal = SA_RESTART;

vf_detail_signal_handler vf_pass_signal(int number, vf_detail_signal_handler handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = vf_flags_of_signal}, before;
    vf_flags_of_signal = SA_RESTART;
    if (handler == SIG_ERR) return errno = EINVAL, SIG_ERR;
    return vf_pass_sigaction(number, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

/* ---- Sending. The receiver may be in a wait, and time must stand still until it has heard. ----
 */

void vf_before_signal(void) {
    if (vf_call_is_watched()) vf_mappings_store_at_death();
}

static int after_sending(int result) {
    vf_waits_nudge();
    return result;
}

static bool went_to_main_thread(pid_t process, int number, int code, union sigval value) {
    return vf_call_is_watched() && vf_time_source().impl &&
           vf_signal_main_thread(process, number, code, value, 0);
}

int vf_pass_kill(pid_t process, int number) {
    vf_before_signal();
    const bool is_sent = went_to_main_thread(process, number, SI_USER, (union sigval){0});
    return after_sending(is_sent ? 0 : vf_real_kill(process, number));
}

int vf_pass_pthread_kill(pthread_t thread, int number) {
    vf_before_signal();
    return after_sending(vf_real_pthread_kill(thread, number));
}

int vf_pass_pthread_cancel(pthread_t thread) {
    vf_a_thread_was_cancelled = true;
    return after_sending(vf_real_pthread_cancel(thread));
}

VF_ORIGINAL(sigqueue, "sigqueue");
VF_ALIAS(int, sigqueue, (pid_t process, int number, union sigval value),
         after_sending(went_to_main_thread(process, number, SI_QUEUE, value)
                           ? 0
                           : VF_CALL_ORIGINAL(sigqueue, vf_alias_sigqueue)(process, number,
                                                                           value)));
