/* Bytes that are written but that the kernel has yet to deliver. TCP holds a small write until a
 * delayed acknowledgement comes, and a pseudo-terminal leaves its bytes to a kernel thread. Both
 * take real time. So before the clock moves, each descriptor of this process and of its descendants
 * is hurried where Linux allows that, and otherwise waited for. */
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "redirect/time/room.h"

typedef struct {
    pid_t process;
    bool is_this_process;
    bool has_tcp, has_master, has_unflushed_terminal;
    VF_ARRAY(ino_t) childrens_sockets;
    uint64_t owners_work; /* This changes whenever a child that has such a socket runs. */
} channel_survey;

static vf_proc_path path_of_channel(const channel_survey *survey, int fd) {
    return vf_path_in_proc(survey->process, "fd/%d", fd);
}

static void survey_family(channel_survey *survey, vf_family family, vf_number_visitor *visit) {
    for (size_t i = 0; i <= family.count; i++) {
        survey->is_this_process = i == family.count;
        survey->process = survey->is_this_process ? getpid() : family.children[i];
        vf_each_descriptor(survey->process, visit, survey);
    }
}

/* ---- TCP ---- */

static bool set_tcp_option(int fd, int name, int value) {
    return setsockopt(fd, IPPROTO_TCP, name, &value, sizeof value) == 0;
}

/* Gives whether it is a TCP socket. Setting TCP_NODELAY sends what is held, even under a cork. */
static bool hurry_tcp(int fd) {
    enum { COUNT_UNSENT_BYTES = 0x894B };
    int has_no_delay = 0, unsent = 0;
    if (getsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &has_no_delay, &(socklen_t){sizeof(int)}) != 0)
        return false;
    set_tcp_option(fd, TCP_QUICKACK, 1);
    if (ioctl(fd, COUNT_UNSENT_BYTES, &unsent) == 0 && unsent == 0) return true;
    if (set_tcp_option(fd, TCP_NODELAY, 1)) set_tcp_option(fd, TCP_NODELAY, has_no_delay);
    return true;
}

/* A socket's one extended attribute names its protocol. */
static bool note_childs_tcp(channel_survey *survey, int fd, ino_t inode) {
    char protocol[32] = "";
    getxattr(path_of_channel(survey, fd).text, "system.sockprotoname", protocol, sizeof protocol);
    if (strncmp(protocol, "TCP", 3) != 0) return false;
    VF_PUSH(survey->childrens_sockets, inode);
    clockid_t clock = CLOCK_MONOTONIC;
    struct timespec used = {0};
    clock_getcpuclockid(survey->process, &clock);
    clock_gettime(clock, &used);
    survey->owners_work += vf_hash_number((uint64_t)vf_nanoseconds_of(used));
    return true;
}

/* Gives 0 unless a line of /proc/net/tcp shows a child's socket with bytes that may yet be sent. A
 * sender that probes the window and holds more than a segment is waiting for its reader. */
static uint64_t signature_of_queue(const channel_survey *survey, const char *line) {
    enum { PROBES_WINDOW = 4, LARGEST_SEGMENT = 65535 };
    char queues[32], timer[32], inode_text[32];
    if (sscanf(line, "%*s %*s %*s %*s %31s %31s %*s %*s %*s %31s", queues, timer, inode_text) != 3)
        return 0;
    const uint64_t queued = strtoull(queues, NULL, 16), inode = strtoull(inode_text, NULL, 10);
    if (!queued || (queued > LARGEST_SEGMENT && strtol(timer, NULL, 16) == PROBES_WINDOW)) return 0;
    for (size_t i = 0; i < survey->childrens_sockets.count; i++)
        if (survey->childrens_sockets.items[i] == inode)
            return vf_hash_number(inode << 32 | queued);
    return 0;
}

static uint64_t signature_of_queues(const channel_survey *survey) {
    static const char *const tables[] = {"/proc/self/net/tcp", "/proc/self/net/tcp6"};
    uint64_t signature = 0;
    for (size_t i = 0; i < 2; i++) {
        FILE *table = fopen(tables[i], "re");
        for (char line[256]; table && fgets(line, sizeof line, table);)
            signature += signature_of_queue(survey, line);
        if (table) fclose(table);
    }
    return signature;
}

