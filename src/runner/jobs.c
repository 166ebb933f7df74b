/* Running numbered jobs, in worker processes or one after another in this process. */
#include <errno.h>

#include "runner/runner.h"

#if VF_DETAIL_HAS_FORK

/* Each worker takes the next job from a shared counter and sends its results down a pipe, and the
 * parent puts them back in order. Workers stay small, so that their forks stay cheap. */

enum { SMALL_BATCH = 16384, BATCH_NAP = 1000000 };

typedef struct {
    atomic_size_t next_job;
    atomic_bool closed;
} job_queue;

/* An inbox holds results in the order of their jobs, each a vf_result and then its parts' bytes. */
typedef struct {
    size_t counted, delivered;
} inbox_offsets;

typedef struct {
    const vf_jobs *jobs;
    job_queue *queue;
    size_t most_workers, worker_count, open_pipes;
    vf_worker *workers;
    inbox_offsets *offsets;
    size_t finished, due;
} worker_team;

/* This counts the job slots that no worker is using. A sweep starts with its parent's job slot, and
 * takes more slots as other tests finish. */
static atomic_long *spare_slots;

/* ---- In a worker ---- */

static struct {
    const worker_team *team;
    size_t job;
    vf_text outbox;
} this_worker;

static void send_to_parent(vf_result *result) {
    vf_text *outbox = &this_worker.outbox;
    result->job = this_worker.job;
    if (result->verdict == VF_FAILED && this_worker.team->jobs->stop_at_failure)
        this_worker.team->queue->closed = true;
    vf_text_truncate(outbox, 0);
    vf_text_add_bytes(outbox, result, sizeof *result);
    for (vf_part part = 0; part < VF_PART_COUNT; part++)
        vf_text_add_bytes(outbox, vf_text_chars(&result->parts[part]),
                          result->parts[part].count + 1);
    vf_worker_write(outbox->items, outbox->count);
}

VF_DETAIL_NORETURN static void work_until_done(const worker_team *team) {
    vf_run_forget_record();
    this_worker.team = team;
    while (!team->queue->closed && !vf_interrupted()) {
        this_worker.job = atomic_fetch_add(&team->queue->next_job, 1);
        if (this_worker.job >= team->jobs->count) break;
        team->jobs->work(this_worker.job, team->jobs->context);
    }
    _Exit(0);
}

/* ---- In the parent ---- */

static bool start_worker(worker_team *team) {
    const int pid = vf_worker_start(team->workers, team->worker_count++);
    if (pid == 0) work_until_done(team);
    team->open_pipes++;
    return pid > 0;
}

static void start_spare_workers(worker_team *team) {
    while (team->worker_count < team->most_workers && !team->queue->closed &&
           team->queue->next_job < team->jobs->count) {
        long spare = *spare_slots;
        if (spare <= 0) return;
        if (atomic_compare_exchange_weak(spare_slots, &spare, spare - 1) && !start_worker(team))
            team->most_workers = team->worker_count;
    }
}

/* Returns the size of the whole result at that offset, or 0. Its parts point into the inbox. */
static size_t peek_result(const vf_text *inbox, size_t offset, vf_result *result) {
    size_t size = sizeof *result;
    if (inbox->count - offset < size) return 0;
    memcpy(result, inbox->items + offset, size);
    for (vf_part part = 0; part < VF_PART_COUNT; part++) {
        result->parts[part].items = inbox->items + offset + size;
        size += result->parts[part].count + 1;
        if (inbox->count - offset < size) return 0;
    }
    return size;
}

/* Counts the results that have come, passes progress on, and drops what has been delivered. */
static void count_arrivals(worker_team *team) {
    size_t open_pipes = 0;
    for (size_t i = 0; i < team->worker_count; i++) {
        vf_text *inbox = &team->workers[i].inbox;
        inbox_offsets *at = &team->offsets[i];
        open_pipes += team->workers[i].pipe >= 0;
        if (at->delivered > inbox->count / 2) {
            inbox->count -= at->delivered;
            memmove(inbox->items, inbox->items + at->delivered, inbox->count);
            *at = (inbox_offsets){.counted = at->counted - at->delivered};
        }
        vf_result result;
        for (size_t size; (size = peek_result(inbox, at->counted, &result)); at->counted += size) {
            team->finished += result.ends_job;
            if (result.verdict == VF_PROGRESS) team->jobs->receive(&result, team->jobs->context);
        }
    }
    *spare_slots += (long)(team->open_pipes - open_pipes) - (open_pipes == 0);
    team->open_pipes = open_pipes;
}

