/* Calls that would misbehave because of how the runner arranges processes. Each definition is weak,
 * so a mock or the redirect library takes its place. */
#include "port/posix/posix.h"

#if VF_LINUX_EXTRAS
#include <limits.h>

/* A test's process leads its own group, which would make setsid fail. */
__attribute__((weak)) pid_t setsid(void) {
    const bool steps_aside = vf_leader_of_test == getpid() && setpgid(0, getppid()) == 0;
    const pid_t session = (pid_t)syscall(SYS_setsid);
    if (steps_aside && session < 0) setpgid(0, 0);
    return session;
}

/* ---- exec, which could end a --no-fork run with status 0 ---- */

static bool is_executable(const char *path) {
    return syscall(SYS_faccessat, AT_FDCWD, path, X_OK) == 0;
}

static bool is_on_path(const char *name) {
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/bin:/usr/bin";; at++) {
        char path[PATH_MAX];
        const int length = (int)strcspn(at, ":");
        snprintf(path, sizeof path, "%.*s%s%s", length, at, length ? "/" : "", name);
        if (is_executable(path)) return true;
        at += length;
        if (!*at) return false;
    }
}

/* The last call is not marked as vfake's own, since after vfork the mark would stay in the parent.
 */
static int replace_program(const char *name, bool searches, char *const *words,
                           char *const *environment) {
    if (vf_exec_watcher &&
        (searches && !strchr(name, '/') ? is_on_path(name) : is_executable(name)))
        vf_exec_watcher();
    return searches ? execvpe(name, words, environment)
                    : (int)(syscall)(SYS_execve, name, words, environment);
}

static int replace_by_list(const char *name, bool searches, bool has_environment, const char *first,
                           va_list rest) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(counted, char *)) count++;
    va_end(counted);
    char **words = __builtin_alloca(count * sizeof *words);
    memcpy((void *)words, (const void *)&first, sizeof first);
    for (size_t i = 1; i < count; i++) words[i] = va_arg(rest, char *);
    return replace_program(name, searches, words,
                           has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_BY_LIST(function, searches, has_environment)                                 \
    __attribute__((weak)) int function(const char *name, const char *first, ...) {        \
        va_list rest;                                                                     \
        va_start(rest, first);                                                            \
        const int result = replace_by_list(name, searches, has_environment, first, rest); \
        va_end(rest);                                                                     \
        return result;                                                                    \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXEC_BY_LIST(execl, false, false)
EXEC_BY_LIST(execle, false, true)
EXEC_BY_LIST(execlp, true, false)

__attribute__((weak)) int execve(const char *name, char *const words[], char *const environment[]) {
    return replace_program(name, false, words, environment);
}

__attribute__((weak)) int execv(const char *name, char *const words[]) {
    return replace_program(name, false, words, environ);
}

__attribute__((weak)) int execvp(const char *name, char *const words[]) {
    return replace_program(name, true, words, environ);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif
