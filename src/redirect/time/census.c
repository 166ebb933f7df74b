/* Whether the threads and the descendants that have no seat are blocked, and for how long. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "redirect/entry/entry.h"
#include "redirect/time/room.h"
#include "scope/scope.h"

/* ---- One thread ---- */

/* The state follows the thread's name, which is in parentheses and may hold any character. */
static char state_of(pid_t process, pid_t thread) {
    char status[64];
    vf_read_proc(process, "task/%d/stat", thread, status, sizeof status);
    const char *name_end = strrchr(status, ')');
    if (!name_end) return 'R';
    return name_end[2];
}

static bool is_output_of_test(pid_t process, int fd) {
    const struct stat theirs = vf_status_of_descriptor(process, fd);
    for (int own = STDOUT_FILENO; theirs.st_ino && own <= STDERR_FILENO; own++) {
        const struct stat ours = vf_status_of_descriptor(getpid(), own);
        if (ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino) return true;
    }
    return false;
}

/* The runner drains the test's output, so a thread that waits to write it is about to go on. */
static bool is_blocked_in(pid_t process, pid_t thread, const vf_system_call *call) {
    if (call->blocking == VF_ON_OUTPUT && is_output_of_test(process, (int)call->arguments[0]))
        return false;
    return call->blocking == VF_ON_FUTEX || strchr("SZ", state_of(process, thread));
}

/* A thread that waits for the library's lock naps, but is about to go on. */
bool vf_thread_is_blocked(pid_t thread) {
    if (vf_lock_contenders > 0) return false;
    const vf_system_call call = vf_system_call_of(getpid(), thread);
    return is_blocked_in(getpid(), thread, &call) && vf_lock_contenders == 0;
}

/* Linux has a clock of processor time for each thread, but only its own process may read it. */
static uint64_t processor_time(pid_t thread) {
    enum { EXACT_AND_OF_THREAD = 6 };
    struct timespec time = {0};
    clock_gettime((clockid_t)(~(unsigned)thread << 3 | EXACT_AND_OF_THREAD), &time);
    return (uint64_t)vf_nanoseconds_of(time);
}

static uint64_t times_blocked(pid_t process, pid_t thread) {
    static const char key[] = "\nvoluntary_ctxt_switches:";
    char status[4096];
    vf_read_proc(process, "task/%d/status", thread, status, sizeof status);
    const char *line = strstr(status, key);
    return line ? strtoull(line + strlen(key), NULL, 10) : 0;
}

static uint64_t signature_of(pid_t thread, uint64_t work) {
    return vf_hash_number(work ^ vf_hash_number((uint64_t)thread));
}

/* ---- Quick questions about this process ---- */

