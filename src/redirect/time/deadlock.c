/* Whether anything could ever wake a process whose threads are all blocked, and who waits for what.
 * Whatever is in doubt counts as a way to be woken. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <vfake/check/scope.h>
#include <vfake/check/text.h>

#include "redirect/threads.h"
#include "redirect/time/census.h"

enum { MOST_POLLED = 1024, LARGEST_WAITABLE = 64 };

/* ---- Descriptors. Each function gives whether only this process could make one ready. ---- */

typedef struct {
    struct stat pipe;
    int access;
} pipe_end;

static bool is_not_other_end(int fd, void *context) {
    const pipe_end *end = context;
    struct stat status;
    return fstat(fd, &status) != 0 || status.st_ino != end->pipe.st_ino ||
           status.st_dev != end->pipe.st_dev || (fcntl(fd, F_GETFL) & O_WRONLY) == end->access;
}

static bool is_private_pipe(int fd) {
    pipe_end end = {.access = fcntl(fd, F_GETFL) & O_WRONLY};
    return fstat(fd, &end.pipe) == 0 && !vf_each_number_in("/proc/self/fd", is_not_other_end, &end);
}

/* A socket with a timeout of its own wakes a thread that waits in libc. */
static bool is_private_socket(int fd, bool is_parked) {
    struct ucred peer = {0};
    struct timeval timeouts[2] = {0};
    int listens = 0;
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    getsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeouts[0], &(socklen_t){sizeof *timeouts});
    getsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeouts[1], &(socklen_t){sizeof *timeouts});
    return peer.pid == getpid() && !listens &&
           (is_parked || (!timerisset(&timeouts[0]) && !timerisset(&timeouts[1])));
}

static bool describe_descriptor(vf_text *line, int fd, bool is_parked);

static bool describe_epoll(vf_text *line, int fd) {
    char text[256];
    snprintf(text, sizeof text, "/proc/self/fdinfo/%d", fd);
    FILE *facts = fopen(text, "re");
    bool is_private = facts != NULL;
    vf_text_add(line, " watching");
    while (is_private && fgets(text, sizeof text, facts))
        if (strncmp(text, "tfd:", 4) == 0)
            is_private = describe_descriptor(line, (int)strtol(text + 4, NULL, 10), true);
    if (facts) fclose(facts);
    return is_private;
}

static bool describe_descriptor(vf_text *line, int fd, bool is_parked) {
    char path[32], target[32] = "";
    if (fd < 0) return true;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (readlink(path, target, sizeof target - 1) < 0) return false;
    static const char anonymous[] = "anon_inode:[";
    const bool is_anonymous = strncmp(target, anonymous, strlen(anonymous)) == 0;
    char *kind = is_anonymous ? target + strlen(anonymous) : target;
    kind[strcspn(kind, ":]")] = '\0';
    vf_text_printf(line, " [%s %d]", kind, fd);
    if (strcmp(kind, "pipe") == 0) return is_private_pipe(fd);
    if (strcmp(kind, "socket") == 0) return is_private_socket(fd, is_parked);
    if (strcmp(kind, "eventpoll") == 0) return describe_epoll(line, fd);
    if (strcmp(kind, "timerfd") == 0) return !vf_is_real_armed_timerfd(fd);
    return strcmp(kind, "eventfd") == 0 || strcmp(kind, "signalfd") == 0;
}

static bool describe_polled(vf_text *line, const struct pollfd *fds, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!describe_descriptor(line, fds[i].fd, true)) return false;
    return true;
}

static bool describe_selected(vf_text *line, const vf_system_call *call) {
    const int count = (int)call->arguments[0];
    for (size_t set = 1; set <= 3; set++) {
        fd_set asked;
        if (!call->arguments[set]) continue;
        if (!vf_read_memory(getpid(), call->arguments[set], &asked, sizeof asked)) return false;
        for (int fd = 0; fd < count && fd < FD_SETSIZE; fd++)
            if (FD_ISSET((size_t)fd, &asked) && !describe_descriptor(line, fd, true)) return false;
    }
    return count <= FD_SETSIZE;
}

/* ---- Memory ---- */

static bool is_private_memory(uintptr_t address) {
    FILE *maps = fopen("/proc/self/maps", "re");
    bool is_private = false;
    char *text = NULL, *rest = NULL;
    for (size_t size = 0; maps && getline(&text, &size, maps) > 0;) {
        const uintmax_t start = strtoumax(text, &rest, 16), end = strtoumax(rest + 1, &rest, 16);
        if (start <= address && address < end) is_private = rest[4] == 'p';
    }
    free(text);
    if (maps) fclose(maps);
    return is_private;
}

