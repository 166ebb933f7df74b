/* Whether anything could ever wake a process whose threads and descendants are all blocked, and who
 * waits for what. Whatever is in doubt counts as a way to be woken. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <vfake/check/scope.h>
#include <vfake/check/text.h>

#include "redirect/time/room.h"

enum { MOST_POLLED = 1024, LARGEST_WAITABLE = 64 };

typedef struct {
    pid_t test_thread;
    const vf_wait *(*wait_of)(pid_t thread);
    vf_family family;
    pid_t process; /* The threads of this process are being described. */
    vf_text lines;
} deadlock_report;

/* The members are the children, and after them this process. */
static pid_t family_member(vf_family family, size_t index) {
    return index < family.count ? family.children[index] : getpid();
}

/* ---- Descriptors. Each function gives whether only the family could make one ready. ---- */

typedef struct {
    pid_t process;
    ino_t pipe;
    bool writes;
} pipe_end;

/* A link in /proc has the permissions that its descriptor was opened with. */
static pipe_end pipe_end_at(pid_t process, int fd) {
    struct stat file, link;
    const vf_proc_path path = vf_path_in_proc(process, "fd/%d", fd);
    if (stat(path.text, &file) != 0 || !S_ISFIFO(file.st_mode) || lstat(path.text, &link) != 0)
        return (pipe_end){0};
    return (pipe_end){process, file.st_ino, link.st_mode & S_IWUSR};
}

static bool is_not_other_end(int fd, void *context) {
    pipe_end *end = context;
    const pipe_end other = pipe_end_at(end->process, fd);
    if (other.pipe != end->pipe || other.writes == end->writes) return true;
    end->pipe = 0;
    return false;
}

static bool is_private_pipe(const deadlock_report *report, int fd) {
    pipe_end end = pipe_end_at(report->process, fd);
    for (size_t i = 0; end.pipe && i <= report->family.count; i++) {
        end.process = family_member(report->family, i);
        vf_each_descriptor(end.process, is_not_other_end, &end);
        if (!end.pipe) return true;
    }
    return false;
}

static bool is_private_socket(vf_family family, int fd) {
    struct ucred peer = {0};
    int listens = 0;
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    for (size_t i = 0; i <= family.count; i++)
        if (peer.pid == family_member(family, i)) return !listens;
    return false;
}

static bool describe_descriptor(deadlock_report *report, int fd);

static bool describe_epoll(deadlock_report *report, int fd) {
    FILE *facts = fopen(vf_path_in_proc(report->process, "fdinfo/%d", fd).text, "re");
    bool is_private = facts != NULL;
    vf_text_add(&report->lines, " watching");
    for (char line[256]; is_private && fgets(line, sizeof line, facts);)
        if (strncmp(line, "tfd:", 4) == 0)
            is_private = describe_descriptor(report, (int)strtol(line + 4, NULL, 10));
    if (facts) fclose(facts);
    return is_private;
}

static bool describe_descriptor(deadlock_report *report, int fd) {
    if (fd < 0) return true;
    const vf_descriptor_kind kind = vf_kind_of_descriptor(report->process, fd);
    vf_text_printf(&report->lines, " [%s %d]", kind.name, fd);
    if (strcmp(kind.name, "pipe") == 0) return is_private_pipe(report, fd);
    if (strcmp(kind.name, "eventpoll") == 0) return describe_epoll(report, fd);
    const bool is_socket = strcmp(kind.name, "socket") == 0;
    if (!is_socket && strcmp(kind.name, "timerfd") != 0)
        return strcmp(kind.name, "eventfd") == 0 || strcmp(kind.name, "signalfd") == 0;
    const int borrowed = vf_borrow_descriptor(report->process, fd);
    const bool is_private =
        borrowed >= 0 && (is_socket ? is_private_socket(report->family, borrowed)
                                    : !vf_is_real_armed_timerfd(borrowed));
    vf_give_back_descriptor(report->process, borrowed);
    return is_private;
}

static bool describe_polled(deadlock_report *report, const struct pollfd *fds, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!describe_descriptor(report, fds[i].fd)) return false;
    return true;
}

static bool describe_selected(deadlock_report *report, const vf_system_call *call) {
    const int count = (int)call->arguments[0];
    for (size_t set = 1; set <= 3; set++) {
        fd_set asked;
        if (!call->arguments[set]) continue;
        if (!vf_read_memory(report->process, call->arguments[set], &asked, sizeof asked))
            return false;
        for (int fd = 0; fd < count && fd < FD_SETSIZE; fd++)
            if (FD_ISSET((size_t)fd, &asked) && !describe_descriptor(report, fd)) return false;
    }
    return count <= FD_SETSIZE;
}

/* ---- Memory ---- */

/* Linux lists an anonymous shared mapping, which is what a parent makes for its children, as
 * /dev/zero. */
