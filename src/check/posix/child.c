#include "check/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/host.h"
#include "check/scope.h"

enum { KEPT_AT_EACH_END = 8 << 20, GRACE = 500000000, BILLION = 1000000000 };

static const int keeper_signals[] = {SIGCHLD, SIGTERM};

static bool is_keeper;
static volatile sig_atomic_t must_stop;
static sigset_t mask_before, mask_while_waiting;
static struct sigaction actions_before[2];

static void on_keeper_signal(int signal) {
    if (signal == SIGTERM) must_stop = 1;
}

/* Undoes what an inherited keeper did to the signals. */
static void stop_being_keeper(void) {
    if (!is_keeper) return;
    is_keeper = false;
    for (size_t i = 0; i < 2; i++) sigaction(keeper_signals[i], &actions_before[i], NULL);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
}

void vf_keeper_begin(pid_t parent) {
    setpgid(0, 0);
    if (!is_keeper) {
        sigset_t blocked;
        sigemptyset(&blocked);
        sigprocmask(SIG_BLOCK, NULL, &mask_before);
        mask_while_waiting = mask_before;
        for (size_t i = 0; i < 2; i++) {
            sigaddset(&blocked, keeper_signals[i]);
            sigdelset(&mask_while_waiting, keeper_signals[i]);
            sigaction(keeper_signals[i], &(struct sigaction){.sa_handler = on_keeper_signal},
                      &actions_before[i]);
        }
        sigprocmask(SIG_BLOCK, &blocked, NULL);
    }
    is_keeper = vf_is_forked_child = true;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) must_stop = 1;
}

bool vf_keeper_must_stop(void) {
    sigset_t pending;
    return must_stop ||
           (is_keeper && sigpending(&pending) == 0 && sigismember(&pending, SIGTERM) == 1);
}

pid_t vf_child_start(vf_child *child) {
    int ends[2];
    *child = (vf_child){.pid = -1};
    if (pipe2(ends, O_CLOEXEC) != 0) return -1;
    child->pid = fork();
    const int fork_errno = errno;
    if (child->pid == 0) {
        vf_is_forked_child = true;
        if (is_keeper) setpgid(0, 0);
        stop_being_keeper();
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
    }
    close(ends[1]);
    if (child->pid <= 0) close(ends[0]);
    child->output_pipe = ends[0];
    errno = fork_errno;
    return child->pid;
}

static void drop_middle(vf_text *output) {
    static const char notice[] = "\n... output left out ...\n";
    char *notice_at = output->items + KEPT_AT_EACH_END;
    memcpy(notice_at, notice, sizeof notice - 1);
    memmove(notice_at + sizeof notice - 1, output->items + output->count - KEPT_AT_EACH_END,
            KEPT_AT_EACH_END);
    vf_text_truncate(output, 2 * (size_t)KEPT_AT_EACH_END + sizeof notice - 1);
}

/* Reads once; at the end of the output, closes the pipe. */
static void collect(vf_child *child) {
    char buffer[4096];
    const ssize_t size = read(child->output_pipe, buffer, sizeof buffer);
    if (size > 0) vf_text_add_bytes(&child->output, buffer, (size_t)size);
    if (child->output.count > 3 * (size_t)KEPT_AT_EACH_END) drop_middle(&child->output);
    if (size > 0 || (size < 0 && errno == EINTR)) return;
    close(child->output_pipe);
    child->output_pipe = -1;
}

/* As a subreaper, the keeper inherits every orphan of its child, even one that left the group. */
static void kill_orphans(void) {
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        char *word = NULL;
        size_t capacity = 0;
        FILE *children = fopen("/proc/thread-self/children", "r");
        if (!children) return;
        while (getdelim(&word, &capacity, ' ', children) > 0) {
            const pid_t orphan = (pid_t)strtol(word, NULL, 10);
            if (orphan > 0 && kill(orphan, SIGKILL) == 0) waitpid(orphan, NULL, 0);
        }
        const bool any = word && *word;
        free(word);
        fclose(children);
        if (!any) return;
    }
}

