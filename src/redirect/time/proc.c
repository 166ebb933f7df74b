/* What Linux tells about a process: its threads, its descriptors, and what each thread waits in. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <termios.h>
#include <unistd.h>

#include "redirect/entry/entry.h"
#include "redirect/time/room.h"

/* ---- Files and folders. A signal handler may sleep, so only vf_each_child allocates. ---- */

vf_proc_path vf_path_in_proc(pid_t process, const char *name, int number) {
    vf_proc_path path;
    const int before = (int)strcspn(name, "%");
    if (name[before])
        snprintf(path.text, sizeof path.text, "/proc/%d/%.*s%d%s", (int)process, before, name,
                 number, name + before + strlen("%d"));
    else
        snprintf(path.text, sizeof path.text, "/proc/%d/%s", (int)process, name);
    return path;
}

void vf_read_proc(pid_t process, const char *name, int number, char *text, size_t size) {
    const int fd = open(vf_path_in_proc(process, name, number).text, O_RDONLY | O_CLOEXEC);
    const ssize_t count = fd < 0 ? -1 : read(fd, text, size - 1);
    if (fd >= 0) close(fd);
    text[count > 0 ? count : 0] = '\0';
}

static bool each_number_in(const char *folder, vf_number_visitor *visit, void *context) {
    enum { SIZE_AT = 16, NAME_AT = 19 }; /* These are offsets in the kernel's entry. */
    _Alignas(uint64_t) char entries[1024];
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return false;
    bool goes_on = true;
    for (long count; goes_on && (count = vf_real_syscall(SYS_getdents64, fd, (long)entries,
                                                         sizeof entries, 0, 0, 0)) > 0;) {
        uint16_t size = 0;
        for (const char *entry = entries; goes_on && entry < entries + count; entry += size) {
            char *end = NULL;
            const long number = strtol(entry + NAME_AT, &end, 10);
            memcpy(&size, entry + SIZE_AT, sizeof size);
            if (!*end) goes_on = visit((int)number, context);
        }
    }
    close(fd);
    return goes_on;
}

bool vf_each_process(vf_number_visitor *visit, void *context) {
    return each_number_in("/proc", visit, context);
}

bool vf_each_thread(pid_t process, vf_number_visitor *visit, void *context) {
    return each_number_in(vf_path_in_proc(process, "task", 0).text, visit, context);
}

bool vf_each_child(pid_t process, pid_t thread, vf_number_visitor *visit, void *context) {
    FILE *list = fopen(vf_path_in_proc(process, "task/%d/children", thread).text, "re");
    bool goes_on = true;
    for (char id[16]; list && goes_on && fscanf(list, "%15s", id) == 1;)
        goes_on = visit((int)strtol(id, NULL, 10), context);
    if (list) fclose(list);
    return goes_on;
}

bool vf_each_descriptor(pid_t process, vf_number_visitor *visit, void *context) {
    return each_number_in(vf_path_in_proc(process, "fd", 0).text, visit, context);
}

bool vf_read_memory(pid_t process, uintptr_t address, void *out, size_t size) {
    const struct iovec here = {out, size}, there = {vf_handle_to_pointer(address), size};
    return process_vm_readv(process, &here, 1, &there, 1, 0) == (ssize_t)size;
}

/* ---- System calls that block ---- */

typedef enum {
    NO_TIMEOUT,
    MILLISECONDS,
    TIMEVAL,
    TIMESPEC,
    TIMESPEC_64,
    WALL_DEADLINE
} timeout_form;

typedef struct {
    long number;
    const char *name;
    vf_blocking blocking;
    timeout_form form;
    unsigned char timeout_at;
} blocking_call;

