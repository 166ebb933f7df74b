/* A thread stops in a signal's handler. The signal is the one with which libc itself reaches every
 * thread, for setuid, since libc lets no thread block it. libc won't hand that signal out either,
 * so this file talks to the kernel. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "port/port.h"
#include "redirect/entry/ledger.h"

#ifdef __GLIBC__
enum { STOP_SIGNAL = 33 };
#else
enum { STOP_SIGNAL = 34 };
#endif

/* These count words from the start of mcontext_t. The general registers come first. */
#if defined(__x86_64__)
enum { FIRST_REGISTER = 0, REGISTERS = 16, RESULT = REG_RAX, SP = REG_RSP, PC = REG_RIP };
enum { CALL_LENGTH = 2, RED_ZONE = 128, RESULT_REPLACES_NUMBER = true };
#elif defined(__i386__)
enum { FIRST_REGISTER = REG_EDI, REGISTERS = 8, RESULT = REG_EAX, SP = REG_ESP, PC = REG_EIP };
enum { CALL_LENGTH = 2, RED_ZONE = 0, RESULT_REPLACES_NUMBER = true };
#elif defined(__aarch64__)
enum { FIRST_REGISTER = 1, REGISTERS = 32, RESULT = 1, SP = 32, PC = 33 };
enum { CALL_LENGTH = 4, RED_ZONE = 0, RESULT_REPLACES_NUMBER = false };
#else
enum { FIRST_REGISTER, REGISTERS = 0, RESULT = 0, SP = 0, PC = 0 };
enum { CALL_LENGTH, RED_ZONE = 0, RESULT_REPLACES_NUMBER = false };
#endif

enum { MOST_MACHINE_WORDS = 34 };

/* The kernel's headers have these, and musl comes without them. */
enum { FUTEX_SLEEP = 128, FUTEX_ROUSE = 129, HAS_RESTORER = 0x04000000 };

/* A thread has this many milliseconds to stop, or a tenth as many if it sleeps on. */
enum { PATIENCE = 5000, SLEEPER_COST = 10 };
enum { MOST_THREADS = 16384, MOST_ATTEMPTS = 200, LOOKS_AT_A_RUNNING_THREAD = 20 };

typedef struct {
    void (*handler)(int number, siginfo_t *details, void *context);
    unsigned long flags;
    void (*restorer)(void);
    uint32_t mask[2];
} kernel_action;

static vf_stopped_thread *threads;
static atomic_size_t thread_count;
static atomic_int stop_serial;
static kernel_action libcs_action;
static bool has_taken_signal;

__attribute__((weak)) void *__asan_get_current_fake_stack(void);

static long call_kernel(long number, long a, long b, long c, long d) {
    return vf_real_syscall(number, a, b, c, d, 0, 0);
}

static vf_stopped_thread *thread_with_id(long id) {
    for (size_t i = thread_count; i-- > 0;)
        if (threads[i].id == id) return &threads[i];
    return NULL;
}

/* SA_RESTART leaves out poll, sleep and their like, and the program must not see them fail. */
static void repeat_interrupted_call(const vf_stopped_thread *thread, uintptr_t *machine) {
    if (machine[PC] != thread->call.return_address || machine[RESULT] != (uintptr_t)-EINTR) return;
    machine[RESULT] =
        RESULT_REPLACES_NUMBER ? (uintptr_t)thread->call.number : thread->call.first_argument;
    machine[PC] -= CALL_LENGTH;
}

static bool range_has(vf_range range, uintptr_t address) {
    return address >= range.start && address < range.end;
}

/* Beneath a function of libc, the red zone has only stale words, which would hide leaks. */
static uintptr_t lowest_in_use(const uintptr_t *machine) {
    return machine[SP] - (vf_is_libc_code(vf_handle_to_pointer(machine[PC])) ? 0 : RED_ZONE);
}

/* Gives the lowest address in use on the stack that the thread left for its signal stack, or 0. The
 * kernel saved a ucontext_t near the top, which names the signal stack. The words are copied by the
 * kernel, since valgrind would object to a look at the unwritten ones. */
