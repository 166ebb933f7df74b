/* A test's process is the program started again, in a job that ends whatever the test starts. */
#include "port/windows/windows.h"

enum { TICK_MILLISECONDS = 20, STOP_GRACE = VF_BILLION / 2, LONGEST_PATH = 32768 };

/* `main` runs again in the child, so it gets the environment and folder that it first had. */
static wchar_t *first_environment, first_folder[LONGEST_PATH], program_path[LONGEST_PATH];

/* One test's process runs at a time. */
static struct { HANDLE process, job, output, reader, handover; } spawned;

__attribute__((constructor)) static void note_how_program_started(void) {
    first_environment = GetEnvironmentStringsW();
    GetCurrentDirectoryW(LONGEST_PATH, first_folder);
    GetModuleFileNameW(NULL, program_path, LONGEST_PATH);
}

static DWORD WINAPI read_output(void *child) {
    char buffer[4096];
    for (DWORD size; ReadFile(spawned.output, buffer, sizeof buffer, &size, NULL);)
        vf_child_add_output(child, buffer, size);
    return 0;
}

static void close_spawned(void) {
    const HANDLE all[] = {spawned.process, spawned.job, spawned.output, spawned.reader,
                          spawned.handover};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i]) CloseHandle(all[i]);
    memset(&spawned, 0, sizeof spawned);
}

static bool start_suspended(PROCESS_INFORMATION *started) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    if (!CreatePipe(&spawned.output, &start.hStdOutput, &inherited, 0)) return false;
    SetHandleInformation(spawned.output, HANDLE_FLAG_INHERIT, 0);
    start.hStdError = start.hStdOutput;
    start.hStdInput = CreateFileW(L"NUL", GENERIC_READ, 0, &inherited, OPEN_EXISTING, 0, NULL);
    const bool has_started =
        CreateProcessW(program_path, GetCommandLineW(), NULL, NULL, TRUE,
                       CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT,
                       first_environment, first_folder, &start, started);
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    return has_started;
}

bool vf_test_process_start(vf_child *child, void (*carry_out)(void *request), void *request) {
    (void)carry_out;
    *child = (vf_child){0};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    PROCESS_INFORMATION started = {0};
    if (start_suspended(&started)) {
        spawned.process = started.hProcess;
        spawned.handover = vf_hand_over(started.dwProcessId, request);
        spawned.job = CreateJobObjectW(NULL, NULL);
        SetInformationJobObject(spawned.job, JobObjectExtendedLimitInformation, &limits,
                                sizeof limits);
        if (spawned.handover && AssignProcessToJobObject(spawned.job, spawned.process))
            spawned.reader = CreateThread(NULL, 0, read_output, child, 0, NULL);
        if (spawned.reader)
            ResumeThread(started.hThread);
        else
            TerminateProcess(spawned.process, 1);
        CloseHandle(started.hThread);
    }
    if (spawned.reader) return true;
    close_spawned();
    errno = EAGAIN;
    return false;
}

void vf_child_wait(vf_child *child, const _Atomic int64_t *own_deadline) {
    int64_t end_of_grace = 0;
    while (!child->end && WaitForSingleObject(spawned.process, TICK_MILLISECONDS) == WAIT_TIMEOUT) {
        if (!end_of_grace && vf_interrupts->has_come) end_of_grace = vf_now() + STOP_GRACE;
        const int64_t deadline = end_of_grace ? end_of_grace : *own_deadline;
        if (deadline && vf_now() >= deadline) child->end = VF_CHILD_TIMED_OUT;
    }
    DWORD code = 0;
    GetExitCodeProcess(spawned.process, &code);
    TerminateJobObject(spawned.job, 1);
    WaitForSingleObject(spawned.process, INFINITE);
    WaitForSingleObject(spawned.reader, INFINITE);
    close_spawned();

    /* An exception's code has a severity in its top two bits, and zeroes in the next two. */
    child->code = (int)code;
    if (!child->end && code >> 30 && !(code >> 28 & 3)) child->end = VF_CHILD_SIGNALLED;
    if (vf_interrupts->has_come) child->end = VF_CHILD_STOPPED;
}

void vf_test_process_exit(void) { exit(0); }

/* A child runs its own `main`, so it inherits no handlers. */
void vf_keep_exit_handlers_here(void) {}

void vf_on_any_exit(void (*function)(void)) { atexit(function); }

long vf_process_id(void) { return (long)GetCurrentProcessId(); }
