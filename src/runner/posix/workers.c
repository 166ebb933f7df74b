/* Worker processes. Each takes the next job from a shared counter and sends its results down a
 * pipe; the parent puts them back in order. Workers stay small, so that their forks stay cheap. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/child.h"
#include "check/host.h"
#include "runner/posix/posix.h"

enum { READ_SIZE = 65536, TICK_MILLISECONDS = 50, NAP = 1000000 };

typedef struct {
    atomic_size_t next_job;
    atomic_bool closed;
} queue;

typedef struct {
    pid_t pid;
    vf_text
        inbox; /* results, each a vf_result and then its parts' bytes, in the order of their jobs */
    size_t counted, delivered; /* offsets into the inbox */
} worker;

typedef struct {
    const vf_jobs *jobs;
    queue *queue;
    size_t most_workers, worker_count, open_pipes;
    worker *workers;
    struct pollfd *pipes;
    size_t finished, due;
} crew;

/* How many of --jobs no worker is using. A sweep's first worker has its parent's, and it hires more
 * as they come free. */
static atomic_long *spare_jobs;

/* ---- In a worker ---- */

static struct {
    int channel;
    size_t job;
    queue *closes_on_failure;
    vf_text outbox;
} self = {.channel = -1};

void vf_worker_close_channel(void) {
    if (self.channel >= 0) close(self.channel);
}

void vf_worker_send(vf_result *result) {
    result->job = self.job;
    if (result->verdict == VF_FAILED && self.closes_on_failure)
        self.closes_on_failure->closed = true;
    vf_text_truncate(&self.outbox, 0);
    vf_text_add_bytes(&self.outbox, result, sizeof *result);
    for (vf_part part = 0; part < VF_PART_COUNT; part++)
        vf_text_add_bytes(&self.outbox, vf_text_chars(&result->parts[part]),
                          result->parts[part].count + 1);
    for (size_t sent = 0; sent < self.outbox.count;) {
        const ssize_t size =
            write(self.channel, self.outbox.items + sent, self.outbox.count - sent);
        if (size < 0 && errno != EINTR) _exit(VF_EXIT_INCOMPLETE);
        if (size > 0) sent += (size_t)size;
    }
}

VF_DETAIL_NORETURN static void work(const crew *team, int channel, pid_t parent) {
    static char line_buffer[BUFSIZ];
    vf_signals_release_interrupts();
    vf_keeper_begin(parent);
    vf_run_forget_record();
    vf_worker_close_channel();
    for (size_t i = 0; i < team->worker_count; i++)
        if (team->pipes[i].fd >= 0) close(team->pipes[i].fd);
    const int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDIN_FILENO && dup2(nothing, STDIN_FILENO) >= 0) close(nothing);
    setvbuf(stdout, line_buffer, _IOLBF, sizeof line_buffer);

    self.channel = channel;
    self.closes_on_failure = team->jobs->stop_at_failure ? team->queue : NULL;
    while (!team->queue->closed && !vf_interrupted()) {
        self.job = atomic_fetch_add(&team->queue->next_job, 1);
        if (self.job >= team->jobs->count) break;
        team->jobs->work(self.job, team->jobs->context);
    }
    _exit(0);
}

/* ---- In the parent ---- */

static bool hire(crew *team) {
    const pid_t parent = getpid();
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
    const size_t index = team->worker_count++;
    team->open_pipes++;
    team->pipes[index] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0) work(team, ends[1], parent);
    team->workers[index].pid = pid;
    close(ends[1]);
    return pid > 0;
}

static void hire_spares(crew *team) {
    while (team->worker_count < team->most_workers && !team->queue->closed &&
           team->queue->next_job < team->jobs->count) {
        long spare = *spare_jobs;
        if (spare <= 0) return;
        if (atomic_compare_exchange_weak(spare_jobs, &spare, spare - 1) && !hire(team))
            team->most_workers = team->worker_count;
    }
}

/* Returns the size of the whole result at that offset, or 0. Its parts point into the inbox. */
static size_t peek(const worker *from, size_t offset, vf_result *result) {
    size_t size = sizeof *result;
    if (from->inbox.count - offset < size) return 0;
    memcpy(result, from->inbox.items + offset, size);
    for (vf_part part = 0; part < VF_PART_COUNT; part++) {
        result->parts[part].items = from->inbox.items + offset + size;
        size += result->parts[part].count + 1;
        if (from->inbox.count - offset < size) return 0;
    }
    return size;
}

