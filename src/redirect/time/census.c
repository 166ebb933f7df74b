#include "redirect/time/census.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <vfake/containers/table.h>

#include "redirect/entry/entry.h"
#include "redirect/threads.h"
#include "scope/scope.h"

/* ---- Reading /proc ---- */

static bool read_about(pid_t process, pid_t thread, const char *name, char *text, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", (int)process, (int)thread, name);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t count = fd < 0 ? -1 : read(fd, text, size - 1);
    if (fd >= 0) close(fd);
    text[count > 0 ? count : 0] = '\0';
    return count >= 0;
}

static uint64_t number_in_status(pid_t process, pid_t thread, const char *key) {
    char status[4096];
    read_about(process, thread, "status", status, sizeof status);
    const char *line = strstr(status, key);
    return line ? strtoull(line + strlen(key), NULL, 10) : 0;
}

int vf_descriptor_bound(void) {
    return (int)number_in_status(getpid(), vf_thread_id(), "\nFDSize:");
}

bool vf_each_number_in(const char *folder, bool (*visit)(int number, void *context),
                       void *context) {
    DIR *entries = opendir(folder);
    bool goes_on = entries != NULL;
    for (const struct dirent *entry; goes_on && (entry = readdir(entries));)
        if (*entry->d_name != '.') goes_on = visit((int)strtol(entry->d_name, NULL, 10), context);
    if (entries) closedir(entries);
    return goes_on;
}

bool vf_read_memory(pid_t process, uintptr_t address, void *out, size_t size) {
    const struct iovec here = {out, size}, there = {vf_handle_to_pointer(address), size};
    return process_vm_readv(process, &here, 1, &there, 1, 0) == (ssize_t)size;
}

vf_system_call vf_system_call_of(pid_t process, pid_t thread) {
    char text[256], *rest = text;
    read_about(process, thread, "syscall", text, sizeof text);
    vf_system_call call = {.number = strtol(text, &rest, 10)};
    if (rest == text) call.number = -1;
    for (size_t i = 0; i < 6; i++) call.arguments[i] = (uintptr_t)strtoull(rest, &rest, 16);
    return call;
}

/* The state follows the thread's name, which is in parentheses and may hold any character. */
static char state_of(pid_t process, pid_t thread) {
    char status[64];
    read_about(process, thread, "stat", status, sizeof status);
    const char *name_end = strrchr(status, ')');
    if (!name_end) return 'R';
    return name_end[2];
}

/* ---- System calls that block ---- */

typedef enum { NO_TIMEOUT, MILLISECONDS, TIMEVAL, TIMESPEC, TIMESPEC_64 } timeout_form;

typedef struct {
    long number;
    const char *name;
    vf_blocking blocking;
    timeout_form form;
    unsigned char timeout_at;
} blocking_call;

