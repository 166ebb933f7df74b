/* Interrupts, crashes and the watchdog. */
#include "port/windows/windows.h"

enum { ABORT_CODE = 0x40000015, SPARE_STACK = 1 << 16 };
enum { WATCHDOG_MILLISECONDS = 20, REMAINING_LIFE_MILLISECONDS = 5000 };

static void (*crash_handler)(int code, bool overflowed_stack);
static void (*watchdog_tick)(void);
static HANDLE watchdog_thread, watchdog_stop;

static BOOL WINAPI on_console_event(DWORD event) {
    if (event != CTRL_C_EVENT) vf_interrupts->signal = SIGBREAK;
    vf_interrupts->has_come = true;
    return TRUE;
}

void vf_interrupts_catch(bool tests_run_here) {
    (void)tests_run_here;
    vf_interrupts = vf_shared_new(sizeof *vf_interrupts);
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void vf_interrupts_release(void) { SetConsoleCtrlHandler(on_console_event, FALSE); }

// NOLINTBEGIN(bugprone-signal-handler): Windows calls the handler of SIGABRT as a plain function
static void end_by_crash(DWORD code) {
    crash_handler((int)code, false);
    TerminateProcess(GetCurrentProcess(), code);
}

// NOLINTEND(bugprone-signal-handler)

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    end_by_crash(exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

/* This comes before any search for handlers, for which there may be no stack left. */
static LONG WINAPI on_first_chance(EXCEPTION_POINTERS *exception) {
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW)
        on_exception(exception);
    return EXCEPTION_CONTINUE_SEARCH;
}

static void on_abort(int number) {
    (void)number;
    end_by_crash(ABORT_CODE);
}

void vf_crashes_catch(void (*on_crash)(int code, bool overflowed_stack)) {
    crash_handler = on_crash;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetThreadStackGuarantee(&(ULONG){SPARE_STACK});
    AddVectoredExceptionHandler(0, on_first_chance);
    SetUnhandledExceptionFilter(on_exception);
    void (*const programs)(int) = signal(SIGABRT, on_abort);
    if (programs != SIG_DFL) signal(SIGABRT, programs);
}

static const char *exception_name(DWORD code) {
    switch (code) {
    case ABORT_CODE: return "abort";
    case SIGBREAK: return "Ctrl-Break";
    case EXCEPTION_ACCESS_VIOLATION: return "an access violation";
    case EXCEPTION_ILLEGAL_INSTRUCTION: return "an illegal instruction";
    case EXCEPTION_INT_DIVIDE_BY_ZERO: return "a division by zero";
    case EXCEPTION_STACK_OVERFLOW: return "a stack overflow";
    default: return NULL;
    }
}

void vf_describe_end(vf_text *out, vf_child_end end, int code) {
    if (end == VF_CHILD_EXITED)
        vf_text_printf(out, "exit status %d", code);
    else if (exception_name((DWORD)code))
        vf_text_add(out, exception_name((DWORD)code));
    else
        vf_text_printf(out, "exception 0x%08X", (unsigned)code);
}

static DWORD WINAPI end_process_later(void *unused) {
    (void)unused;
    Sleep(REMAINING_LIFE_MILLISECONDS);
    return (DWORD)TerminateProcess(GetCurrentProcess(), ABORT_CODE);
}

void vf_limit_remaining_life(void) { CreateThread(NULL, 0, end_process_later, NULL, 0, NULL); }

static DWORD WINAPI keep_watch(void *unused) {
    (void)unused;
    while (WaitForSingleObject(watchdog_stop, WATCHDOG_MILLISECONDS) == WAIT_TIMEOUT)
        watchdog_tick();
    return 0;
}

void vf_watchdog_start(void (*tick)(void)) {
    watchdog_tick = tick;
    watchdog_stop = CreateEventW(NULL, TRUE, FALSE, NULL);
    watchdog_thread = CreateThread(NULL, 0, keep_watch, NULL, 0, NULL);
}

void vf_watchdog_stop(void) {
    if (!watchdog_thread) return;
    SetEvent(watchdog_stop);
    WaitForSingleObject(watchdog_thread, INFINITE);
    CloseHandle(watchdog_thread);
    CloseHandle(watchdog_stop);
    watchdog_thread = NULL;
}
