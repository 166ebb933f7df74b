#include "port/branch.h"

#include <string.h>
#include <sys/stat.h>

#include "port/posix/posix.h"

/* A new descriptor takes the lowest free number, so the low ones are enough to watch. */
enum { WATCHED_DESCRIPTORS = 128 };

static pid_t original_process;
static bool was_open[WATCHED_DESCRIPTORS];

static bool find_open_descriptors(bool is_open[WATCHED_DESCRIPTORS]) {
    struct pollfd all[WATCHED_DESCRIPTORS];
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++) all[i] = (struct pollfd){.fd = i};
    if (poll(all, WATCHED_DESCRIPTORS, 0) < 0) return false;
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++) is_open[i] = !(all[i].revents & POLLNVAL);
    return !is_open[WATCHED_DESCRIPTORS - 1];
}

void vf_branch_prepare(void) { original_process = find_open_descriptors(was_open) ? getpid() : 0; }

static bool has_one_thread(void) {
    struct stat tasks; /* A folder has two links, and one more for each folder in it. */
    return VF_LINUX_EXTRAS && VF_OWN(stat, "/proc/self/task", &tasks) == 0 && tasks.st_nlink == 3;
}

/* A handler of SIGCHLD would see the copy end. */
static bool knows_of_no_child(void) {
    struct sigaction action;
    return sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_DFL &&
           VF_OWN(waitid, P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) < 0;
}

bool vf_branch_is_faithful(void) {
    const int saved_errno = errno;
    bool is_open[WATCHED_DESCRIPTORS];
    const bool is_faithful = getpid() == original_process && has_one_thread() &&
                             knows_of_no_child() && find_open_descriptors(is_open) &&
                             memcmp(is_open, was_open, sizeof is_open) == 0;
    errno = saved_errno;
    return is_faithful;
}

/* fork gives the child a new thread id, so it would no longer own the recursive mutexes that the
 * code under test holds. The bare system call keeps the id that glibc has cached, and runs no
 * handlers of pthread_atfork. musl's raise would then signal the original, so musl keeps fork. */
static pid_t copy_process(void) {
#if VF_LINUX_EXTRAS && defined(__GLIBC__) && !defined(__s390__)
    return (pid_t)syscall(SYS_clone, SIGCHLD, 0L, 0L, 0L, 0L);
#else
    return fork();
#endif
}

vf_branch_role vf_branch(int *status) {
    const int saved_errno = errno;
    pid_t copy = copy_process();
    while (copy > 0 && waitpid(copy, status, 0) < 0)
        if (errno != EINTR) copy = -1;
    errno = saved_errno;
    return copy == 0 ? VF_IS_BRANCH : copy > 0 ? VF_BRANCH_ENDED : VF_BRANCH_NOT_MADE;
}
