/* Waiting for real descriptors to be ready: poll, select, epoll, and the calls that block on one.
 */
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

/* ---- Several descriptors. A provider's file is always ready, as a file on a disk is. ---- */

static const struct timespec no_wait;

/* Gives VF_PASS if libc can do the waiting. */
static vf_reply wait_for_ready(vf_wait wait, const struct timespec *timeout) {
    const vf_clock clock = vf_time_source();
    if (!clock.impl || (!timeout && !vf_waits_for_ever_here(NULL))) return VF_PASS;
    struct timespec longer;
    if (timeout && timeout->tv_sec == 0 && timeout->tv_nsec == 0) {
        vf_await_due_timers(clock);
        if (wait.attempt(&wait)) return vf_note_fruitful_wait(), wait.answer;
        const int64_t length = vf_length_of_empty_wait(clock);
        if (length == 0) return wait.signal_mask ? VF_PASS : 0;
        longer = vf_timespec_of(length);
        timeout = &longer;
    }
    wait.is_interruptible = true;
    const vf_reply error = vf_deadline_after(timeout, &wait.deadline);
    return error ? error : vf_wait_for_answer(&wait, 0);
}

#define MILLISECONDS(timeout) \
    ((timeout) < 0            \
         ? NULL               \
         : &(struct timespec){(timeout) / 1000, (long)((timeout) % 1000 * VF_MILLISECOND)})

static bool polled(vf_wait *wait) {
    wait->answer = vf_reply_of(poll(wait->subject, wait->descriptor_count, 0));
    return wait->answer != 0;
}

vf_reply vf_serve_ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                        const void *signals) {
    bool has_file = false;
    for (nfds_t i = 0; i < count; i++) has_file |= vf_descriptor_is_provided(fds[i].fd);
    if (!has_file)
        return wait_for_ready((vf_wait){.attempt = polled,
                                        .subject = fds,
                                        .signal_mask = signals,
                                        .descriptors = fds,
                                        .descriptor_count = count},
                              timeout);
    if (ppoll(fds, count, &no_wait, signals) < 0) return -errno;
    vf_reply ready = 0;
    for (nfds_t i = 0; i < count; i++) {
        if (vf_descriptor_is_provided(fds[i].fd))
            fds[i].revents = (short)(fds[i].events & (POLLIN | POLLOUT | POLLRDNORM | POLLWRNORM));
        ready += fds[i].revents != 0;
    }
    return ready;
}

vf_reply vf_serve_poll(struct pollfd *fds, nfds_t count, int timeout) {
    return vf_serve_ppoll(fds, count, MILLISECONDS(timeout), NULL);
}

enum { READABLE, WRITABLE, EXCEPTIONAL, SET_COUNT };

typedef struct {
    int count;
    fd_set *sets[SET_COUNT];
    fd_set asked[SET_COUNT]; /* These hold only the real descriptors. */
} select_call;

/* The caller's sets may be no larger than its count needs. */
static void restore_sets(const select_call *call) {
    const size_t words = ((size_t)call->count + NFDBITS - 1) / NFDBITS;
    for (int set = 0; set < SET_COUNT; set++)
        if (call->sets[set]) memcpy(call->sets[set], &call->asked[set], words * sizeof(long));
}

static bool selected(vf_wait *wait) {
    const select_call *call = wait->subject;
    restore_sets(call);
    wait->answer = vf_reply_of(pselect(call->count, call->sets[READABLE], call->sets[WRITABLE],
                                       call->sets[EXCEPTIONAL], &no_wait, NULL));
    return wait->answer != 0;
}

static vf_reply wait_for_selected(select_call *call, const struct timespec *timeout,
                                  const sigset_t *signals) {
    struct pollfd watched[FD_SETSIZE];
    vf_wait wait = {
        .attempt = selected, .subject = call, .signal_mask = signals, .descriptors = watched};
    for (int fd = 0; fd < call->count; fd++) {
        bool is_asked = false;
        for (int set = 0; set < SET_COUNT; set++)
            is_asked |= FD_ISSET((size_t)fd, &call->asked[set]) != 0;
        if (is_asked) watched[wait.descriptor_count++] = (struct pollfd){.fd = fd};
    }
    const vf_reply answer = wait_for_ready(wait, timeout);
    if (answer < 0) restore_sets(call);
    return answer;
}