#define CALL(name, ...) \
    { SYS_##name, #name, __VA_ARGS__ }
#define TRANSFER(name) CALL(name, VF_ON_DESCRIPTOR_ARGUMENT, NO_TIMEOUT, 0)

static const blocking_call blocking_calls[] = {
    CALL(futex, VF_ON_FUTEX, TIMESPEC, 3),
    CALL(nanosleep, VF_ON_TIME, TIMESPEC, 0),
    CALL(clock_nanosleep, VF_ON_TIME, TIMESPEC, 2),
    CALL(restart_syscall, VF_ON_TIME, NO_TIMEOUT, 0),
    CALL(ppoll, VF_ON_POLL, TIMESPEC, 2),
    CALL(pselect6, VF_ON_SELECT, TIMESPEC, 4),
    CALL(epoll_pwait, VF_ON_DESCRIPTOR_ARGUMENT, MILLISECONDS, 3),
    CALL(rt_sigtimedwait, VF_ON_SIGNAL, TIMESPEC, 2),
    CALL(rt_sigsuspend, VF_ON_SIGNAL, NO_TIMEOUT, 0),
    TRANSFER(read),
    TRANSFER(readv),
    TRANSFER(recvfrom),
    TRANSFER(recvmsg),
    TRANSFER(write),
    TRANSFER(writev),
    TRANSFER(sendto),
    TRANSFER(sendmsg),
#ifdef SYS_poll
    CALL(poll, VF_ON_POLL, MILLISECONDS, 2),
    CALL(select, VF_ON_SELECT, TIMEVAL, 4),
    CALL(epoll_wait, VF_ON_DESCRIPTOR_ARGUMENT, MILLISECONDS, 3),
    CALL(pause, VF_ON_SIGNAL, NO_TIMEOUT, 0),
#endif
#ifdef SYS_futex_time64
    CALL(futex_time64, VF_ON_FUTEX, TIMESPEC_64, 3),
    CALL(clock_nanosleep_time64, VF_ON_TIME, TIMESPEC_64, 2),
    CALL(ppoll_time64, VF_ON_POLL, TIMESPEC_64, 2),
    CALL(pselect6_time64, VF_ON_SELECT, TIMESPEC_64, 4),
#endif
};

static blocking_call find_blocking_call(const vf_system_call *call) {
    for (size_t i = 0; i < sizeof blocking_calls / sizeof *blocking_calls; i++)
        if (blocking_calls[i].number == call->number) return blocking_calls[i];
    return (blocking_call){0};
}

vf_blocking vf_blocking_of(const vf_system_call *call, const char **name) {
    const blocking_call found = find_blocking_call(call);
    *name = found.name;
    return found.blocking;
}

/* Gives -1 if the call's time is a duration. */
static int clock_of_deadline(const vf_system_call *call, blocking_call kind) {
    enum { FUTEX_COMMAND = 0x7F, FUTEX_ON_WALL_CLOCK = 256 };
    const uintptr_t flags = call->arguments[1];
    if (kind.blocking == VF_ON_FUTEX && (flags & FUTEX_COMMAND))
        return flags & FUTEX_ON_WALL_CLOCK ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    const bool is_clock_nanosleep = kind.blocking == VF_ON_TIME && kind.timeout_at > 0;
    return is_clock_nanosleep && (flags & TIMER_ABSTIME) ? (int)call->arguments[0] : -1;
}

/* A timeout that can't be read counts as the shortest. */
int64_t vf_real_timeout_of(pid_t process, const vf_system_call *call) {
    const blocking_call kind = find_blocking_call(call);
    const uintptr_t argument = call->arguments[kind.timeout_at];
    if (kind.form == NO_TIMEOUT) return kind.blocking == VF_ON_TIME ? 0 : VF_NEVER;
    if (kind.form == MILLISECONDS)
        return (int)argument < 0 ? VF_NEVER : (int)argument * VF_MILLISECOND;
    if (!argument) return VF_NEVER;
    long narrow[2] = {0};
    int64_t wide[2] = {0};
    if (kind.form == TIMESPEC_64)
        vf_read_memory(process, argument, wide, sizeof wide);
    else if (vf_read_memory(process, argument, narrow, sizeof narrow))
        wide[0] = narrow[0], wide[1] = narrow[1] * (kind.form == TIMEVAL ? VF_MICROSECOND : 1);
    struct timespec start = {0};
    const int clock = clock_of_deadline(call, kind);
    if (clock >= 0) clock_gettime(clock, &start);
    const int64_t end = vf_nanoseconds_of((struct timespec){(time_t)wide[0], (long)wide[1]});
    return end == VF_NEVER ? end : vf_time_add(end, -vf_nanoseconds_of(start));
}

/* ---- The census ---- */

/* The runner drains the test's output, so a thread that waits to write it is about to go on. */
static bool is_blocked_in(pid_t process, pid_t thread, const vf_system_call *call) {
    const bool writes = call->number == SYS_write || call->number == SYS_writev;
    if (writes && (call->arguments[0] == STDOUT_FILENO || call->arguments[0] == STDERR_FILENO) &&
        process == getpid())
        return false;
    return call->number == SYS_futex || strchr("SZ", state_of(process, thread));
}

/* A thread that waits for the library's lock naps, but is about to go on. */
bool vf_thread_is_blocked(pid_t thread) {
    if (vf_lock_contenders > 0) return false;
    const vf_system_call call = vf_system_call_of(getpid(), thread);
    return is_blocked_in(getpid(), thread, &call) && vf_lock_contenders == 0;
}

bool vf_has_child(void) {
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

/* Linux has a clock of processor time for each thread, but only its own process may read it. */
static uint64_t processor_time(pid_t thread) {
    enum { EXACT_AND_OF_THREAD = 6 };
    struct timespec time = {0};
    clock_gettime((clockid_t)(~(unsigned)thread << 3 | EXACT_AND_OF_THREAD), &time);
    return (uint64_t)vf_nanoseconds_of(time);
}

static uint64_t times_blocked(pid_t process, pid_t thread) {
    return number_in_status(process, thread, "\nvoluntary_ctxt_switches:");
}

static struct {
    pid_t thread;
    uint64_t work, seen_at;
} last_runner;

static void note_runner(pid_t thread, uint64_t work) {
    last_runner.thread = thread;
    last_runner.work = work;
    last_runner.seen_at = (uint64_t)vf_clock_monotonic(vf_system_clock());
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
    bool (*is_parked)(pid_t thread);
    pid_t process;
    bool is_this_process, may_have_children;
    bool is_guest;
    int64_t timeout;
} process_count;

static bool count_process(process_count count);

static bool count_children(const process_count *parent, pid_t thread) {
    char list[4096], *rest = list;
    read_about(parent->process, thread, "children", list, sizeof list);
    process_count count = {parent->census, parent->is_parked, .may_have_children = true};
    while ((count.process = (pid_t)strtol(rest, &rest, 10)) > 0)
        if (!count_process(count)) return false;
    return true;
}

static uint64_t signature_of(pid_t thread, uint64_t work) {
    return vf_hash_number(work ^ vf_hash_number((uint64_t)thread));
}

static int64_t timeout_of_descriptor(const vf_system_call *call) {
    const int fd = (int)call->arguments[0];
    const bool sends = call->number == SYS_write || call->number == SYS_writev;
    struct timeval timeout = {0};
    struct termios terminal;
    if (!sends && call->number != SYS_read && call->number != SYS_readv) return VF_NEVER;
    getsockopt(fd, SOL_SOCKET, sends ? SO_SNDTIMEO : SO_RCVTIMEO, &timeout,
               &(socklen_t){sizeof timeout});
    if (timerisset(&timeout)) return vf_nanoseconds_of(vf_timespec_from_timeval(timeout));
    const bool is_timed = !sends && tcgetattr(fd, &terminal) == 0 && !(terminal.c_lflag & ICANON) &&
                          terminal.c_cc[VMIN] == 0;
    return is_timed ? terminal.c_cc[VTIME] * (VF_SECOND / 10) : VF_NEVER;
}

/* A thread may be in a real wait from before the redirect. A long one is a pool's idling, which no
 * test should have to sit out. A wait of vfake's own is no part of the program. */
static int64_t real_nap_of(const vf_thread_facts *facts, const vf_system_call *call) {
    const int64_t timeout = vf_real_timeout_of(getpid(), call);
    unsigned depth = 1;
    if (timeout > 5 * VF_SECOND) return VF_NEVER;
    vf_read_memory(getpid(), facts->address_of_own_depth, &depth, sizeof depth);
    return depth == 0 ? timeout : VF_NEVER;
}

/* These two give whether the thread is blocked. Its work is read after its state. */
static bool count_own_thread(process_count *count, pid_t thread) {
    const vf_thread_facts facts = vf_facts_of_thread(thread);
    const vf_thread_kind kind = facts.kind;
    if (kind == VF_OWN_THREAD || count->is_parked(thread)) return true;
    const vf_system_call call = vf_system_call_of(count->process, thread);
    const bool is_blocked = is_blocked_in(count->process, thread, &call);
    const uint64_t work = processor_time(thread);
    if (!is_blocked) return note_runner(thread, work), false;
    const int64_t nap = kind == VF_PROGRAMS_THREAD ? real_nap_of(&facts, &call) : VF_NEVER;
    const int64_t timeout = nap != VF_NEVER ? nap : timeout_of_descriptor(&call);
    if (timeout < count->timeout) count->timeout = timeout;
    *(timeout == VF_NEVER ? &count->census->work : &count->census->childrens_work) +=
        signature_of(thread, work);
    if (kind == VF_PROGRAMS_THREAD || thread == count->process)
        count->census->has_real_timeout |= vf_real_timeout_of(count->process, &call) != VF_NEVER;
    return true;
}

static bool count_childs_thread(process_count *count, pid_t thread) {
    count->census->has_child |= state_of(count->process, thread) != 'Z';
    if (count->is_parked(thread)) return count->is_guest = true;
    const vf_system_call call = vf_system_call_of(count->process, thread);
    if (!is_blocked_in(count->process, thread, &call)) return false;
    count->census->childrens_work += signature_of(thread, times_blocked(count->process, thread));
    const int64_t timeout = vf_real_timeout_of(count->process, &call);
    if (timeout < count->timeout) count->timeout = timeout;
    return true;
}

static bool count_thread(int thread, void *context) {
    process_count *count = context;
    const bool is_blocked = count->is_this_process ? count_own_thread(count, thread)
                                                   : count_childs_thread(count, thread);
    return is_blocked && (!count->may_have_children || count_children(count, thread));
}

/* A guest's own waits have seats, so a real timeout there is libc's or a sanitizer's. */
static bool count_process(process_count count) {
    char folder[32];
    snprintf(folder, sizeof folder, "/proc/%d/task", (int)count.process);
    count.timeout = VF_NEVER;
    if (!vf_each_number_in(folder, count_thread, &count)) return false;
    if (!count.is_guest && count.timeout < count.census->childs_timeout)
        count.census->childs_timeout = count.timeout;
    return true;
}

/* A folder has two links, and one more for each folder in it. */
static bool has_only(unsigned threads) {
    struct stat tasks;
    return VF_SINGLE_THREADED ||
           (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == threads + 2);
}

static bool count_strays(vf_census *census, vf_census_scope scope) {
    for (size_t i = 0; i < scope.stray_count; i++) {
        const pid_t stray = scope.strays[i];
        if (stray && vf_real_kill(stray, 0) != 0)
            scope.strays[i] = 0;
        else if (stray && !count_process((process_count){census, scope.is_parked, stray,
                                                         .may_have_children = true}))
            return false;
    }
    return true;
}

/* The mark is the soft limit on file locks, which Linux hands down but does not enforce. */
typedef struct {
    uint64_t soft, hard;
} lock_limit;

static bool exchange_limit(pid_t process, const lock_limit *wanted, lock_limit *before) {
    return vf_real_syscall(SYS_prlimit64, process, RLIMIT_LOCKS, (long)wanted, (long)before, 0,
                           0) == 0;
}

void vf_mark_descendants(uint32_t mark) {
    lock_limit limit = {0};
    if (exchange_limit(0, NULL, &limit)) exchange_limit(0, &(lock_limit){mark, limit.hard}, NULL);
}

typedef struct {
    vf_census *census;
    const vf_census_scope *scope;
    pid_t self;
} orphan_search;

/* A process that has ended since it was listed may have left a child that was not. */
static bool count_if_marked(int process, void *context) {
    const orphan_search *search = context;
    lock_limit limit = {0};
    if (process <= 0 || process == search->self) return true;
    if (!exchange_limit(process, NULL, &limit)) return errno != ESRCH;
    return limit.soft != search->scope->mark ||
           count_process(
               (process_count){search->census, search->scope->is_parked, .process = process});
}

static bool count_orphans(vf_census *census, const vf_census_scope *scope) {
    return !scope->mark ||
           vf_each_number_in("/proc", count_if_marked, &(orphan_search){census, scope, getpid()});
}

vf_census vf_take_census(vf_census_scope scope) {
    vf_census census = {.childs_timeout = VF_NEVER};
    const bool has_child = vf_has_child();
    if (!has_child && !scope.stray_count && !scope.mark &&
        has_only(scope.parked_here + vf_own_thread_count))
        return census;
    const process_count here = {&census, scope.is_parked, getpid(), true,
                                .may_have_children = has_child};
    census.is_busy = vf_lock_contenders > 0 || last_runner_goes_on(scope.is_parked) ||
                     !count_process(here) || !count_strays(&census, scope) ||
                     !count_orphans(&census, &scope);
    return census;
}
