#include "children.h"

#include <fcntl.h>

vf_child run_child(void (*body)(void), int64_t time_limit) {
    const _Atomic int64_t deadline = time_limit ? vf_now() + time_limit : 0;
    vf_child child;
    const pid_t pid = vf_child_start(&child);
    if (pid == 0) {
        body();
        _exit(0);
    }
    VF_ASSERT_GT(pid, 0);
    vf_child_wait(&child, &deadline);
    vf_keep(child.output.items);
    return child;
}

void say(const char *text) { dprintf(STDOUT_FILENO, "%s", text); }

void hangs(void) {
    alarm(10);
    for (;;) pause();
}

void do_nothing(int signal) { (void)signal; }

void leaves_a_child(void) {
    const pid_t child = fork();
    if (child == 0) hangs();
    dprintf(STDOUT_FILENO, "%d", (int)child);
}

int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 64; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}