static uintptr_t find_interrupted_stack(vf_range stack, uintptr_t lowest) {
    enum { WORD = sizeof(uintptr_t), MACHINE = offsetof(ucontext_t, uc_mcontext) / WORD };
    enum {
        START = offsetof(ucontext_t, uc_stack.ss_sp) / WORD,
        SIZE = offsetof(ucontext_t, uc_stack.ss_size) / WORD
    };
    uintptr_t saved[MACHINE + MOST_MACHINE_WORDS];
    const long process = call_kernel(SYS_getpid, 0, 0, 0, 0);
    for (uintptr_t at = (stack.end - sizeof saved) / WORD * WORD; at >= lowest; at -= WORD) {
        const struct iovec to = {saved, sizeof saved},
                           from = {vf_handle_to_pointer(at), sizeof saved};
        if (vf_real_syscall(SYS_process_vm_readv, process, (long)&to, 1, (long)&from, 1, 0) < 0)
            for (size_t i = 0; i < sizeof saved / WORD; i++)
                saved[i] = ((const uintptr_t *)from.iov_base)[i];
        if (saved[START] == stack.start && saved[SIZE] == stack.end - stack.start &&
            !range_has(stack, saved[MACHINE + SP]))
            return lowest_in_use(saved + MACHINE);
    }
    return 0;
}

static void describe_this_thread(vf_stopped_thread *thread, const uintptr_t *machine,
                                 const stack_t *for_signals) {
    for (int i = 0; i != REGISTERS; i++) thread->registers[i] = machine[FIRST_REGISTER + i];
    thread->stack = lowest_in_use(machine);
    thread->signal_stack = thread->unused_signal_stack =
        vf_range_at(for_signals->ss_sp, for_signals->ss_size);
    if (range_has(thread->signal_stack, thread->stack)) {
        thread->unused_signal_stack.end = thread->stack;
        thread->stack = find_interrupted_stack(thread->signal_stack, thread->stack);
    }
    if (range_has(vf_given_stack, thread->stack)) {
        thread->given_stack = vf_given_stack;
        thread->unused_stack = (vf_range){vf_given_stack.start, thread->stack};
    }
    thread->descriptor = (uintptr_t)pthread_self();
    thread->fake_stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
    thread->ledger_changes = vf_ledger_changes;
}

static void stop_this_thread(int number, siginfo_t *details, void *context) {
    (void)number, (void)details;
    const int saved_errno = errno, serial = stop_serial;
    vf_stopped_thread *thread = thread_with_id(call_kernel(SYS_gettid, 0, 0, 0, 0));
    if (thread) {
        uintptr_t *machine = (void *)&((ucontext_t *)context)->uc_mcontext;
        describe_this_thread(thread, machine, &((ucontext_t *)context)->uc_stack);
        repeat_interrupted_call(thread, machine);
        thread->has_stopped = true;
        call_kernel(SYS_futex, (long)&thread->has_stopped, FUTEX_ROUSE, 1, 0);
        while (stop_serial == serial)
            call_kernel(SYS_futex, (long)&stop_serial, FUTEX_SLEEP, serial, 0);
    }
    errno = saved_errno;
}

static void set_action(const kernel_action *action, kernel_action *before) {
    call_kernel(SYS_rt_sigaction, STOP_SIGNAL, (long)action, (long)before, sizeof action->mask);
}

#ifdef __x86_64__
/* Other processors get this from the kernel. */
__attribute__((visibility("hidden"))) void vf_return_from_signal(void);
__asm__(".pushsection .text\nvf_return_from_signal: movq $15, %rax\nsyscall\n.popsection");
#endif

static void take_signal(void) {
    kernel_action action = {stop_this_thread, SA_SIGINFO | SA_RESTART, NULL, {~0U, ~0U}};
#ifdef __x86_64__
    action.flags |= HAS_RESTORER;
    action.restorer = vf_return_from_signal;
#endif
    set_action(&action, &libcs_action);
    has_taken_signal = true;
}

/* Ignoring a signal drops it from the threads that never took it. */
static void give_signal_back(void) {
    set_action(&(kernel_action){.handler = (struct sigaction){.sa_handler = SIG_IGN}.sa_sigaction},
               NULL);
    set_action(&libcs_action, NULL);
    has_taken_signal = false;
}

/* The file has "running", or the call's number, its six arguments, the stack pointer and the
 * address that it returns to. Gives whether the thread runs. */
