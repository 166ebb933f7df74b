/* Ctrl-C, crashes, and with --no-fork whatever else would end the program without a report. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "check/child.h"
#include "check/host.h"
#include "runner/posix/posix.h"
#include "runner/report.h"

enum { BILLION = 1000000000, SLACK = 50000000, GRACE = 500000000, LAST_WORDS_SECONDS = 5 };

#define WATCHDOG_SIGNAL (SIGRTMAX - 1) /* valgrind keeps SIGRTMAX */

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD};
static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
enum {
    INTERRUPT_COUNT = sizeof interrupts / sizeof *interrupts,
    CRASH_COUNT = sizeof crashes / sizeof *crashes
};

static struct sigaction before_interrupts[INTERRUPT_COUNT];
static bool holds_interrupts, forked_during_run;
static atomic_bool *interrupted;
static _Atomic(vf_run *) watched;
static pid_t runner_pid;
static uintptr_t stack_top, stack_size;
static timer_t watchdog;
static _Atomic int64_t watchdog_due;

const atomic_bool *vf_interrupt_flag(void) { return interrupted; }

bool vf_interrupted(void) { return *interrupted || vf_keeper_must_stop(); }

void vf_run_explain_signal(const vf_run *run, int signal, vf_text *cause) {
    if (signal == SIGABRT && run->outcome.abort_is_explained) return;
    vf_text_add(cause, "the test crashed with ");
    vf_describe_signal(cause, signal);
    vf_text_add(cause, run->overflowed_stack ? ": stack overflow\n" : "\n");
}

static bool is_running_here(void) {
    return vf_settings.no_fork && watched && getpid() == runner_pid;
}

/* The process is past saving, so this risks calls that a signal handler should avoid, under an
 * alarm. */
VF_DETAIL_NORETURN static void end_with_report(vf_text *cause) {
    signal(SIGALRM, SIG_DFL);
    alarm(LAST_WORDS_SECONDS);
    vf_own_enter();
    const vf_run *run = atomic_exchange(&watched, NULL);
    if (run && cause)
        vf_report_last_words(run, cause);
    else
        vf_report_end("interrupted");
    _exit(VF_EXIT_INCOMPLETE);
}

static void on_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    vf_own_enter();
    vf_run *run = watched;
    if (run) vf_captures_abandon();
    const uintptr_t depth = stack_top - (uintptr_t)info->si_addr;
    if (run && number == SIGSEGV && info->si_code > 0)
        run->overflowed_stack = depth < stack_size + stack_size / 2;
    if (run && is_running_here()) {
        vf_text cause = {0};
        vf_run_explain_signal(run, number, &cause);
        end_with_report(&cause);
    }
    if (run && ftrylockfile(stdout) == 0) fflush(stdout); /* the last, unfinished line */
    raise(number);
}

static void on_sanitizer_death(void) {
    if (watched) vf_captures_abandon();
    if (is_running_here()) end_with_report(&(vf_text){0});
}

static void on_exit_midway(void) {
    if (!is_running_here()) return;
    vf_text cause = {0};
    vf_text_add(&cause, "the test exited midway\n");
    end_with_report(&cause);
}

static void set_watchdog(int64_t due) {
    watchdog_due = due;
    timer_settime(
        watchdog, TIMER_ABSTIME,
        &(struct itimerspec){.it_value = {(time_t)(due / BILLION), (long)(due % BILLION)}}, NULL);
}

static void on_watchdog(int number) {
    (void)number;
    watchdog_due = 0;
    if (!is_running_here()) return;
    if (*interrupted) end_with_report(NULL);
    const vf_run *run = watched;
    if (vf_now() < run->deadline) {
        set_watchdog(run->deadline);
        return;
    }
    vf_text cause = {0};
    vf_run_explain_timeout(run, &cause);
    end_with_report(&cause);
}

static void on_interrupt(int number) {
    if (getpid() != runner_pid) { /* a process that a test forked */
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    if (!atomic_exchange(interrupted, true) && vf_settings.no_fork) set_watchdog(vf_now() + GRACE);
}

static void flush_report(void) {
    if (watched && vf_settings.no_fork)
        fflush(stdout); /* or the child's exit would print it again */
}

static void note_fork(void) { forked_during_run = true; }

void vf_end_if_forked(bool failed) {
    if (forked_during_run) _exit(failed);
}

void vf_signals_watch(vf_run *run) {
    forked_during_run = false;
    atomic_store_explicit(&watched, run, memory_order_release);
    if (!run || !vf_settings.no_fork || !run->limit || *interrupted) return;
    /* The slack lets a row of quick tests share one system call. */
    const int64_t due = atomic_load_explicit(&watchdog_due, memory_order_relaxed);
    if (due < run->deadline || due > run->deadline + SLACK) set_watchdog(run->deadline + SLACK);
}

static void catch_crashes(void) {
    static char spare_stack[1 << 16];
    static bool done;
    if (done) return;
    done = true;
    struct rlimit limit;
    stack_top = (uintptr_t)__builtin_frame_address(0);
    stack_size = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
                     ? (uintptr_t)limit.rlim_cur
                     : 0;
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);

    const struct sigaction action = {
        .sa_sigaction = on_crash,
        .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER)};
    for (size_t i = 0; i < CRASH_COUNT; i++) {
        struct sigaction before; /* a sanitizer's handler, or the program's, says more than ours */
        if (sigaction(crashes[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(crashes[i], &action, NULL);
    }
    pthread_atfork(flush_report, NULL, note_fork);
    vf_sanitizers_on_death(on_sanitizer_death);
    if (!vf_settings.no_fork) return;
    atexit(on_exit_midway);
    at_quick_exit(on_exit_midway);
}

void vf_signals_begin(void) {
    if (!interrupted) interrupted = vf_shared_new(sizeof *interrupted);
    *interrupted = false;
    runner_pid = getpid();
    catch_crashes();

    holds_interrupts = true;
    for (size_t i = 0; i < INTERRUPT_COUNT; i++) {
        const int number = interrupts[i];
        struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
        if (number == SIGCHLD) action.sa_handler = SIG_DFL;
        sigaction(number, NULL, &before_interrupts[i]);
        if (number == SIGHUP && before_interrupts[i].sa_handler == SIG_IGN) continue; /* nohup */
        if (!vf_settings.no_fork ||
            (number != SIGCHLD && before_interrupts[i].sa_handler == SIG_DFL) || number == SIGINT)
            sigaction(number, &action, NULL);
    }
    if (!vf_settings.no_fork) return;
    sigaction(WATCHDOG_SIGNAL,
              &(struct sigaction){.sa_handler = on_watchdog, .sa_flags = SA_RESTART | SA_ONSTACK},
              NULL);
    timer_create(CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = WATCHDOG_SIGNAL},
                 &watchdog);
}

void vf_signals_release_interrupts(void) {
    for (size_t i = 0; holds_interrupts && i < INTERRUPT_COUNT; i++)
        sigaction(interrupts[i], &before_interrupts[i], NULL);
    holds_interrupts = false;
}

void vf_signals_end(void) {
    if (vf_settings.no_fork) timer_delete(watchdog);
    watchdog_due = 0;
    vf_signals_release_interrupts();
}
