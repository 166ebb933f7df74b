/* Time, threads, the terminal and temporary files. */
#include "port/windows/windows.h"

enum { YIELDS = 16 };

static SRWLOCK wake_lock = SRWLOCK_INIT;
static CONDITION_VARIABLE woken = CONDITION_VARIABLE_INIT;
static atomic_uint wake_count;

int64_t vf_now(void) { return vf_os_monotonic_time() + 1; }

void vf_sleep(int64_t nanoseconds) { vf_os_sleep_until(vf_os_monotonic_time() + nanoseconds); }

bool vf_under_debugger(void) { return IsDebuggerPresent(); }

void vf_trap(void) { DebugBreak(); }

unsigned vf_core_count(void) { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

void vf_thread_back_off(unsigned attempt) { Sleep(attempt < YIELDS ? 0 : 1); }

/* Windows has no cancellation of threads. */
void vf_thread_block(unsigned wakes, void (*on_cancel)(void *context), void *context) {
    (void)on_cancel;
    (void)context;
    AcquireSRWLockExclusive(&wake_lock);
    while (wake_count == wakes) SleepConditionVariableSRW(&woken, &wake_lock, INFINITE, 0);
    ReleaseSRWLockExclusive(&wake_lock);
}

bool vf_thread_poll(bool (*ask)(void *question), void *question, void (*on_cancel)(void *context),
                    void *context) {
    (void)on_cancel;
    (void)context;
    if (ask(question)) return true;
    Sleep(1);
    return false;
}

unsigned vf_threads_wakes(void) { return wake_count; }

void vf_threads_wake(void) {
    AcquireSRWLockExclusive(&wake_lock);
    wake_count++;
    ReleaseSRWLockExclusive(&wake_lock);
    WakeAllConditionVariable(&woken);
}

void vf_thread_test_cancel(void) {}

void vf_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before;
    (void)in_parent;
    (void)in_child;
}

unsigned vf_terminal_width(FILE *stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD mode;
    if (!GetConsoleScreenBufferInfo(console, &screen) || !GetConsoleMode(console, &mode) ||
        !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        return 0;
    return (unsigned)screen.dwSize.X;
}

FILE *vf_divert_stdout(void) {
    fflush(stdout);
    FILE *real = _fdopen(_dup(_fileno(stdout)), "w");
    if (real) _dup2(_fileno(stderr), _fileno(stdout));
    return real;
}

const char *vf_temporary_folder(void) {
    static char systems[MAX_PATH + 1];
    const char *bazels = getenv("TEST_TMPDIR");
    if (bazels && *bazels) return bazels;
    GetTempPathA(sizeof systems, systems);
    return systems;
}

FILE *vf_temporary_file(void) {
    char path[MAX_PATH];
    errno = ENOENT;
    return GetTempFileNameA(vf_temporary_folder(), "vf", 0, path)
               ? _fsopen(path, "w+bDN", _SH_DENYNO)
               : NULL;
}

bool vf_stream_redirect(FILE *stream, FILE *file, int *saved) {
    *saved = _dup(_fileno(stream));
    return *saved >= 0 && _dup2(_fileno(file), _fileno(stream)) == 0;
}

void vf_stream_flush_with_kin(FILE *stream) {
    (void)stream;
    fflush(NULL);
}

void vf_stream_restore(FILE *stream, int saved) {
    _dup2(saved, _fileno(stream));
    _close(saved);
}

/* The C library has at most this many descriptors. */
enum { MOST_DESCRIPTORS = 8192 };

/* MinGW's import libraries lack CompareObjectHandles, which came with Windows 10. */
static bool are_one_file(int one, int other) {
    static BOOL(WINAPI * compare)(HANDLE, HANDLE);
    const intptr_t first = _get_osfhandle(one), second = _get_osfhandle(other);
    if (first < 0 || second < 0) return false;
    if (!compare)
        compare = (__typeof__(compare))(void (*)(void))GetProcAddress(
            GetModuleHandleA("kernelbase.dll"), "CompareObjectHandles");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers
    return compare && compare((HANDLE)first, (HANDLE)second);
}

void vf_duplicates_find(vf_duplicates *duplicates, FILE *stream) {
    const int saved_errno = errno, original = _fileno(stream);
    for (int descriptor = _fileno(stderr) + 1; descriptor < MOST_DESCRIPTORS; descriptor++)
        if (descriptor != original && are_one_file(descriptor, original))
            VF_PUSH(*duplicates, (struct vf_duplicate){descriptor, -1});
    errno = saved_errno;
}

void vf_duplicates_redirect(vf_duplicates *duplicates, FILE *file) {
    for (size_t i = 0; i < duplicates->count; i++) {
        struct vf_duplicate *duplicate = &duplicates->items[i];
        duplicate->saved = _dup(duplicate->descriptor);
        if (duplicate->saved >= 0) _dup2(_fileno(file), duplicate->descriptor);
    }
}

void vf_duplicates_restore(vf_duplicates *duplicates, FILE *file) {
    for (size_t i = 0; i < duplicates->count; i++) {
        const struct vf_duplicate duplicate = duplicates->items[i];
        if (duplicate.saved < 0) continue;
        if (are_one_file(duplicate.descriptor, _fileno(file)))
            _dup2(duplicate.saved, duplicate.descriptor);
        _close(duplicate.saved);
    }
    vf_heap_free(duplicates->items);
    *duplicates = (vf_duplicates){0};
}
