/* Telling a debugger from other tracers. */
#include <vfake/test.h>

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "port/port.h"

VF_SUITE("unit.port.debugger");

#if VF_LINUX_EXTRAS
enum { REFUSED = 2 };

static bool is_a_debugger(const char *tracer) {
    char own_name[16];
    prctl(PR_GET_NAME, own_name);
    prctl(PR_SET_NAME, tracer);
    const pid_t traced = fork();
    if (traced == 0) _exit(ptrace(PTRACE_TRACEME, 0, NULL, NULL) ? REFUSED : vf_under_debugger());
    int status = 0;
    VF_ASSERT_EQ(waitpid(traced, &status, 0), traced);
    prctl(PR_SET_NAME, own_name);
    VF_ASSERT(WIFEXITED(status));
    if (WEXITSTATUS(status) == REFUSED) vf_skip("ptrace is not allowed here");
    return WEXITSTATUS(status);
}

VF_TEST(is_known_by_its_name) {
    VF_ASSERT(is_a_debugger("gdb"));
    VF_ASSERT(is_a_debugger("lldb-server"));
    VF_ASSERT(!is_a_debugger("strace"));
}

VF_TEST(is_taken_as_absent_if_proc_cannot_be_read) {
    VF_ASSERT_EXITS(0, "",
                    (setrlimit(RLIMIT_NOFILE, &(struct rlimit){0}), _exit(vf_under_debugger())));
}
#endif
