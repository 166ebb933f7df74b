/* How processes exit.
 *
 * A test's process must end by exit, so that coverage and leak reports are written. But it inherits
 * the handlers that `main` gave to atexit, and those may remove what later tests need. No call
 * takes a handler back, so this file defines atexit, and wraps each handler in a check of the
 * process. */
#include "port/posix/optional.h"
#include "port/posix/posix.h"

extern __attribute__((visibility("hidden"))) void *__dso_handle;
int __cxa_atexit(void (*function)(void *context), void *context, void *library);
VF_MAY_BE_MISSING int __llvm_profile_register_write_file_atexit(void);
VF_MAY_BE_MISSING int __llvm_profile_write_file(void);
VF_MAY_BE_MISSING void __gcov_exit(void);

typedef union {
    void (*function)(void);
    void *context;
} exit_handler;

static bool defines_atexit, program_has_begun, test_has_ended;
static pid_t owner_of_handlers;
static FILE *profile_lock;
static void (*exit_watcher)(void);
void (*vf_exec_watcher)(void);

static void run_anywhere(void *context) { (exit_handler){.context = context}.function(); }

static void run_in_owner(void *context) {
    if (!owner_of_handlers || getpid() == owner_of_handlers) run_anywhere(context);
}

int vf_at_exit(void (*function)(void)) {
    defines_atexit = true;
    return VF_OWN(__cxa_atexit,
                  program_has_begun && !owner_of_handlers ? run_in_owner : run_anywhere,
                  (exit_handler){function}.context, &__dso_handle);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((weak)) int(atexit)(void (*function)(void)) { return vf_at_exit(function); }

/* The program's exit handlers and destructors are code under test, and must reach its mocks. The
 * writers of coverage, which run after each of the two, must not. */
static void resume_program(void) { vf_own_depth = 0; }

__attribute__((destructor(101))) static void note_end_of_program(void) { vf_own_enter(); }

/* LLVM's runtime appends each process's profile to one file, with no lock. This lock is held until
 * the process has gone. */
static void take_turn_at_profile(void) {
    vf_own_enter();
    if (profile_lock) fcntl(fileno(profile_lock), F_SETLKW, &(struct flock){.l_type = F_WRLCK});
}

/* The handlers of sanitizers and coverage must run in every process, and they come before this. */
__attribute__((constructor(101))) static void note_start_of_program(void) {
    atexit(resume_program);
    if (VF_OPTIONAL(__llvm_profile_register_write_file_atexit))
        VF_OPTIONAL(__llvm_profile_register_write_file_atexit)();
    atexit(take_turn_at_profile);
    program_has_begun = true;
}

void vf_keep_exit_handlers_here(void) {
    owner_of_handlers = getpid();
    if (!profile_lock && (VF_OPTIONAL(__llvm_profile_write_file) || getenv("LLVM_PROFILE_FILE")))
        profile_lock = vf_temporary_file();
}

/* With static musl or clang's TSan, the linker takes another atexit. A test's process then stops
 * short of the inherited handlers. */
static void stop_before_inherited_handlers(void) {
    if (!test_has_ended) return;
    fflush(NULL);
    take_turn_at_profile();
    if (VF_OPTIONAL(__gcov_exit)) VF_OPTIONAL(__gcov_exit)();
    if (VF_OPTIONAL(__llvm_profile_write_file)) VF_OPTIONAL(__llvm_profile_write_file)();
    _exit(0);
}

void vf_prepare_test_exit(void) {
    if (!defines_atexit) atexit(stop_before_inherited_handlers);
}

void vf_test_process_exit(void) {
    test_has_ended = true;
    atexit(resume_program);
    exit(0);
}

void vf_exit_if_signal_could_pass(void) {
    enum { SOFTWARE_ERROR = 70 }; /* A test is unlikely to expect this status. */
    if (VF_OPTIONAL(srunner_create)) _exit(SOFTWARE_ERROR);
}

void vf_on_any_exit(void (*function)(void)) {
    exit_watcher = function;
    atexit(function);
#if VF_LINUX_EXTRAS
    VF_OWN(at_quick_exit, function);
#endif
}

#if VF_LINUX_EXTRAS
/* These two run no handlers, so a test that called one could end a --no-fork run with status 0. */
__attribute__((weak)) void(_Exit)(int status) {
    if (vf_before_abrupt_end) vf_before_abrupt_end();
    if (exit_watcher) exit_watcher();
    for (;;) syscall(SYS_exit_group, status);
}

__attribute__((weak)) void _exit(int status) { (_Exit)(status); }
#endif