static bool is_private_memory(const deadlock_report *report, uintptr_t address) {
    FILE *maps = fopen(vf_path_in_proc(report->process, "maps", 0).text, "re");
    bool is_private = false;
    char *text = NULL, *rest = NULL;
    for (size_t size = 0; maps && getline(&text, &size, maps) > 0;) {
        const uintmax_t start = strtoumax(text, &rest, 16), end = strtoumax(rest + 1, &rest, 16);
        if (start <= address && address < end)
            is_private = rest[4] == 'p' || (report->family.count > 0 && strstr(rest, " /dev/zero"));
    }
    free(text);
    if (maps) fclose(maps);
    return is_private;
}

/* ---- Threads ---- */

static void name_thread(deadlock_report *report, pid_t thread) {
    if (thread == report->test_thread)
        vf_text_add(&report->lines, "the test's thread");
    else if (report->process == getpid())
        vf_text_printf(&report->lines, "thread %d", (int)thread);
    else if (thread == report->process)
        vf_text_printf(&report->lines, "process %d", (int)thread);
    else
        vf_text_printf(&report->lines, "thread %d of process %d", (int)thread,
                       (int)report->process);
}

/* In glibc a mutex starts with its futex, and its third word is its owner. */
static void describe_lock(deadlock_report *report, uintptr_t address) {
    pid_t words[3] = {0};
#ifdef __GLIBC__
    vf_read_memory(report->process, address, words, sizeof words);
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
    return (!wait->object || is_private_memory(report, (uintptr_t)wait->object)) &&
           describe_polled(report, wait->descriptors, wait->descriptor_count);
}

static bool describe_blocked(deadlock_report *report, pid_t thread, vf_real_wait last) {
    const vf_system_call call = vf_system_call_of(report->process, thread);
    const uintptr_t first = call.arguments[0];
    if (call.blocking == VF_ON_SOMETHING_ELSE || call.timeout != VF_NEVER) return false;
    if (call.blocking == VF_ON_FUTEX) {
        if (last.object && first - (uintptr_t)last.object < LARGEST_WAITABLE)
            vf_text_printf(&report->lines, " in %s on %p", last.function, last.object);
        else
            describe_lock(report, first);
        return is_private_memory(report, first);
    }
    vf_text_printf(&report->lines, " in %s", call.name);
    if (call.blocking == VF_ON_SELECT) return describe_selected(report, &call);
    if (call.blocking == VF_ON_INPUT || call.blocking == VF_ON_OUTPUT)
        return describe_descriptor(report, (int)first);
    if (call.blocking != VF_ON_POLL) return true;
    struct pollfd fds[MOST_POLLED];
    const size_t count = call.arguments[1];
    return count <= MOST_POLLED &&
           vf_read_memory(report->process, first, fds, count * sizeof *fds) &&
           describe_polled(report, fds, count);
}

static void begin_line(deadlock_report *report, pid_t thread) {
    vf_text_add(&report->lines, "\n    ");
    name_thread(report, thread);
    vf_text_add(&report->lines, " waits");
}

/* The threads of libc and of sanitizers wake no thread of the program's by themselves. */
static bool describe_own_thread(int thread, void *context) {
    deadlock_report *report = context;
    const vf_thread_facts facts = vf_facts_of_thread(thread);
    if (facts.kind != VF_PROGRAMS_THREAD && thread != report->test_thread && thread != getpid())
        return true;
    const vf_wait *wait = report->wait_of(thread);
    begin_line(report, thread);
    if (!(wait ? describe_parked(report, wait) : describe_blocked(report, thread, facts.real_wait)))
        return false;
    const char *start =
        facts.started_at.return_addresses[0] ? vf_stack_text(&facts.started_at) : "";
    start += strspn(start, " ");
    if (*start)
        vf_text_printf(&report->lines, "; it was started %.*s", (int)strcspn(start, "\n"), start);
    return true;
}

/* A guest leaves its waits with no deadline to libc, so only its monitor should have a seat. */
static bool describe_childs_thread(int thread, void *context) {
    deadlock_report *report = context;
    const uintptr_t seated = (uintptr_t)report->wait_of(thread);
    vf_wait wait;
    if (seated)
        return vf_read_memory(report->process, seated, &wait, sizeof wait) && wait.is_monitor;
    begin_line(report, thread);
    return describe_blocked(report, thread, (vf_real_wait){0});
}

const char *vf_describe_deadlock(pid_t test_thread, const vf_wait *(*wait_of)(pid_t thread),
                                 vf_family family) {
    deadlock_report report = {test_thread, wait_of, family, getpid(), {0}};
    bool is_deadlock =
        !vf_real_timer_is_armed() && vf_each_thread(report.process, describe_own_thread, &report);
    for (size_t i = 0; is_deadlock && i < family.count; i++) {
        report.process = family.children[i];
        is_deadlock = vf_each_thread(report.process, describe_childs_thread, &report);
    }
    const char *text = is_deadlock ? vf_format("%s", vf_text_chars(&report.lines)) : NULL;
    vf_text_free(&report.lines);
    return text;
}