static bool look_at_call(long tasks, pid_t id, vf_stopped_thread *out) {
    char path[32], text[256] = "", *rest = text;
    snprintf(path, sizeof path, "%d/syscall", (int)id);
    const long fd = call_kernel(SYS_openat, tasks, (long)path, O_RDONLY | O_CLOEXEC, 0);
    if (fd < 0) return false;
    call_kernel(SYS_read, fd, (long)text, sizeof text - 1, 0);
    call_kernel(SYS_close, fd, 0, 0, 0);
    if (!out || *text == 'r') return *text == 'r';
    out->call.number = strtol(rest, &rest, 10);
    out->call.first_argument = (uintptr_t)strtoull(rest, &rest, 16);
    for (int i = 0; i < 7; i++) out->call.return_address = (uintptr_t)strtoull(rest, &rest, 16);
    return false;
}

/* A thread that never takes the signal, such as an emulator's own, is waited for only once. */
static pid_t deaf_thread;

static void stop_thread(long tasks, pid_t id) {
    if (id == deaf_thread) return;
    if (!threads) threads = vf_pages_new(MOST_THREADS * sizeof *threads);
    if (!threads || thread_count == MOST_THREADS) return;
    if (!has_taken_signal) take_signal();
    vf_stopped_thread *thread = &threads[thread_count];
    *thread = (vf_stopped_thread){.id = id};
    /* A thread that is about to block gets the time to, so that its call is known. */
    for (unsigned i = 0; look_at_call(tasks, id, thread) && i < LOOKS_AT_A_RUNNING_THREAD; i++)
        vf_thread_back_off(UINT_MAX);
    thread_count++;

    const long process = call_kernel(SYS_getpid, 0, 0, 0, 0), millisecond[2] = {0, 1000000};
    bool exists = call_kernel(SYS_tgkill, process, id, STOP_SIGNAL, 0) == 0;
    for (int patience = PATIENCE; exists && patience > 0;) {
        call_kernel(SYS_futex, (long)&thread->has_stopped, FUTEX_SLEEP, false, (long)millisecond);
        if (thread->has_stopped) return;
        patience -= look_at_call(tasks, id, NULL) ? 1 : SLEEPER_COST;
        exists = call_kernel(SYS_tgkill, process, id, 0, 0) == 0;
    }
    if (exists) deaf_thread = id;
}

/* opendir would call malloc. */
static void stop_listed_threads(void) {
    const long self = call_kernel(SYS_gettid, 0, 0, 0, 0);
    const long tasks =
        call_kernel(SYS_openat, AT_FDCWD, (long)"/proc/self/task", O_RDONLY | O_CLOEXEC, 0);
    if (tasks < 0) return;
    struct dirent entries[4];
    for (long size;
         (size = call_kernel(SYS_getdents64, tasks, (long)entries, sizeof entries, 0)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent *entry = (const void *)((const char *)entries + at);
            const long id = strtol(entry->d_name, NULL, 10);
            if (id > 0 && id != self && !thread_with_id(id)) stop_thread(tasks, (pid_t)id);
            at += entry->d_reclen;
        }
    }
    call_kernel(SYS_close, tasks, 0, 0, 0);
}

static bool is_ledger_changing(void) {
    for (size_t i = 0; i < thread_count; i++)
        if (threads[i].ledger_changes) return true;
    return false;
}

vf_stopped_threads vf_stop_other_threads(void) {
    if (VF_SINGLE_THREADED || REGISTERS == 0) return (vf_stopped_threads){0};
    deaf_thread = 0;
    for (int attempt = 1;; attempt++) {
        /* A thread may start another before it stops. */
        for (size_t before = SIZE_MAX; before != thread_count;) {
            before = thread_count;
            stop_listed_threads();
        }
        if (!is_ledger_changing() || attempt == MOST_ATTEMPTS)
            return (vf_stopped_threads){threads, thread_count};
        vf_resume_other_threads();
        vf_thread_back_off(UINT_MAX);
    }
}

void vf_resume_other_threads(void) {
    if (!has_taken_signal) return;
    give_signal_back();
    thread_count = 0;
    stop_serial++;
    call_kernel(SYS_futex, (long)&stop_serial, FUTEX_ROUSE, INT_MAX, 0);
}