vf_reply vf_serve_pselect(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
                          const struct timespec *timeout, const void *signals) {
    if (count < 0) return VF_PASS;
    if (count > FD_SETSIZE) count = FD_SETSIZE;
    select_call call = {.count = count, .sets = {readable, writable, exceptional}};
    fd_set files[SET_COUNT] = {0};
    vf_reply ready_files = 0;
    for (int set = 0; set < SET_COUNT; set++) {
        for (int fd = 0; call.sets[set] && fd < count; fd++) {
            if (!FD_ISSET((size_t)fd, call.sets[set])) continue;
            const bool is_file = vf_descriptor_is_provided(fd);
            FD_SET((size_t)fd, is_file ? &files[set] : &call.asked[set]);
            ready_files += is_file && set != EXCEPTIONAL;
        }
    }
    if (ready_files == 0) return wait_for_selected(&call, timeout, signals);
    vf_wait once = {.subject = &call};
    if (selected(&once) && once.answer < 0) return once.answer;
    for (int set = 0; set < EXCEPTIONAL; set++)
        for (int fd = 0; fd < count; fd++)
            if (FD_ISSET((size_t)fd, &files[set])) FD_SET((size_t)fd, call.sets[set]);
    return once.answer + ready_files;
}

/* Linux leaves the time that was not slept in the timeout. */
vf_reply vf_serve_select(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
                         struct timeval *timeout) {
    const vf_clock clock = vf_time_source();
    const bool is_timed = timeout && clock.impl;
    const int64_t length =
        !timeout ? 0
                 : vf_time_add(vf_nanoseconds_of((struct timespec){timeout->tv_sec, 0}),
                               timeout->tv_usec * VF_MICROSECOND);
    const int64_t start = is_timed ? vf_clock_monotonic(clock) : 0;
    const struct timespec exact = vf_timespec_of(length);
    const vf_reply answer =
        vf_serve_pselect(count, readable, writable, exceptional, timeout ? &exact : NULL, NULL);
    if (answer == VF_PASS || !is_timed) return answer;
    const int64_t slept = vf_clock_monotonic(clock) - start;
    *timeout = vf_timeval_of(slept < length ? length - slept : 0);
    return answer;
}

typedef struct {
    struct epoll_event *events;
    int count;
} epoll_call;

static bool epolled(vf_wait *wait) {
    const epoll_call *call = wait->subject;
    wait->answer = vf_reply_of(epoll_wait(wait->descriptors->fd, call->events, call->count, 0));
    return wait->answer != 0;
}

vf_reply vf_serve_epoll_pwait2(int fd, struct epoll_event *events, int count,
                               const struct timespec *timeout, const void *signals) {
    return wait_for_ready((vf_wait){.attempt = epolled,
                                    .subject = &(epoll_call){events, count},
                                    .signal_mask = signals,
                                    .descriptors = &(struct pollfd){.fd = fd},
                                    .descriptor_count = 1},
                          timeout);
}

vf_reply vf_serve_epoll_pwait(int fd, struct epoll_event *events, int count, int timeout,
                              const void *signals) {
    return vf_serve_epoll_pwait2(fd, events, count, MILLISECONDS(timeout), signals);
}

vf_reply vf_serve_epoll_wait(int fd, struct epoll_event *events, int count, int timeout) {
    return vf_serve_epoll_pwait(fd, events, count, timeout, NULL);
}

/* ---- One descriptor. A socket's SO_RCVTIMEO and SO_SNDTIMEO run on the redirected clock. ---- */

static bool is_ready(vf_wait *wait) {
    struct pollfd watched = *wait->descriptors;
    return poll(&watched, 1, 0) != 0;
}

