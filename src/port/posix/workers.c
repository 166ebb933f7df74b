/* Worker processes, and the tests' processes that they start. */
#include "port/posix/posix.h"

enum { WORKER_READ_SIZE = 65536, WORKER_TICK_MILLISECONDS = 50 };

static int pipe_to_parent = -1;

int vf_worker_start(vf_worker *workers, size_t index) {
    static char line_buffer[BUFSIZ];
    const long parent = getpid();
    int ends[2];
    workers[index] = (vf_worker){.pid = -1, .pipe = -1};
    if (!vf_private_pipe(ends)) return -1;
    fflush(NULL);
    const pid_t pid = fork();
    workers[index] = (vf_worker){.pid = pid, .pipe = ends[0]};
    if (pid != 0) {
        close(ends[1]);
        return pid;
    }
    vf_interrupts_release();
    vf_supervisor_begin(parent);
    for (size_t i = 0; i <= index; i++)
        if (workers[i].pipe >= 0) close(workers[i].pipe);
    if (pipe_to_parent >= 0) close(pipe_to_parent);
    pipe_to_parent = ends[1];
    const int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDIN_FILENO && dup2(nothing, STDIN_FILENO) >= 0) close(nothing);
    setvbuf(stdout, line_buffer, _IOLBF, sizeof line_buffer);
    return 0;
}

void vf_worker_write(const char *bytes, size_t size) {
    for (size_t sent = 0; sent < size;) {
        const ssize_t written = write(pipe_to_parent, bytes + sent, size - sent);
        if (written < 0 && errno != EINTR) _Exit(1);
        if (written > 0) sent += (size_t)written;
    }
}

size_t vf_workers_read(vf_worker *workers, size_t count) {
    struct pollfd *pipes = vf_heap_allocate(count * sizeof *pipes);
    for (size_t i = 0; i < count; i++)
        pipes[i] = (struct pollfd){.fd = workers[i].pipe, .events = POLLIN};
    poll(pipes, (nfds_t)count, WORKER_TICK_MILLISECONDS);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        vf_worker *from = &workers[i];
        if (!pipes[i].revents) continue;
        VF_RESERVE(from->inbox, WORKER_READ_SIZE);
        const ssize_t size =
            read(from->pipe, from->inbox.items + from->inbox.count, WORKER_READ_SIZE);
        if (size > 0) {
            from->inbox.count += (size_t)size;
            total += (size_t)size;
        } else if (size == 0 || errno != EINTR) {
            close(from->pipe);
            from->pipe = -1;
        }
    }
    vf_heap_free(pipes);
    return total;
}

void vf_worker_ask_to_stop(const vf_worker *worker) {
    if (worker->pid > 0) kill(worker->pid, SIGTERM);
}

void vf_worker_join(vf_worker *worker) {
    while (worker->pid > 0 && waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR) continue;
    vf_text_free(&worker->inbox);
}

bool vf_test_process_start(vf_child *child, void (*carry_out)(void *request), void *request) {
    if (vf_child_start(child) != 0) return child->pid > 0;
    close(pipe_to_parent);
    pipe_to_parent = -1;
    vf_prepare_test_exit();
    carry_out(request);
    abort();
}

void *vf_spawned_request(void) { return NULL; }