bool vf_has_child(void) {
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

/* A folder has two links, and one more for each folder in it. */
bool vf_has_only_threads(unsigned count) {
    struct stat tasks;
    return VF_SINGLE_THREADED || (stat("/proc/self/task", &tasks) == 0 &&
                                  tasks.st_nlink == count + vf_own_thread_count + 2);
}

typedef struct {
    bool (*is_parked)(pid_t thread);
    uint64_t work;
} thread_survey;

static bool add_if_blocked(int thread, void *context) {
    thread_survey *survey = context;
    if (thread == vf_thread_id() || survey->is_parked(thread) ||
        vf_facts_of_thread(thread).kind == VF_OWN_THREAD)
        return true;
    if (!vf_thread_is_blocked(thread)) return false;
    survey->work += signature_of(thread, processor_time(thread));
    return true;
}

bool vf_await_other_threads(bool (*is_parked)(pid_t thread)) {
    static VF_THREAD_LOCAL uint64_t last_work;
    const int64_t limit = vf_real_now() + VF_SECOND / 5;
    for (; vf_real_now() < limit; sched_yield()) {
        thread_survey survey = {is_parked, 1};
        if (!vf_each_thread(getpid(), add_if_blocked, &survey)) continue;
        if (survey.work == last_work) return true;
        last_work = survey.work;
    }
    return false;
}

/* ---- The census ---- */

static VF_ARRAY(pid_t) live_children;

static struct {
    pid_t thread;
    uint64_t work, seen_at;
} last_runner;

static void note_runner(pid_t thread, uint64_t work) {
    last_runner.thread = thread;
    last_runner.work = work;
    last_runner.seen_at = (uint64_t)vf_real_now();
}

/* Each file in /proc takes a descriptor for a moment, which a running thread could notice. So
 * nothing is opened while the thread that ran last time has kept a processor busy since. */
static bool last_runner_goes_on(bool (*is_parked)(pid_t thread)) {
    const pid_t thread = last_runner.thread;
    if (!thread) return false;
    const uint64_t work = last_runner.work, seen_at = last_runner.seen_at;
    note_runner(thread, processor_time(thread));
    if (is_parked(thread) || last_runner.work <= work + (last_runner.seen_at - seen_at) / 2)
        last_runner.thread = 0;
    return last_runner.thread != 0;
}

typedef struct {
    vf_census *census;
    const vf_census_scope *scope;
    pid_t process;
    bool is_this_process, may_have_children;
    bool is_alive, has_seat;
    int64_t timeout; /* This is the shortest that one of its threads gave to a system call. */
} process_count;

static bool count_process(process_count count);

static void shorten(int64_t *timeout, int64_t other) {
    if (other < *timeout) *timeout = other;
}

static bool count_child(int child, void *context) {
    const process_count *parent = context;
    return count_process(
        (process_count){parent->census, parent->scope, child, .may_have_children = true});
}

/* A thread may be in a real wait from before the redirect. A wait of vfake's own is no part of the
 * program. A long wait of a thread that is older than the test is a pool's idling, which no test
 * should have to sit out. */
static int64_t real_wait_of(const vf_thread_facts *facts, const vf_system_call *call) {
    unsigned depth = 1;
    if (facts->kind != VF_PROGRAMS_THREAD || call->timeout == VF_NEVER ||
        (call->timeout > 5 * VF_SECOND && !facts->is_from_this_test))
        return VF_NEVER;
    vf_read_memory(getpid(), facts->address_of_own_depth, &depth, sizeof depth);
    return depth == 0 ? call->timeout : VF_NEVER;
}

/* These two give whether the thread is blocked. Its work is read after its state. */
static bool count_own_thread(process_count *count, pid_t thread) {
    const vf_thread_facts facts = vf_facts_of_thread(thread);
    if (facts.kind == VF_OWN_THREAD || count->scope->is_parked(thread)) return true;
    const vf_system_call call = vf_system_call_of(count->process, thread);
    const bool is_blocked = is_blocked_in(count->process, thread, &call);
    const uint64_t work = processor_time(thread);
    if (!is_blocked) return note_runner(thread, work), false;
    int64_t timeout = real_wait_of(&facts, &call);
    shorten(&timeout, vf_timeout_of_descriptor(count->process, &call));
    shorten(&count->timeout, timeout);
    *(timeout == VF_NEVER ? &count->census->work : &count->census->childrens_work) +=
        signature_of(thread, work);
    if (facts.kind == VF_PROGRAMS_THREAD || thread == count->process)
        count->census->has_real_timeout |= call.timeout != VF_NEVER;
    return true;
}

/* A thread that a signal has stopped is blocked, whatever call it was in. */
static bool count_childs_thread(process_count *count, pid_t thread) {
    const char state = state_of(count->process, thread);
    count->is_alive |= state != 'Z';
    if (count->scope->is_parked(thread)) return count->has_seat = true;
    if (state != 'T') {
        const vf_system_call call = vf_system_call_of(count->process, thread);
        if (!is_blocked_in(count->process, thread, &call)) return false;
        const bool is_sanitizers_sleep = call.blocking == VF_ON_TIME && thread != count->process &&
                                         count->scope->shares_clock(count->process);
        if (!is_sanitizers_sleep) shorten(&count->timeout, call.timeout);
        shorten(&count->census->childs_timeout, vf_timeout_of_descriptor(count->process, &call));
    }
    count->census->childrens_work += signature_of(thread, times_blocked(count->process, thread));
    return true;
}

static bool count_thread(int thread, void *context) {
    process_count *count = context;
    const bool is_blocked = count->is_this_process ? count_own_thread(count, thread)
                                                   : count_childs_thread(count, thread);
    return is_blocked &&
           (!count->may_have_children || vf_each_child(count->process, thread, count_child, count));
}

/* A guest's own waits have seats, so a real timeout there is libc's or a sanitizer's. */
static bool count_process(process_count count) {
    for (size_t i = 0; i < live_children.count; i++)
        if (live_children.items[i] == count.process) return true;
    count.timeout = VF_NEVER;
    if (!vf_each_thread(count.process, count_thread, &count)) return false;
    if (!count.has_seat) shorten(&count.census->childs_timeout, count.timeout);
    if (!count.is_alive) return true;
    VF_PUSH(live_children, count.process);
    if (!count.has_seat && !count.scope->shares_clock(count.process))
        shorten(&count.census->childs_timeout, vf_first_timer_of(count.process));
    return true;
}

static bool count_strays(vf_census *census, const vf_census_scope *scope) {
    for (size_t i = 0; i < scope->stray_count; i++) {
        const pid_t stray = scope->strays[i];
        if (stray && vf_real_kill(stray, 0) != 0)
            scope->strays[i] = 0;
        else if (stray &&
                 !count_process((process_count){census, scope, stray, .may_have_children = true}))
            return false;
    }
    return true;
}

/* The tag is the soft limit on file locks, which Linux hands down but does not enforce. */
typedef struct {
    uint64_t soft, hard;
} lock_limit;

static bool exchange_limit(pid_t process, const lock_limit *wanted, lock_limit *before) {
    return vf_real_syscall(SYS_prlimit64, process, RLIMIT_LOCKS, (long)wanted, (long)before, 0,
                           0) == 0;
}

void vf_tag_descendants(uint32_t tag) {
    lock_limit limit = {0};
    if (exchange_limit(0, NULL, &limit)) exchange_limit(0, &(lock_limit){tag, limit.hard}, NULL);
}

/* A process that has ended since it was listed may have left a child that was not. */
static bool count_if_tagged(int process, void *context) {
    const process_count *here = context;
    lock_limit limit = {0};
    if (process == here->process) return true;
    if (!exchange_limit(process, NULL, &limit)) return errno != ESRCH;
    return limit.soft != here->scope->tag ||
           count_process((process_count){here->census, here->scope, .process = process});
}

vf_census vf_take_census(vf_census_scope scope) {
    vf_census census = {.childs_timeout = VF_NEVER};
    const bool has_child = vf_has_child();
    if (!has_child && !scope.stray_count && !scope.tag && vf_has_only_threads(scope.parked_here))
        return census;
    process_count here = {&census, &scope, getpid(), true, .may_have_children = has_child};
    live_children.count = 0;
    census.is_busy = vf_lock_contenders > 0 || last_runner_goes_on(scope.is_parked) ||
                     !count_process(here) || !count_strays(&census, &scope) ||
                     (scope.tag && !vf_each_process(count_if_tagged, &here));
    census.family = (vf_family){live_children.items, live_children.count};
    return census;
}