#define CALL(name, ...) \
    { SYS_##name, #name, __VA_ARGS__ }
#define UNTIMED(name, blocking) CALL(name, blocking, NO_TIMEOUT, 0)

/* Headers may not know these calls, which have the same numbers everywhere. */
enum { PIDFD_OPEN = 434, PIDFD_GETFD = 438, EPOLL_PWAIT2 = 441 };

static const blocking_call blocking_calls[] = {
    CALL(futex, VF_ON_FUTEX, TIMESPEC, 3),
    CALL(nanosleep, VF_ON_TIME, TIMESPEC, 0),
    CALL(clock_nanosleep, VF_ON_TIME, TIMESPEC, 2),
    UNTIMED(restart_syscall, VF_ON_TIME),
    CALL(ppoll, VF_ON_POLL, TIMESPEC, 2),
    CALL(pselect6, VF_ON_SELECT, TIMESPEC, 4),
    CALL(epoll_pwait, VF_ON_INPUT, MILLISECONDS, 3),
    CALL(rt_sigtimedwait, VF_ON_SIGNAL, TIMESPEC, 2),
    UNTIMED(rt_sigsuspend, VF_ON_SIGNAL),
    UNTIMED(read, VF_ON_INPUT),
    UNTIMED(readv, VF_ON_INPUT),
    UNTIMED(recvfrom, VF_ON_INPUT),
    UNTIMED(recvmsg, VF_ON_INPUT),
    UNTIMED(write, VF_ON_OUTPUT),
    UNTIMED(writev, VF_ON_OUTPUT),
    UNTIMED(sendto, VF_ON_OUTPUT),
    UNTIMED(sendmsg, VF_ON_OUTPUT),
    UNTIMED(accept4, VF_ON_INPUT),
    UNTIMED(wait4, VF_ON_CHILD),
    UNTIMED(waitid, VF_ON_CHILD),
    CALL(io_getevents, VF_ON_SOMETHING_ELSE, TIMESPEC, 4),
    CALL(mq_timedsend, VF_ON_SOMETHING_ELSE, WALL_DEADLINE, 4),
    CALL(mq_timedreceive, VF_ON_SOMETHING_ELSE, WALL_DEADLINE, 4),
    {EPOLL_PWAIT2, "epoll_pwait2", VF_ON_INPUT, TIMESPEC_64, 3},
#ifdef SYS_accept
    UNTIMED(accept, VF_ON_INPUT),
#endif
#ifdef SYS_semtimedop
    CALL(semtimedop, VF_ON_SOMETHING_ELSE, TIMESPEC, 3),
#endif
#ifdef SYS_poll
    CALL(poll, VF_ON_POLL, MILLISECONDS, 2),
    CALL(select, VF_ON_SELECT, TIMEVAL, 4),
    CALL(epoll_wait, VF_ON_INPUT, MILLISECONDS, 3),
    UNTIMED(pause, VF_ON_SIGNAL),
#endif
#ifdef SYS_futex_time64
    CALL(futex_time64, VF_ON_FUTEX, TIMESPEC_64, 3),
    CALL(clock_nanosleep_time64, VF_ON_TIME, TIMESPEC_64, 2),
    CALL(ppoll_time64, VF_ON_POLL, TIMESPEC_64, 2),
    CALL(pselect6_time64, VF_ON_SELECT, TIMESPEC_64, 4),
#endif
};

/* Gives -1 if the call's time is a duration. */
static int clock_of_deadline(const vf_system_call *call, blocking_call kind) {
    enum { FUTEX_COMMAND = 0x7F, FUTEX_ON_WALL_CLOCK = 256 };
    const uintptr_t flags = call->arguments[1];
    if (kind.form == WALL_DEADLINE) return CLOCK_REALTIME;
    if (kind.blocking == VF_ON_FUTEX && (flags & FUTEX_COMMAND))
        return flags & FUTEX_ON_WALL_CLOCK ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    const bool is_clock_nanosleep = kind.blocking == VF_ON_TIME && kind.timeout_at > 0;
    return is_clock_nanosleep && (flags & TIMER_ABSTIME) ? (int)call->arguments[0] : -1;
}

/* A timeout that can't be read counts as the shortest. */
static int64_t timeout_of_call(pid_t process, const vf_system_call *call, blocking_call kind) {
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

/* On 32-bit x86 the socket calls share one number, and their arguments are in memory. */
#ifdef SYS_socketcall
static vf_system_call unpack_socket_call(pid_t process, const uintptr_t arguments[6]) {
    enum { ACCEPT = 5, SEND = 9, SENDTO = 11, RECVFROM = 12, SENDMSG = 16, ACCEPT4 = 18 };
    const uintptr_t which = arguments[0];
    vf_system_call call = {.name = "a socket call", .timeout = VF_NEVER};
    if (which == ACCEPT || (which >= SEND && which <= RECVFROM) ||
        (which >= SENDMSG && which <= ACCEPT4))
        call.blocking =
            which == SEND || which == SENDTO || which == SENDMSG ? VF_ON_OUTPUT : VF_ON_INPUT;
    if (!vf_read_memory(process, arguments[1], call.arguments, sizeof *call.arguments))
        call.blocking = VF_ON_SOMETHING_ELSE;
    return call;
}
#endif

vf_system_call vf_system_call_of(pid_t process, pid_t thread) {
    char text[256], *rest = text;
    vf_read_proc(process, "task/%d/syscall", thread, text, sizeof text);
    const long number = strtol(text, &rest, 10);
    blocking_call kind = {0};
    for (size_t i = 0; rest != text && i < sizeof blocking_calls / sizeof *blocking_calls; i++)
        if (blocking_calls[i].number == number) kind = blocking_calls[i];
    vf_system_call call = {.blocking = kind.blocking, .name = kind.name};
    for (size_t i = 0; i < 6; i++) call.arguments[i] = (uintptr_t)strtoull(rest, &rest, 16);
#ifdef SYS_socketcall
    if (number == SYS_socketcall) return unpack_socket_call(process, call.arguments);
#endif
    call.timeout = timeout_of_call(process, &call, kind);
    return call;
}

/* ---- Descriptors ---- */

/* ThreadSanitizer would take an fstat for a race with the thread that opened the descriptor. */
struct stat vf_status_of_descriptor(pid_t process, int fd) {
    struct stat status = {0};
    stat(vf_path_in_proc(process, "fd/%d", fd).text, &status);
    return status;
}

vf_descriptor_kind vf_kind_of_descriptor(pid_t process, int fd) {
    static const char anonymous[] = "anon_inode:[";
    vf_descriptor_kind target = {""}, kind = {""};
    if (readlink(vf_path_in_proc(process, "fd/%d", fd).text, target.name, sizeof target - 1) < 0)
        return kind;
    const char *name = target.name;
    if (strncmp(name, anonymous, strlen(anonymous)) == 0) name += strlen(anonymous);
    memcpy(kind.name, name, strcspn(name, ":]"));
    return kind;
}

/* A regular file is never borrowed, because closing it would drop this process's locks on it. */
int vf_borrow_descriptor(pid_t process, int fd) {
    if (process == getpid()) return fd;
    if (S_ISREG(vf_status_of_descriptor(process, fd).st_mode)) return -1;
    const long handle = vf_real_syscall(PIDFD_OPEN, process, 0, 0, 0, 0, 0);
    if (handle < 0) return -1;
    const long borrowed = vf_real_syscall(PIDFD_GETFD, handle, fd, 0, 0, 0, 0);
    close((int)handle);
    return (int)borrowed;
}

void vf_give_back_descriptor(pid_t process, int borrowed) {
    if (process != getpid() && borrowed >= 0) close(borrowed);
}

int64_t vf_timeout_of_descriptor(pid_t process, const vf_system_call *call) {
    const bool sends = call->blocking == VF_ON_OUTPUT;
    if (!sends && call->blocking != VF_ON_INPUT) return VF_NEVER;
    struct timeval timeout = {0};
    struct termios terminal;
    const int fd = vf_borrow_descriptor(process, (int)call->arguments[0]);
    getsockopt(fd, SOL_SOCKET, sends ? SO_SNDTIMEO : SO_RCVTIMEO, &timeout,
               &(socklen_t){sizeof timeout});
    const bool is_timed_terminal = !sends && tcgetattr(fd, &terminal) == 0 &&
                                   !(terminal.c_lflag & ICANON) && terminal.c_cc[VMIN] == 0;
    vf_give_back_descriptor(process, fd);
    if (timerisset(&timeout)) return vf_nanoseconds_of(vf_timespec_from_timeval(timeout));
    return is_timed_terminal ? terminal.c_cc[VTIME] * (VF_SECOND / 10) : VF_NEVER;
}

/* ---- Another process's real timers ---- */

typedef struct {
    pid_t process;
    int64_t first;
} timer_search;

static bool note_timerfd(int fd, void *context) {
    static const char key[] = "\nit_value: (";
    timer_search *search = context;
    char facts[256], *rest = NULL;
    if (strcmp(vf_kind_of_descriptor(search->process, fd).name, "timerfd") != 0) return true;
    vf_read_proc(search->process, "fdinfo/%d", fd, facts, sizeof facts);
    if (!(rest = strstr(facts, key))) return true;
    const time_t seconds = (time_t)strtoll(rest + strlen(key), &rest, 10);
    const int64_t left = vf_nanoseconds_of((struct timespec){seconds, strtol(rest + 1, NULL, 10)});
    if (left > 0 && left < search->first) search->first = left;
    return true;
}

/* Linux lists a process's POSIX timers but not their settings, so each may be due at once. */
int64_t vf_first_timer_of(pid_t process) {
    char posix_timers[8];
    timer_search search = {process, VF_NEVER};
    vf_read_proc(process, "timers", 0, posix_timers, sizeof posix_timers);
    if (*posix_timers) return 0;
    vf_each_descriptor(process, note_timerfd, &search);
    return search.first;
}