/* ---- Threads ---- */

typedef struct {
    pid_t test_thread;
    const vf_wait *(*wait_of)(pid_t thread);
    vf_text lines;
} deadlock_report;

static void name_thread(deadlock_report *report, pid_t thread) {
    if (thread == report->test_thread)
        vf_text_add(&report->lines, "the test's thread");
    else
        vf_text_printf(&report->lines, "thread %d", (int)thread);
}

/* In glibc a mutex starts with its futex, and its third word is its owner. */
static void describe_lock(deadlock_report *report, uintptr_t address) {
    pid_t words[3] = {0};
#ifdef __GLIBC__
    vf_read_memory(getpid(), address, words, sizeof words);
#endif
    const pid_t owner = words[2];
    if (owner <= 0 || (owner != report->test_thread && !vf_facts_of_thread(owner).kind)) {
        vf_text_printf(&report->lines, " for the lock at %#" PRIxPTR, address);
        return;
    }
    vf_text_printf(&report->lines, " for the mutex at %#" PRIxPTR ", held by ", address);
    name_thread(report, owner);
}

static bool describe_parked(deadlock_report *report, const vf_wait *wait) {
    vf_text *line = &report->lines;
    vf_text_printf(line, " in %s", wait->function);
    if (wait->object) vf_text_printf(line, " on %p", wait->object);
    if (wait->awaited_thread) vf_text_printf(line, " for thread %d", (int)wait->awaited_thread);
    if (wait->is_held) vf_text_add(line, " until the clock is advanced");
    return (!wait->object || is_private_memory((uintptr_t)wait->object)) &&
           describe_polled(line, wait->descriptors, wait->descriptor_count);
}

static bool describe_blocked(deadlock_report *report, pid_t thread, vf_real_wait last) {
    vf_text *line = &report->lines;
    const vf_system_call call = vf_system_call_of(getpid(), thread);
    const uintptr_t first = call.arguments[0];
    const char *name = NULL;
    const vf_blocking blocking = vf_blocking_of(&call, &name);
    if (blocking == VF_ON_SOMETHING_ELSE || vf_real_timeout_of(getpid(), &call) != VF_NEVER)
        return false;
    if (blocking == VF_ON_FUTEX) {
        if (last.object && first - (uintptr_t)last.object < LARGEST_WAITABLE)
            vf_text_printf(line, " in %s on %p", last.function, last.object);
        else
            describe_lock(report, first);
        return is_private_memory(first);
    }
    vf_text_printf(line, " in %s", name);
    if (blocking == VF_ON_SELECT) return describe_selected(line, &call);
    if (blocking == VF_ON_DESCRIPTOR_ARGUMENT) return describe_descriptor(line, (int)first, false);
    struct pollfd fds[MOST_POLLED];
    const size_t count = blocking == VF_ON_POLL ? call.arguments[1] : 0;
    return count <= MOST_POLLED && vf_read_memory(getpid(), first, fds, count * sizeof *fds) &&
           describe_polled(line, fds, count);
}

/* The threads of libc and of sanitizers wake no thread of the program's by themselves. */
static bool describe_thread(int thread, void *context) {
    deadlock_report *report = context;
    const vf_thread_facts facts = vf_facts_of_thread(thread);
    if (facts.kind != VF_PROGRAMS_THREAD && thread != report->test_thread && thread != getpid())
        return true;
    const vf_wait *wait = report->wait_of(thread);
    vf_text_add(&report->lines, "\n    ");
    name_thread(report, thread);
    vf_text_add(&report->lines, " waits");
    if (!(wait ? describe_parked(report, wait) : describe_blocked(report, thread, facts.real_wait)))
        return false;
    const char *start =
        facts.started_at.return_addresses[0] ? vf_stack_text(&facts.started_at) : "";
    start += strspn(start, " ");
    if (*start)
        vf_text_printf(&report->lines, "; it was started %.*s", (int)strcspn(start, "\n"), start);
    return true;
}

const char *vf_describe_deadlock(pid_t test_thread, const vf_wait *(*wait_of)(pid_t thread)) {
    deadlock_report report = {test_thread, wait_of, {0}};
    const bool is_deadlock =
        !vf_real_timer_is_armed() && vf_each_number_in("/proc/self/task", describe_thread, &report);
    const char *text = is_deadlock ? vf_format("%s", vf_text_chars(&report.lines)) : NULL;
    vf_text_free(&report.lines);
    return text;
}
