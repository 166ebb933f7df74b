/* Starting a child, collecting its output and waiting for its end. */
#include <vfake/check/containers.h>

#include "port/posix/posix.h"

enum { TICK_MILLISECONDS = 20, STOP_GRACE = VF_BILLION / 2 };

static struct {
    bool is_on;
    long parent;
    volatile sig_atomic_t got_sigterm;
    sigset_t mask_before, mask_while_waiting;
    struct sigaction sigterm_before;
} supervisor;

/* A program that ignores SIGCHLD, or reaps in a handler, would lose the status of our children. So
 * its disposition is set aside while we have any. */
static struct sigaction programs_sigchld;
static unsigned sigchld_users;
static atomic_flag sigchld_is_changing = ATOMIC_FLAG_INIT;

pid_t vf_leader_of_test;

static void note_signal(int number) {
    if (number == SIGTERM) supervisor.got_sigterm = 1;
}

static void use_sigchld(bool uses) {
    for (unsigned attempt = 0; atomic_flag_test_and_set(&sigchld_is_changing); attempt++)
        vf_thread_back_off(attempt);
    if (uses && sigchld_users++ == 0)
        sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &programs_sigchld);
    const bool gives_back = !uses && --sigchld_users == 0;
    const struct sigaction programs = programs_sigchld;
    if (gives_back) sigaction(SIGCHLD, &programs, NULL);
    atomic_flag_clear(&sigchld_is_changing);

    /* The program's own children may have ended meanwhile. */
    if (gives_back && (programs.sa_handler == SIG_IGN || (programs.sa_flags & SA_NOCLDWAIT)))
        while (waitpid(-1, NULL, WNOHANG) > 0) continue;
    else if (gives_back && programs.sa_handler != SIG_DFL)
        kill(getpid(), SIGCHLD);
}

static void give_signals_back_in_child(void) {
    sigaction(SIGCHLD, &programs_sigchld, NULL);
    sigchld_users = 0;
    atomic_flag_clear(&sigchld_is_changing);
    if (!supervisor.is_on) return;
    supervisor.is_on = false;
    vf_leader_of_test = getpid();
    setpgid(0, 0);
    sigaction(SIGTERM, &supervisor.sigterm_before, NULL);
    pthread_sigmask(SIG_SETMASK, &supervisor.mask_before, NULL);
}

void vf_supervisor_begin(long parent) {
    setpgid(0, 0);
    vf_adopt_orphans();
    supervisor.parent = parent;
    if (supervisor.is_on) return;
    supervisor.is_on = vf_is_forked_child = true;
    use_sigchld(true);
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGCHLD, &action, NULL);
    sigaction(SIGTERM, &action, &supervisor.sigterm_before);

    /* SIGCHLD is let in only during a wait, so that it cannot slip in just before one. */
    pthread_sigmask(SIG_BLOCK, NULL, &supervisor.mask_before);
    sigset_t mask = supervisor.mask_before;
    sigdelset(&mask, SIGTERM);
    sigaddset(&mask, SIGCHLD);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    sigdelset(&mask, SIGCHLD);
    supervisor.mask_while_waiting = mask;
}

bool vf_supervisor_must_stop(void) {
    return supervisor.is_on && (supervisor.got_sigterm || getppid() != supervisor.parent);
}

int vf_child_start(vf_child *child) {
    int ends[2];
    *child = (vf_child){.pid = -1};
    if (!vf_private_pipe(ends)) return -1;
    use_sigchld(true);
    child->pid = fork();
    const int fork_errno = errno;
    if (child->pid == 0) {
        vf_is_forked_child = true;
        give_signals_back_in_child();
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
    }
    close(ends[1]);
    if (child->pid <= 0) close(ends[0]);
    if (child->pid < 0) use_sigchld(false);
    child->output_pipe = ends[0];
    errno = fork_errno;
    return child->pid;
}

void vf_child_expect_death(void) {
    vf_die_with_parent();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

typedef struct {
    int descriptor;
    off_t offset;
} inherited_file;

static VF_ARRAY(inherited_file) inherited_files;

/* exit seeks each input stream back over what it has read ahead, and the parent shares that offset.
 * A file that is opened anew has an offset of its own. */
static void reopen_unused_files(void) {
    fflush(NULL);
    for (size_t i = 0; i < inherited_files.count; i++) {
        const inherited_file file = inherited_files.items[i];
        const int flags = fcntl(file.descriptor, F_GETFL) & (O_ACCMODE | O_APPEND);
        if (flags == O_WRONLY || lseek(file.descriptor, 0, SEEK_CUR) != file.offset) continue;
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", file.descriptor);
        const int own = open(path, flags);
        if (own < 0) continue;
        lseek(own, file.offset, SEEK_SET);
        dup2(own, file.descriptor);
        close(own);
    }
}

void vf_child_spare_inputs(void) {
    inherited_files.count = 0;
    DIR *folder = opendir("/dev/fd");
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        const off_t offset = *entry->d_name == '.' ? 0 : lseek(descriptor, 0, SEEK_CUR);
        if (offset > 0) VF_PUSH(inherited_files, (inherited_file){descriptor, offset});
    }
    closedir(folder);
    atexit(reopen_unused_files);
}

/* Reads once. At the end of the output, it closes the pipe. */
static void collect_output(vf_child *child) {
    char buffer[4096];
    const ssize_t size = read(child->output_pipe, buffer, sizeof buffer);
    if (size > 0) vf_child_add_output(child, buffer, (size_t)size);
    if (size > 0 || (size < 0 && errno == EINTR)) return;
    close(child->output_pipe);
    child->output_pipe = -1;
}

/* It waits for a tick at most, since a grandchild may keep the pipe open after the child has gone.
 */
static void await_news(vf_child *child) {
    struct pollfd output = {.fd = child->output_pipe, .events = POLLIN};
    const struct timespec tick = {.tv_nsec = TICK_MILLISECONDS * 1000000L};
    if (output.fd < 0)
        pselect(0, NULL, NULL, NULL, &tick, &supervisor.mask_while_waiting);
    else if (poll(&output, 1, TICK_MILLISECONDS) > 0)
        collect_output(child);
}

void vf_child_wait(vf_child *child, const _Atomic int64_t *own_deadline) {
    int status = 0;
    pid_t ended = 0;
    for (int64_t end_of_grace = 0; ended == 0 || (ended < 0 && errno == EINTR);) {
        if (!end_of_grace && vf_supervisor_must_stop()) end_of_grace = vf_now() + STOP_GRACE;
        const int64_t deadline = end_of_grace ? end_of_grace : supervisor.is_on ? *own_deadline : 0;
        const bool is_late = deadline && vf_now() >= deadline;
        const bool can_block = is_late || (!supervisor.is_on && child->output_pipe < 0);
        if (is_late && kill(child->pid, SIGKILL) == 0) child->end = VF_CHILD_TIMED_OUT;
        if (!can_block) await_news(child);
        ended = waitpid(child->pid, &status, can_block ? 0 : WNOHANG);
    }
    use_sigchld(false);
    if (supervisor.is_on) {
        kill(-child->pid, SIGKILL);
        vf_kill_orphans();
    }
    if (child->output_pipe >= 0) fcntl(child->output_pipe, F_SETFL, O_NONBLOCK);
    while (child->output_pipe >= 0) collect_output(child);

    child->code = ended < 0 ? -1 : WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (vf_supervisor_must_stop()) child->end = VF_CHILD_STOPPED;
    if (child->end == VF_CHILD_EXITED && WIFSIGNALED(status)) child->end = VF_CHILD_SIGNALLED;
}
