/* Bytes that are written but that the kernel has yet to deliver. TCP holds a small write until a
 * delayed acknowledgement comes, and a pseudo-terminal leaves its bytes to a kernel thread. Both
 * take real time, so both are hurried before the clock moves. */
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "redirect/time/census.h"
#include "redirect/time/time.h"

static atomic_bool may_have_channels, may_have_unopened_terminal;

void vf_note_channel(void) { may_have_channels = true; }

void vf_note_unopened_terminal(void) { may_have_channels = may_have_unopened_terminal = true; }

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

/* Polling a terminal that has no input waits for the bytes that are on their way to it. */
static void await_input_of(int terminal) { poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 0); }

/* Gives whether it is a terminal's master. The other end may be a child's, and may echo. Closing
 * that end would hang the master up if nobody else had it open. */
static bool hurry_terminal(struct pollfd polled) {
    char name[32];
    if (!isatty(polled.fd) || ptsname_r(polled.fd, name, sizeof name) != 0) return false;
    const int peer = may_have_unopened_terminal || (polled.revents & POLLHUP)
                         ? -1
                         : ioctl(polled.fd, TIOCGPTPEER, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (peer >= 0) await_input_of(peer), close(peer);
    await_input_of(polled.fd);
    return true;
}

bool vf_deliver_bytes_in_flight(void) {
    enum { BATCH = 64 };
    if (!may_have_channels || !atomic_exchange(&may_have_channels, false)) return false;
    VF_HOLD_CANCELLATION;
    const int saved_errno = errno;
    bool has_channel = false, has_open = true;
    for (int first = 0, bound = vf_descriptor_bound(); has_open || first < bound; first += BATCH) {
        struct pollfd batch[BATCH];
        for (int i = 0; i < BATCH; i++) batch[i] = (struct pollfd){first + i, POLLIN, 0};
        if (poll(batch, BATCH, 0) < 0 && errno != EINTR) break;
        has_open = false;
        for (int i = 0; i < BATCH; i++) {
            if (batch[i].revents & POLLNVAL) continue;
            has_open = true;
            has_channel |= hurry_tcp(batch[i].fd) || hurry_terminal(batch[i]);
        }
    }
    if (has_channel) vf_note_channel();
    errno = saved_errno;
    return has_channel;
}
