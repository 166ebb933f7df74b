/* poll, select and epoll. A provider's file is always ready, as a file on a disk is. */
#include <signal.h>
#include <sys/epoll.h>

#include "redirect/files/files.h"
#include "redirect/time/waits.h"

static const struct timespec no_wait;

/* Gives VF_PASS if libc can do the waiting: there is no timeout, or time is real. */
static vf_reply wait_for_ready(bool (*attempt)(vf_timed_wait *), void *subject,
                               const struct timespec *timeout) {
    vf_timed_wait wait = {
        .clock = vf_redirected()->to.clock, .attempt = attempt, .subject = subject};
    if (!wait.clock.impl || !timeout || !vf_timespec_is_valid(*timeout) ||
        vf_nanoseconds_of(*timeout) <= 0)
        return VF_PASS;
    wait.deadline = vf_time_add(vf_clock_monotonic(wait.clock), vf_nanoseconds_of(*timeout));
    vf_wait_timed(&wait);
    return wait.answer;
}

#define MILLISECONDS(timeout) \
    ((timeout) < 0            \
         ? NULL               \
         : &(struct timespec){(timeout) / 1000, (long)((timeout) % 1000 * VF_MILLISECOND)})

typedef struct {
    struct pollfd *fds;
    nfds_t count;
    const sigset_t *signals;
} poll_call;

static bool polled(vf_timed_wait *wait) {
    const poll_call *call = wait->subject;
    wait->answer = vf_reply_of(ppoll(call->fds, call->count, &no_wait, call->signals));
    return wait->answer != 0;
}

vf_reply vf_serve_ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                        const void *signals) {
    bool has_file = false;
    for (nfds_t i = 0; i < count; i++) has_file |= vf_descriptor_is_provided(fds[i].fd);
    if (!has_file) return wait_for_ready(polled, &(poll_call){fds, count, signals}, timeout);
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
    fd_set asked[SET_COUNT]; /* of the real descriptors */
    const sigset_t *signals;
} select_call;

static bool selected(vf_timed_wait *wait) {
    const select_call *call = wait->subject;
    for (int set = 0; set < SET_COUNT; set++)
        if (call->sets[set]) *call->sets[set] = call->asked[set];
    wait->answer = vf_reply_of(pselect(call->count, call->sets[READABLE], call->sets[WRITABLE],
                                       call->sets[EXCEPTIONAL], &no_wait, call->signals));
    return wait->answer != 0;
}

vf_reply vf_serve_pselect(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
                          const struct timespec *timeout, const void *signals) {
    if (count > FD_SETSIZE) count = FD_SETSIZE;
    select_call call = {count, {readable, writable, exceptional}, .signals = signals};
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
    if (ready_files == 0) return wait_for_ready(selected, &call, timeout);
    vf_timed_wait once = {.subject = &call};
    if (selected(&once) && once.answer < 0) return once.answer;
    for (int set = 0; set < EXCEPTIONAL; set++)
        for (int fd = 0; fd < count; fd++)
            if (FD_ISSET((size_t)fd, &files[set])) FD_SET((size_t)fd, call.sets[set]);
    return once.answer + ready_files;
}

/* Linux leaves the time that was not slept in the timeout. */
vf_reply vf_serve_select(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
                         struct timeval *timeout) {
    const vf_clock clock = vf_redirected()->to.clock;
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
    int fd;
    struct epoll_event *events;
    int count;
    const sigset_t *signals;
} epoll_call;

static bool epolled(vf_timed_wait *wait) {
    const epoll_call *call = wait->subject;
    wait->answer = vf_reply_of(epoll_pwait(call->fd, call->events, call->count, 0, call->signals));
    return wait->answer != 0;
}

vf_reply vf_serve_epoll_pwait(int fd, struct epoll_event *events, int count, int timeout,
                              const void *signals) {
    return wait_for_ready(epolled, &(epoll_call){fd, events, count, signals},
                          MILLISECONDS(timeout));
}

vf_reply vf_serve_epoll_wait(int fd, struct epoll_event *events, int count, int timeout) {
    return vf_serve_epoll_pwait(fd, events, count, timeout, NULL);
}