/* Delivers the earliest result that has arrived, if its turn has come or nothing more will. */
static bool deliver_one(worker_team *team) {
    inbox_offsets *earliest = NULL;
    vf_result result = {0}, next;
    size_t size = 0;
    for (size_t i = 0; i < team->worker_count; i++) {
        const size_t next_size =
            peek_result(&team->workers[i].inbox, team->offsets[i].delivered, &next);
        if (next_size == 0 || (earliest && next.job >= result.job)) continue;
        earliest = &team->offsets[i];
        result = next;
        size = next_size;
    }
    if (!earliest || (result.job != team->due && team->open_pipes > 0)) return false;
    earliest->delivered += size;
    team->due += result.ends_job;
    if (result.verdict != VF_PROGRESS) team->jobs->receive(&result, team->jobs->context);
    return true;
}

static void gather_results(worker_team *team) {
    for (bool dismissed = false; team->open_pipes > 0;) {
        if (!dismissed && vf_interrupted()) {
            dismissed = true;
            team->queue->closed = true;
            for (size_t i = 0; i < team->worker_count; i++)
                vf_worker_ask_to_stop(&team->workers[i]);
        }
        start_spare_workers(team);
        const size_t size = vf_workers_read(team->workers, team->worker_count);
        count_arrivals(team);
        while (deliver_one(team)) continue;
        team->jobs->tick(team->finished, team->jobs->context);
        /* After a small batch the parent sleeps, so that it doesn't wake up for every result. */
        if (size > 0 && size < SMALL_BATCH && team->jobs->count - team->finished > 8)
            vf_sleep(BATCH_NAP);
    }
}

static size_t run_in_workers(const vf_jobs *jobs) {
    const size_t wanted = jobs->count < vf_settings.jobs ? jobs->count : (size_t)vf_settings.jobs;
    worker_team team = {.jobs = jobs,
                        .most_workers = wanted,
                        .queue = vf_shared_new(sizeof(job_queue)),
                        .workers = vf_heap_allocate(wanted * sizeof(vf_worker)),
                        .offsets = vf_heap_zeroed(wanted * sizeof(inbox_offsets), 1)};
    if (!this_worker.team) {
        if (!spare_slots) spare_slots = vf_shared_new(sizeof *spare_slots);
        *spare_slots = (long)vf_settings.jobs - 1;
    }
    if (wanted > 0 && !start_worker(&team))
        vf_complain("cannot start a worker process: %s", strerror(errno));
    gather_results(&team);

    for (size_t i = 0; i < team.worker_count; i++) vf_worker_join(&team.workers[i]);
    vf_heap_free(team.workers);
    vf_heap_free(team.offsets);
    vf_shared_free(team.queue, sizeof(job_queue));
    return team.finished;
}

#endif

/* ---- Running jobs with or without workers ---- */

typedef struct {
    const vf_jobs *jobs;
    size_t job;
    bool failed;
} serial_loop;

static serial_loop *innermost_loop, *outermost_loop;

static void deliver(serial_loop *loop, vf_result *result) {
#if VF_DETAIL_HAS_FORK
    if (!vf_settings.no_fork) {
        send_to_parent(result);
        return;
    }
#endif
    result->job = loop->job;
    loop->failed |= result->verdict == VF_FAILED;
    loop->jobs->receive(result, loop->jobs->context);
}

void vf_emit(vf_result *result) { deliver(innermost_loop, result); }

void vf_emit_progress(const char *format, ...) {
    vf_result progress = {.verdict = VF_PROGRESS};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&progress.parts[VF_REPORT], format, arguments);
    va_end(arguments);
    deliver(outermost_loop, &progress);
    vf_result_free(&progress);
}

void vf_emit_fatal_result(vf_result *result) { deliver(outermost_loop, result); }

size_t vf_jobs_run(const vf_jobs *jobs) {
#if VF_DETAIL_HAS_FORK
    if (!vf_settings.no_fork) return run_in_workers(jobs);
#endif

    serial_loop loop = {.jobs = jobs}, *outer = innermost_loop, *outermost = outermost_loop;
    innermost_loop = &loop;
    if (!outer) outermost_loop = &loop;
    for (; loop.job < jobs->count && !(loop.failed && jobs->stop_at_failure); loop.job++) {
        jobs->work(loop.job, jobs->context);
        if (vf_interrupted()) break;
        jobs->tick(loop.job + 1, jobs->context);
    }
    innermost_loop = outer;
    outermost_loop = outermost;
    return loop.job;
}
