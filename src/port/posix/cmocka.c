/* What cmocka has no hook for: a failure in a group's tear-down, and the jump out of a test. */
#include "port/code.h"
#include "port/posix/optional.h"
#include "port/posix/posix.h"

bool vf_has_c_runner(void) {
    return VF_OPTIONAL(_cmocka_run_group_tests) || VF_OPTIONAL(srunner_create) ||
           VF_OPTIONAL(UnityBegin);
}

#ifdef __GLIBC__
static pid_t failed_process;

static void refuse_success(int status, void *unused) {
    (void)unused;
    if (status != 0 || getpid() != failed_process) return;
    fflush(NULL);
    fputs("vfake: a test failed as shown above, yet the exit status was 0; call vf_test_begin and "
          "vf_test_end in each test's fixtures, not the group's, and return cmocka's result\n",
          stderr);
    _exit(1);
}
#endif

void vf_keep_failure_from_being_lost(void) {
    if (!VF_OPTIONAL(_cmocka_run_group_tests)) return;
#ifdef __GLIBC__
    if (!failed_process) VF_OWN(on_exit, refuse_success, NULL);
    failed_process = getpid();
#endif
}

static void (*jump_watcher)(void);

void vf_on_cmocka_jump(void (*function)(void)) { jump_watcher = function; }

static void jump_as_cmocka_does(const char *name, const char *file, int line) {
    if (jump_watcher) jump_watcher();
    void (*cmockas)(const char *file, int line) = NULL;
    const void *address = dlsym(RTLD_NEXT, name);
    memcpy((void *)&cmockas, (const void *)&address, sizeof cmockas);
    cmockas(file, line);
}

/* cmocka's skip() and assertions call these two, and a program's definition comes before a shared
 * library's. */
void _skip(const char *file, int line);
void _fail(const char *file, int line);

__attribute__((weak)) void _skip(const char *file, int line) {
    jump_as_cmocka_does("_skip", file, line);
}

__attribute__((weak)) void _fail(const char *file, int line) {
    jump_as_cmocka_does("_fail", file, line);
}