static size_t read_results(crew *team, size_t index) {
    worker *from = &team->workers[index];
    if (from->delivered > from->inbox.count / 2) {
        from->inbox.count -= from->delivered;
        memmove(from->inbox.items, from->inbox.items + from->delivered, from->inbox.count);
        from->counted -= from->delivered;
        from->delivered = 0;
    }
    VF_RESERVE(from->inbox, READ_SIZE);
    const ssize_t got =
        read(team->pipes[index].fd, from->inbox.items + from->inbox.count, READ_SIZE);
    if (got <= 0) {
        if (got < 0 && errno == EINTR) return 0;
        close(team->pipes[index].fd);
        team->pipes[index].fd = -1;
        if (--team->open_pipes > 0) ++*spare_jobs;
        return 0;
    }
    from->inbox.count += (size_t)got;
    vf_result result;
    for (size_t size; (size = peek(from, from->counted, &result)); from->counted += size) {
        team->finished += result.ends_job;
        if (result.verdict == VF_PROGRESS) team->jobs->receive(&result, team->jobs->context);
    }
    return (size_t)got;
}

/* Delivers the earliest result that has arrived, if its turn has come or nothing more will. */
static bool deliver_one(crew *team) {
    worker *earliest = NULL;
    vf_result result = {0}, candidate;
    size_t size = 0;
    for (worker *from = team->workers; from < team->workers + team->worker_count; from++) {
        const size_t candidate_size = peek(from, from->delivered, &candidate);
        if (candidate_size == 0 || (earliest && candidate.job >= result.job)) continue;
        earliest = from;
        result = candidate;
        size = candidate_size;
    }
    if (!earliest || (result.job != team->due && team->open_pipes > 0)) return false;
    earliest->delivered += size;
    team->due += result.ends_job;
    if (result.verdict != VF_PROGRESS) team->jobs->receive(&result, team->jobs->context);
    return true;
}

static void dismiss(const crew *team) {
    team->queue->closed = true;
    for (size_t i = 0; i < team->worker_count; i++)
        if (team->workers[i].pid > 0) kill(team->workers[i].pid, SIGTERM);
}

static void supervise(crew *team) {
    for (bool dismissed = false; team->open_pipes > 0;) {
        if (!dismissed && vf_interrupted()) {
            dismiss(team);
            dismissed = true;
        }
        hire_spares(team);
        size_t got = 0;
        if (poll(team->pipes, team->worker_count, TICK_MILLISECONDS) > 0)
            for (size_t i = 0; i < team->worker_count; i++)
                if (team->pipes[i].revents) got += read_results(team, i);
        while (deliver_one(team)) continue;
        team->jobs->tick(team->finished, team->jobs->context);
        /* Letting results gather spares the workers' cores a wake-up for each. */
        if (got > 0 && got < READ_SIZE / 4 && team->jobs->count - team->finished > 8) vf_sleep(NAP);
    }
}

size_t vf_workers_run(const vf_jobs *jobs) {
    const size_t wanted = jobs->count < vf_settings.jobs ? jobs->count : (size_t)vf_settings.jobs;
    crew team = {.jobs = jobs,
                 .most_workers = wanted,
                 .queue = vf_shared_new(sizeof(queue)),
                 .workers = vf_heap_zeroed(wanted * sizeof(worker), 1),
                 .pipes = vf_heap_allocate(wanted * sizeof(struct pollfd))};
    if (self.channel < 0) {
        if (!spare_jobs) spare_jobs = vf_shared_new(sizeof *spare_jobs);
        *spare_jobs = (long)vf_settings.jobs - 1;
    }
    if (wanted > 0 && !hire(&team))
        vf_complain("cannot start a worker process: %s", strerror(errno));
    supervise(&team);

    for (size_t i = 0; i < team.worker_count; i++) {
        while (team.workers[i].pid > 0 && waitpid(team.workers[i].pid, NULL, 0) < 0 &&
               errno == EINTR)
            continue;
        vf_text_free(&team.workers[i].inbox);
    }
    vf_heap_free(team.workers);
    vf_heap_free(team.pipes);
    vf_shared_free(team.queue, sizeof(queue));
    return team.finished;
}
