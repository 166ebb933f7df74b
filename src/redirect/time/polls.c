/* poll, select and epoll. A provider's file is always ready, as a file on a disk is. */
#include <string.h>
#include <sys/epoll.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

static const struct timespec no_wait;

/* Gives VF_PASS if libc can do the waiting. */
static vf_reply wait_for_ready(vf_wait wait, const struct timespec *timeout) {
    const vf_clock clock = vf_time_source();
    if (!clock.impl || (!timeout && !vf_waits_for_ever_here(NULL))) return VF_PASS;
    if (timeout && timeout->tv_sec == 0 && timeout->tv_nsec == 0)
        return vf_await_due_timers(clock), VF_PASS;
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
    fd_set asked[SET_COUNT]; /* of the real descriptors */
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
    if (answer == -EINTR) restore_sets(call);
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