/* Returns the status, and sets `end` if the child had to be killed. */
static int wait_as_keeper(vf_child *child, const _Atomic int64_t *own_deadline) {
    int status = 0;
    int64_t end_of_grace = 0;
    do {
        const int64_t now = vf_now();
        if (!end_of_grace && (must_stop || (child->output.count && vf_keeper_must_stop())))
            end_of_grace = now + GRACE;
        const int64_t deadline = end_of_grace ? end_of_grace : *own_deadline;
        if (deadline && now >= deadline) {
            child->end = VF_CHILD_TIMED_OUT;
            kill(child->pid, SIGKILL);
            waitpid(child->pid, &status, 0);
            break;
        }
        const struct timespec left = {(time_t)((deadline - now) / BILLION),
                                      (long)((deadline - now) % BILLION)};
        struct pollfd output = {.fd = child->output_pipe, .events = POLLIN};
        if (ppoll(&output, 1, deadline ? &left : NULL, &mask_while_waiting) > 0) collect(child);
    } while (waitpid(child->pid, &status, WNOHANG) == 0);

    if (must_stop || end_of_grace) child->end = VF_CHILD_STOPPED;
    kill(-child->pid, SIGKILL);
    kill_orphans();
    return status;
}

/* With no SIGCHLD to wake it, it looks now and then: a grandchild may keep the pipe open. Returns
 * false if SIGCHLD is ignored, or someone else took the status. */
static bool wait_plainly(vf_child *child, int *status) {
    for (;;) {
        struct pollfd output = {.fd = child->output_pipe, .events = POLLIN};
        if (output.fd >= 0 && poll(&output, 1, 20) > 0) collect(child);
        const pid_t ended = waitpid(child->pid, status, child->output_pipe >= 0 ? WNOHANG : 0);
        if (ended > 0 || (ended < 0 && errno != EINTR)) return ended > 0;
    }
}

void vf_child_wait(vf_child *child, const _Atomic int64_t *deadline) {
    int status = is_keeper ? wait_as_keeper(child, deadline) : 0;
    const bool has_status = is_keeper || wait_plainly(child, &status);
    if (child->output_pipe >= 0) fcntl(child->output_pipe, F_SETFL, O_NONBLOCK);
    while (child->output_pipe >= 0) collect(child);
    if (!has_status) child->code = -1;
    if (!has_status || child->end != VF_CHILD_EXITED) return;
    if (WIFSIGNALED(status)) child->end = VF_CHILD_SIGNALLED;
    child->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

static const char *signal_name(int signal) {
#define NAME(constant) \
    case constant: return #constant
    switch (signal) {
        NAME(SIGABRT);
        NAME(SIGALRM);
        NAME(SIGBUS);
        NAME(SIGFPE);
        NAME(SIGHUP);
        NAME(SIGILL);
        NAME(SIGINT);
        NAME(SIGKILL);
        NAME(SIGPIPE);
        NAME(SIGQUIT);
        NAME(SIGSEGV);
        NAME(SIGSYS);
        NAME(SIGTERM);
        NAME(SIGTRAP);
        NAME(SIGUSR1);
        NAME(SIGUSR2);
    default: return NULL;
    }
#undef NAME
}

void vf_describe_signal(vf_text *out, int signal) {
    if (signal_name(signal))
        vf_text_printf(out, "signal %s", signal_name(signal));
    else
        vf_text_printf(out, "signal %d", signal);
}

void vf_describe_end(vf_text *out, vf_child_end end, int code) {
    if (end == VF_CHILD_EXITED)
        vf_text_printf(out, "exit status %d", code);
    else
        vf_describe_signal(out, code);
}

void *vf_shared_new(size_t size) {
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) return memory;
    perror("vfake: cannot map shared memory");
    abort();
}

void vf_shared_free(void *memory, size_t size) { munmap(memory, size); }