/* TCP holds bytes back for 200 ms at most. Those that stay longer are waiting for a reader, and are
 * not waited for again. */
static void await_childrens_tcp(const channel_survey *survey) {
    static uint64_t stuck, last_work;
    if (survey->owners_work == last_work) return; /* The tables take milliseconds to read. */
    last_work = survey->owners_work;
    const int64_t limit = vf_real_now() + 300 * VF_MILLISECOND;
    for (uint64_t queues; (queues = signature_of_queues(survey)) && queues != stuck;) {
        if (vf_real_now() > limit) {
            stuck = queues;
            return;
        }
        poll(NULL, 0, 1);
    }
}

/* ---- Pseudo-terminals ---- */

enum { MAJOR_OF_SPECIAL_TERMINALS = 5, MINOR_OF_MASTERS = 2, MAJOR_OF_SLAVES = 136 };

static unsigned major_of(struct stat status) {
    return S_ISCHR(status.st_mode) ? major(status.st_rdev) : 0;
}

/* Polling a terminal waits for the bytes that are on their way to it, unless it has input already.
 * This gives whether it had none. */
static bool flush_input_of(int terminal) {
    int unread = 0;
    return ioctl(terminal, FIONREAD, &unread) == 0 && unread == 0 &&
           poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 0) >= 0;
}

/* A child's master or /dev/tty can't be opened again, because that would give another terminal. */
static bool flush_terminal(int fd, void *context) {
    channel_survey *survey = context;
    const unsigned major = major_of(vf_status_of_descriptor(survey->process, fd));
    if (major != MAJOR_OF_SLAVES && major != MAJOR_OF_SPECIAL_TERMINALS) return true;
    const bool reopens = !survey->is_this_process && major == MAJOR_OF_SLAVES;
    int terminal = survey->is_this_process ? fd : -1;
    if (reopens)
        terminal =
            open(path_of_channel(survey, fd).text, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    survey->has_unflushed_terminal |= !flush_input_of(terminal);
    if (reopens && terminal >= 0) close(terminal);
    return true;
}

/* The kernel's threads take up the terminals' work in order. So once a byte has crossed a new
 * terminal, every older byte has been taken up, and the nap lets its thread finish. */
static void await_terminals_work(void) {
    const int master = open("/dev/ptmx", O_RDWR | O_NOCTTY | O_CLOEXEC);
    const int slave = master < 0 || ioctl(master, (int)TIOCSPTLCK, &(int){0}) != 0
                          ? -1
                          : ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (slave >= 0 && write(slave, "x", 1) == 1) flush_input_of(master);
    if (slave >= 0) close(slave);
    if (master >= 0) close(master);
    nanosleep(&(struct timespec){.tv_nsec = VF_MILLISECOND / 2}, NULL);
}

/* The second round delivers the echo of the first. */
static void await_terminals(channel_survey *survey, vf_family family) {
    for (int round = 0; round < 2; round++) {
        survey->has_unflushed_terminal = false;
        survey_family(survey, family, flush_terminal);
        if (survey->has_unflushed_terminal) await_terminals_work();
    }
}

/* ---- Both ---- */

static bool find_channel(int fd, void *context) {
    channel_survey *survey = context;
    const struct stat status = vf_status_of_descriptor(survey->process, fd);
    survey->has_master |=
        major_of(status) == MAJOR_OF_SPECIAL_TERMINALS && minor(status.st_rdev) == MINOR_OF_MASTERS;
    if (S_ISSOCK(status.st_mode))
        survey->has_tcp |=
            survey->is_this_process ? hurry_tcp(fd) : note_childs_tcp(survey, fd, status.st_ino);
    return true;
}

bool vf_deliver_bytes_in_flight(vf_family family) {
    if (!(vf_may_have_channels && atomic_exchange(&vf_may_have_channels, false)) &&
        family.count == 0)
        return false;
    VF_HOLD_CANCELLATION;
    const int saved_errno = errno;
    channel_survey survey = {0};
    survey_family(&survey, family, find_channel);
    if (survey.childrens_sockets.count > 0) await_childrens_tcp(&survey);
    if (survey.has_master) await_terminals(&survey, family);
    vf_heap_free(survey.childrens_sockets.items);
    if (survey.has_tcp || survey.has_master) vf_note_channel();
    errno = saved_errno;
    return survey.has_tcp || survey.has_master;
}