/* Gives 0 when the attempt succeeds, -EAGAIN at the deadline, or -EINTR. */
static vf_reply await_on_descriptor(struct pollfd watched, vf_deadline deadline,
                                    bool (*attempt)(vf_wait *), void *subject) {
    vf_wait wait = {.deadline = deadline,
                    .attempt = attempt,
                    .subject = subject,
                    .is_interruptible = true,
                    .restarts = deadline.time == VF_NEVER,
                    .descriptors = &watched,
                    .descriptor_count = 1};
    return vf_wait_for_answer(&wait, -EAGAIN);
}

static vf_reply await_descriptor(int fd, short events, vf_deadline deadline) {
    return await_on_descriptor((struct pollfd){fd, events, 0}, deadline, is_ready, NULL);
}

static int option_of(int fd, int name) {
    int value = 0;
    getsockopt(fd, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

/* Gives VF_PASS if libc should make the call, or -ENOTSOCK. */
static vf_reply find_deadline(int fd, bool sends, vf_deadline *out) {
    struct timeval timeout = {0};
    if (!vf_time_source().impl) return VF_PASS;
    if (getsockopt(fd, SOL_SOCKET, sends ? SO_SNDTIMEO : SO_RCVTIMEO, &timeout,
                   &(socklen_t){sizeof timeout}) != 0)
        return errno == ENOTSOCK ? -ENOTSOCK : VF_PASS;
    const bool is_timed = timerisset(&timeout);
    if ((!is_timed && (sends || !vf_waits_for_ever_here(NULL))) ||
        (fcntl(fd, F_GETFL) & O_NONBLOCK))
        return VF_PASS;
    const struct timespec exact = vf_timespec_from_timeval(timeout);
    return vf_deadline_after(is_timed ? &exact : NULL, out);
}

/* ---- Sending and receiving ---- */

/* Points `rest` at what is left of the part that `done` bytes lead into. Gives false at the end. */
static bool find_rest(const struct msghdr *whole, size_t done, struct iovec *rest) {
    for (size_t i = 0; i < (size_t)whole->msg_iovlen; done -= whole->msg_iov[i++].iov_len) {
        const struct iovec part = whole->msg_iov[i];
        if (done >= part.iov_len) continue;
        *rest = (struct iovec){(char *)part.iov_base + done, part.iov_len - done};
        return true;
    }
    return false;
}

static vf_reply transfer_at_once(int fd, struct msghdr *message, int flags, bool sends) {
    return vf_reply_of(sends ? sendmsg(fd, message, flags | MSG_DONTWAIT)
                             : recvmsg(fd, message, flags | MSG_DONTWAIT));
}

/* Asking the kernel for the mark would slow every call that finds its bytes waiting. */
static bool is_below_low_water(int fd, int flags, size_t done, bool has_waited) {
    return (has_waited || vf_may_have_low_water) && !(flags & MSG_PEEK) &&
           done < (size_t)option_of(fd, SO_RCVLOWAT) && option_of(fd, SO_TYPE) == SOCK_STREAM;
}

typedef struct {
    int fd;
    size_t least;
} peek_call;

static bool has_enough_to_peek(vf_wait *wait) {
    const peek_call *call = wait->subject;
    int waiting = 0;
    return ioctl(call->fd, FIONREAD, &waiting) != 0 || (size_t)waiting >= call->least ||
           poll(&(struct pollfd){call->fd, POLLRDHUP, 0}, 1, 0) != 0;
}

/* A peek at TCP waits for as many bytes as a receive would, but one at a local socket does not. */
static vf_reply peek_at_tcp(int fd, struct msghdr *whole, int flags, vf_deadline deadline) {
    peek_call call = {fd, 0};
    for (struct iovec part; find_rest(whole, call.least, &part);) call.least += part.iov_len;
    const size_t mark = (size_t)option_of(fd, SO_RCVLOWAT);
    if (!(flags & MSG_WAITALL) && mark < call.least) call.least = mark;
    const vf_reply error =
        await_on_descriptor((struct pollfd){fd, POLLIN, 0}, deadline, has_enough_to_peek, &call);
    const vf_reply count = transfer_at_once(fd, whole, flags, false);
    return count == -EAGAIN && error ? error : count;
}

static vf_reply transfer(int fd, struct msghdr *whole, int flags, bool sends) {
    vf_deadline deadline;
    if (flags & (MSG_DONTWAIT | MSG_OOB | MSG_ERRQUEUE)) return VF_PASS;
    vf_reply error = find_deadline(fd, sends, &deadline);
    if (error) return error;
    if (!sends && (flags & MSG_PEEK) && option_of(fd, SO_PROTOCOL) == IPPROTO_TCP &&
        option_of(fd, SO_TYPE) == SOCK_STREAM)
        return peek_at_tcp(fd, whole, flags, deadline);
    const bool needs_all = (sends || (flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL) &&
                           option_of(fd, SO_TYPE) == SOCK_STREAM;
    struct iovec part;
    struct msghdr rest = {.msg_iov = &part, .msg_iovlen = 1};
    size_t done = 0;
    for (bool has_waited = false, is_last = false;; has_waited = true) {
        vf_reply count;
        while ((count = transfer_at_once(fd, done ? &rest : whole, flags, sends)) > 0) {
            done += (size_t)count;
            if (!find_rest(whole, done, &part) ||
                !(needs_all || is_below_low_water(fd, flags, done, has_waited)))
                return (vf_reply)done;
        }
        error = count;
        if (error != -EAGAIN || is_last) break;
        error = await_descriptor(fd, sends ? POLLOUT : POLLIN, deadline);
        is_last = error == -EAGAIN && !sends; /* poll does not show bytes below the mark. */
        if (error && !is_last) break;
    }
    return done ? (vf_reply)done : error;
}

static vf_reply transfer_on_socket(int fd, struct msghdr *message, int flags, bool sends) {
    if (vf_descriptor_is_provided(fd)) return -ENOTSOCK;
    const vf_reply answer = message ? transfer(fd, message, flags, sends) : VF_PASS;
    return answer == -ENOTSOCK ? VF_PASS : answer;
}

/* A struct msghdr has no const pointers, though sending only reads them. */
static void *without_const(const void *pointer) { return vf_handle_to_pointer((uintptr_t)pointer); }

vf_reply vf_serve_sendmsg(int fd, const struct msghdr *message, int flags) {
    vf_check_sent_descriptors(message);
    struct sockaddr_un peer;
    const vf_reply error =
        message ? vf_find_socket(message->msg_name, message->msg_namelen, &peer) : VF_PASS;
    if (error == VF_PASS) return transfer_on_socket(fd, without_const(message), flags, true);
    if (error) return error;
    struct msghdr to_peer = *message;
    to_peer.msg_name = &peer, to_peer.msg_namelen = sizeof peer;
    const vf_reply answer = transfer_on_socket(fd, &to_peer, flags, true);
    return answer == VF_PASS ? VF_WHILE_BLOCKING(vf_real_sendmsg(fd, &to_peer, flags)) : answer;
}

vf_reply vf_serve_sendto(int fd, const void *buffer, size_t size, int flags,
                         const struct sockaddr *address, socklen_t address_size) {
    struct msghdr message = {.msg_name = without_const(address),
                             .msg_namelen = address_size,
                             .msg_iov = &(struct iovec){without_const(buffer), size},
                             .msg_iovlen = 1};
    return vf_serve_sendmsg(fd, &message, flags);
}

vf_reply vf_serve_send(int fd, const void *buffer, size_t size, int flags) {
    return vf_serve_sendto(fd, buffer, size, flags, NULL, 0);
}

/* The kernel stamps a message with real time. */
static void restamp(struct msghdr *message) {
    const int64_t now = vf_wall_time(vf_time_source());
    const struct timeval coarse = vf_timeval_of(now);
    const struct timespec exact = vf_timespec_of(now);
    char *const start = message->msg_control;
    struct cmsghdr part;
    for (size_t at = 0; at + CMSG_LEN(sizeof exact) <= message->msg_controllen;
         at += CMSG_ALIGN(part.cmsg_len)) {
        memcpy(&part, start + at, sizeof part);
        if (part.cmsg_len == 0) break;
        if (part.cmsg_level != SOL_SOCKET) continue;
        if (part.cmsg_type == SCM_TIMESTAMP)
            memcpy(start + at + CMSG_LEN(0), &coarse, sizeof coarse);
        if (part.cmsg_type == SCM_TIMESTAMPNS)
            memcpy(start + at + CMSG_LEN(0), &exact, sizeof exact);
    }
}

vf_reply vf_serve_recvmsg(int fd, struct msghdr *message, int flags) {
    vf_reply answer = transfer_on_socket(fd, message, flags, false);
    if (!message || !message->msg_control || !vf_time_source().impl) return answer;
    if (answer == VF_PASS) answer = vf_reply_of(recvmsg(fd, message, flags));
    if (answer >= 0 && vf_time_source().impl) restamp(message);
    return answer;
}

vf_reply vf_serve_recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *address,
                           socklen_t *address_size) {
    const bool wants_address = address && address_size;
    struct msghdr message = {.msg_name = wants_address ? address : NULL,
                             .msg_namelen = wants_address ? *address_size : 0,
                             .msg_iov = &(struct iovec){buffer, size},
                             .msg_iovlen = 1};
    const vf_reply answer = vf_serve_recvmsg(fd, &message, flags);
    if (answer >= 0 && wants_address) *address_size = message.msg_namelen;
    return answer;
}

vf_reply vf_serve_recv(int fd, void *buffer, size_t size, int flags) {
    return vf_serve_recvfrom(fd, buffer, size, flags, NULL, NULL);
}

static struct msghdr message_of(const struct iovec *parts, int count) {
    struct msghdr message = {.msg_iov = without_const(parts)};
    message.msg_iovlen = (__typeof__(message.msg_iovlen))count;
    return message;
}

static bool write_may_block(int fd, const struct iovec *parts, int count) {
    struct stat status;
    return fstat(fd, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) &&
           !(fcntl(fd, F_GETFL) & O_NONBLOCK) &&
           (count > 1 || (count == 1 && parts && parts->iov_len > PIPE_BUF) ||
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, 0) == 0);
}

/* A write that libc makes may block for ever, which only the monitor would notice. */
vf_reply vf_write_in_time(int fd, const struct iovec *parts, int count) {
    struct msghdr message = message_of(parts, count);
    const vf_reply answer = vf_serve_sendmsg(fd, &message, 0);
    if (answer == VF_PASS && fd > STDERR_FILENO && vf_thread_is_unwatched() &&
        write_may_block(fd, parts, count))
        vf_monitor_start();
    return answer;
}

/* A read blocks exactly when poll would on a pipe, and on an eventfd and its kin, which have no
 * file type. */
static bool blocks_as_poll_does(int fd) {
    struct stat status;
    const int flags = fcntl(fd, F_GETFL);
    return flags >= 0 && !(flags & (O_NONBLOCK | O_WRONLY)) && fstat(fd, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || !(status.st_mode & S_IFMT));
}

vf_reply vf_read_in_time(int fd, const struct iovec *parts, int count) {
    const vf_clock clock = vf_time_source();
    struct msghdr message = message_of(parts, count);
    if (!clock.impl || count < 1 || !parts || !find_rest(&message, 0, &(struct iovec){0}))
        return VF_PASS;
    vf_await_due_timers(clock);
    vf_reply answer = transfer(fd, &message, 0, false);
    if (answer != -ENOTSOCK) return answer;
    if (vf_waits_for_ever_here(NULL) && blocks_as_poll_does(fd) &&
        (answer = await_descriptor(fd, POLLIN, (vf_deadline){VF_NEVER, false})) == -EINTR)
        return answer;
    return vf_read_expirations(fd, parts->iov_base, parts->iov_len);
}

/* ---- sendfile and splice, which have no flag that keeps them from waiting for a socket ---- */

bool vf_sends_with_timeout(int fd) {
    vf_deadline deadline;
    return find_deadline(fd, true, &deadline) == 0;
}

vf_reply vf_await_input_in_time(int fd) {
    vf_deadline deadline;
    if (find_deadline(fd, false, &deadline) || deadline.time == VF_NEVER) return VF_PASS;
    const vf_reply error = await_descriptor(fd, POLLIN, deadline);
    return error ? error : VF_PASS;
}

/* The bytes are sent from a copy, so that those which the socket does not take stay in the pipe. */
static vf_reply send_from_pipe(int from_fd, int to_fd, size_t size, unsigned flags) {
    enum { PIPES_USUAL_SIZE = 65536 };
    int copy[2];
    if (pipe2(copy, O_CLOEXEC) != 0) return VF_PASS;
    char *bytes = vf_heap_allocate(PIPES_USUAL_SIZE);
    vf_reply count = VF_WHILE_BLOCKING(tee(from_fd, copy[1], size, flags));
    if (count > 0) count = vf_reply_of(read(copy[0], bytes, PIPES_USUAL_SIZE));
    close(copy[0]), close(copy[1]);
    if (count > 0) count = vf_write_in_time(to_fd, &(struct iovec){bytes, (size_t)count}, 1);
    if (count > 0) count = vf_reply_of(read(from_fd, bytes, (size_t)count));
    vf_heap_free(bytes);
    return count;
}

vf_reply vf_splice_in_time(int from_fd, int to_fd, size_t size, unsigned flags) {
    if (vf_sends_with_timeout(to_fd)) return send_from_pipe(from_fd, to_fd, size, flags);
    const bool never_waits =
        (flags & SPLICE_F_NONBLOCK) && option_of(from_fd, SO_DOMAIN) == AF_UNIX;
    return never_waits ? VF_PASS : vf_await_input_in_time(from_fd);
}

/* ---- Connecting ---- */

vf_reply vf_serve_accept4(int fd, struct sockaddr *address, socklen_t *size, int flags) {
    (void)address, (void)size, (void)flags;
    if (vf_descriptor_is_provided(fd)) return -ENOTSOCK;
    vf_note_channel();
    vf_deadline deadline;
    if (find_deadline(fd, false, &deadline) || !option_of(fd, SO_ACCEPTCONN)) return VF_PASS;
    const vf_reply error = await_descriptor(fd, POLLIN, deadline);
    return error ? error : VF_PASS;
}

vf_reply vf_serve_accept(int fd, struct sockaddr *address, socklen_t *size) {
    return vf_serve_accept4(fd, address, size, 0);
}

typedef struct {
    int fd;
    const struct sockaddr *address;
    socklen_t size;
    int last_error;
} connect_call;

/* Linux answers a repeated connect with the outcome of the first. */
static bool connected(vf_wait *wait) {
    connect_call *call = wait->subject;
    const int flags = fcntl(call->fd, F_GETFL);
    fcntl(call->fd, F_SETFL, flags | O_NONBLOCK);
    const int error = connect(call->fd, call->address, call->size) == 0 ? 0 : errno;
    fcntl(call->fd, F_SETFL, flags);
    if (!call->last_error) call->last_error = error;
    const bool is_pending = error == EINPROGRESS || error == EALREADY || error == EAGAIN;
    wait->answer = is_pending ? 0 : -error;
    return !is_pending;
}

static vf_reply connect_in_time(int fd, const struct sockaddr *address, socklen_t size) {
    vf_note_channel();
    connect_call call = {fd, address, size, 0};
    vf_wait wait = {.attempt = connected, .subject = &call, .is_interruptible = true};
    if (find_deadline(fd, true, &wait.deadline)) return VF_PASS;
    const vf_reply answer = vf_wait_for_answer(&wait, -EAGAIN);
    return answer == -EAGAIN ? -call.last_error : answer;
}

vf_reply vf_serve_connect(int fd, const struct sockaddr *address, socklen_t size) {
    if (vf_descriptor_is_provided(fd)) return -ENOTSOCK;
    struct sockaddr_un peer;
    const vf_reply error = vf_find_socket(address, size, &peer);
    if (error) return error == VF_PASS ? connect_in_time(fd, address, size) : error;
    address = (const struct sockaddr *)&peer;
    const vf_reply answer = connect_in_time(fd, address, sizeof peer);
    return answer == VF_PASS ? VF_WHILE_BLOCKING(vf_real_connect(fd, address, sizeof peer))
                             : answer;
}
