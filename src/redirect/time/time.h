/* Time under the redirect. It has one rule: the clock moves only when every thread and child
 * process is blocked, and then to the earliest deadline or timer. Each file calls only later ones.
 *
 *     locks.c       waits on locks, semaphores, threads, signals and queues
 *     readiness.c   waits on descriptors
 *     file_times.c  keeps files' times on the clock
 *     waits.c       sleeps, and carries out each wait in a seat of the waiting room
 *     deadlock.c    finds out whether anything could ever wake anyone
 *     timers.c      stands in for the kernel's timers, and sets the time
 *     clock.c       reads the time
 *     room.c        keeps the seats, and decides whose turn it is to move the clock
 *     census.c      finds out whether the threads and processes that have no seat are blocked
 *     in_flight.c   waits for the bytes that the kernel has yet to deliver
 *     proc.c        reads /proc
 *
 * This header is what the calls that wait, and the rest of the redirect, use. room.h has the rest.
 */
#ifndef VFAKE_REDIRECT_TIME_H
#define VFAKE_REDIRECT_TIME_H

#include <signal.h>
#include <sys/time.h>

#include <vfake/detail/clock_pacer.h>

#include "redirect/redirect.h"

#define VF_NEVER INT64_MAX

/* ---- Between libc's times and nanoseconds ---- */

static inline bool vf_timespec_is_valid(struct timespec time) {
    return time.tv_nsec >= 0 && time.tv_nsec < VF_SECOND;
}

/* A time that is out of range gives the nearest one that fits. */
static inline int64_t vf_nanoseconds_of(struct timespec time) {
    int64_t whole = 0;
    if (__builtin_mul_overflow((int64_t)time.tv_sec, VF_SECOND, &whole))
        return time.tv_sec > 0 ? INT64_MAX : INT64_MIN;
    return vf_time_add(whole, time.tv_nsec);
}

static inline struct timespec vf_timespec_of(int64_t time) {
    const int64_t rest = time % VF_SECOND;
    return (struct timespec){(time_t)(time / VF_SECOND - (rest < 0)),
                             (long)(rest < 0 ? rest + VF_SECOND : rest)};
}

/* A timeval that is not valid gives a timespec that is not. */
static inline struct timespec vf_timespec_from_timeval(struct timeval time) {
    const bool is_valid = time.tv_usec >= 0 && time.tv_usec < VF_SECOND / VF_MICROSECOND;
    return (struct timespec){time.tv_sec, is_valid ? (long)(time.tv_usec * VF_MICROSECOND) : -1};
}

static inline struct timeval vf_timeval_of(int64_t time) {
    const struct timespec exact = vf_timespec_of(time);
    return (struct timeval){exact.tv_sec, (suseconds_t)(exact.tv_nsec / VF_MICROSECOND)};
}

/* ---- clock.c ---- */

/* The clock that this thread's calls go to, which is zeroed if time is real. */
vf_clock vf_time_source(void);

/* The time that `time` would give, in nanoseconds. A zeroed clock stands for the real one. */
int64_t vf_wall_time(vf_clock clock);
void vf_set_wall_time(vf_clock clock, int64_t time);

/* The time that CLOCK_MONOTONIC shows, which is never under a second. */
int64_t vf_shown_monotonic(vf_clock clock);

/* A deadline on the wall clock comes sooner or later if the time is set. */
typedef struct vf_deadline {
    int64_t time;
    bool is_wall;
} vf_deadline;

int64_t vf_monotonic_deadline(vf_clock clock, vf_deadline deadline);

/* This is vf_time_source, or a zeroed clock if that one of libc's clocks stays real. */
vf_clock vf_provider_of_clock(int id);

/* These give 0, -EINVAL, or VF_PASS if that clock is real. A NULL time gives VF_NEVER. */
vf_reply vf_deadline_at(int clock_id, const struct timespec *time, vf_deadline *out);
vf_reply vf_deadline_after(const struct timespec *duration, vf_deadline *out);

/* A loop that reads the clock, and then waits for no time in vain, is waiting for the time to pass.
 * The second function counts one such wait, and gives how long it should last instead, or 0. The
 * third starts the count again. */
void vf_note_clock_reading(void);
int64_t vf_length_of_empty_wait(vf_clock clock);
void vf_note_fruitful_wait(void);

/* Forgets the head start of monotonic time, and how the code has set the wall clock. */
void vf_clock_reset(void);

/* ---- waits.c ---- */

/* Makes a call of libc that may block. A signal handler that interrupts it is the user's code. */
#define VF_WHILE_BLOCKING(call) VF_AS_PROGRAM(vf_reply_of(call))

typedef struct vf_wait vf_wait;

struct vf_wait {
    vf_deadline deadline;

    /* Tries once, without blocking, and gives whether the wait is over. It may set `answer`. A wait
     * that only vf_waits_signal can end has none. */
    bool (*attempt)(vf_wait *self);
    void *subject;
    vf_reply answer;

    /* vf_waits_signal with this address ends the wait. `begin`, which may be NULL, is called once
     * no signal can be missed any more, and gives true if the wait is over already. */
    const void *signalled_at;
    bool (*begin)(vf_wait *self);

    /* This is unlocked for the length of the wait. */
    pthread_mutex_t *mutex;

    /* A signal handler ends the wait. With `restarts`, one that has SA_RESTART does not. */
    bool is_interruptible, restarts;
    const sigset_t *signal_mask; /* NULL for the thread's own */

    /* These are for deadlock.c: what could end the wait from outside the process. */
    const struct pollfd *descriptors;
    nfds_t descriptor_count;
    const void *object;
    pid_t awaited_thread;

    /* The rest belongs to waits.c. */
    const char *function;
    vf_clock clock;
    struct vf_seat *seat;
    sigset_t mask_before;
    bool is_sleep, is_monitor, is_held;
    sig_atomic_t signals_handled;
};

/* Says whether a wait with no deadline should take a seat, or be left to libc. Only the test's
 * thread takes one, so that it fires the timers and can leave a deadlock. */
bool vf_waits_for_ever_here(const void *object);

/* Waits on vf_time_source, as a cancellation point. Gives the answer, -EINTR, or `on_timeout`. */
vf_reply vf_wait_for_answer(vf_wait *wait, vf_reply on_timeout);

/* A signal handler's wrapper takes its thread out of the wait that it is parked in, if any. */
vf_wait *vf_wait_step_out(void);
void vf_wait_step_in(vf_wait *wait);

/* A wait for a thread's end is signalled at this address. */
static inline const void *vf_address_of_thread(pthread_t thread) {
    return vf_handle_to_pointer((uintptr_t)thread);
}

void vf_waits_note_exit(pthread_t thread);

/* The monitor is a thread that waits like any other, with the first timer for its deadline. It
 * keeps time going when every other thread is blocked inside libc. Gives whether it runs. */
bool vf_monitor_start(void);

/* Whether this is the test's thread and there is no monitor, so that nobody would notice if it
 * blocked for ever inside libc. */
bool vf_thread_is_unwatched(void);

/* Follows each change of vf_redirection_chosen. The waits on an earlier clock time out. */
void vf_time_follow_choice(void);

/* These surround a call that forks, after which the child waits on this process's clock. The first
 * gives whether there is such a clock, and only then is the second called. It gives `child`. */
bool vf_clock_before_fork(void);
pid_t vf_clock_after_fork(pid_t child);

#define VF_FORK_WITH_CLOCK(call) (vf_clock_before_fork() ? vf_clock_after_fork(call) : (call))

/* ---- room.c ---- */

/* The ready-made fake that the redirected clock is, or stands in front of; or else NULL. */
extern _Atomic(vf_fake_clock *) vf_known_fake_clock;

/* Ends up to `most` of the waits that are signalled at that address, and gives their number. */
int vf_waits_signal(const void *address, int most);

bool vf_waits_listen_at(const void *address);

/* Has every wait look again, since a signal has been sent or the time has been set. */
void vf_waits_nudge(void);

/* Linux gives a process's signal to its main thread if that admits it. A wait changes its thread's
 * mask again and again, so another thread would often get it. This sends the signal to the main
 * thread if that has a handler for it and admits it, and gives whether it did. */
bool vf_signal_main_thread(pid_t process, int number, int code, union sigval value, int timer_id);

/* Such a signal of kill's travels as one of sigqueue's. This makes it kill's again. */
void vf_restore_signal_code(siginfo_t *details);

/* A guest is a forked child that waits on its parent's clock. */
bool vf_is_guest(void);

/* This process is about to start a program or a daemon, whose descendants are waited for too. */
void vf_room_expect_orphans(void);

/* ---- census.c ---- */

bool vf_has_child(void);
bool vf_thread_is_blocked(pid_t thread);

/* ---- timers.c ---- */

/* waits.c runs the monitor, and the timers wake it and wait for it. */
extern atomic_bool vf_monitor_runs;
extern pthread_t vf_monitor_thread;
extern _Atomic int64_t vf_monitor_has_expired_until;

bool vf_kernel_timers_are_set(void);

/* Makes each timer that is due expire, and gives when the next one is. The monitor calls it. */
int64_t vf_kernel_timers_expire(vf_clock clock);

/* Returns when the timers that are due have expired. Call it with the thread's own signal mask. */
void vf_await_due_timers(vf_clock clock);

/* The kernel does not know how often a timer on the redirected clock has overrun. */
void vf_correct_overrun(siginfo_t *details);

/* An alarm outlasts exec, after which time is real. */
void vf_give_alarm_to_kernel(void);

/* Whether a timer of the kernel's own is armed, and so will wake something. */
bool vf_real_timer_is_armed(void);
bool vf_is_real_armed_timerfd(int fd);

/* Reads a timerfd or a signalfd, and corrects its counts. Gives VF_PASS for anything else. */
vf_reply vf_read_expirations(int fd, void *buffer, size_t size);

void vf_kernel_timers_end(void);

/* ---- readiness.c. These are for a descriptor that is no provider's, and may give VF_PASS. ---- */

vf_reply vf_read_in_time(int fd, const struct iovec *parts, int count);
vf_reply vf_write_in_time(int fd, const struct iovec *parts, int count);

/* These serve sendfile and splice, if they meet a socket with a timeout. */
bool vf_sends_with_timeout(int fd);
vf_reply vf_await_input_in_time(int fd);
vf_reply vf_splice_in_time(int from_fd, int to_fd, size_t size, unsigned flags);

/* ---- file_times.c ---- */

/* Follows vf_time_follow_choice when a test redirects. */
void vf_file_times_follow_choice(void);

/* Whether the clock is redirected and files are not. Only then do the next three apply. */
bool vf_real_files_have_other_times(void);

/* The file is changing now. With a NULL path it is the descriptor's own. */
void vf_note_real_change(int fd, const char *path);
void vf_note_real_flush(FILE *stream);

struct timespec vf_shown_file_time(dev_t device, ino_t inode, struct timespec real);

/* ---- locks.c ---- */

/* A timed writer does not wait inside libc, so a lock that prefers writers does not know of it. */
bool vf_writer_goes_first(const pthread_rwlock_t *lock);
void vf_await_timed_writers(pthread_rwlock_t *lock);

/* Whether that operation of the system call may wait, and so takes a time. */
bool vf_futex_may_wait(int operation);

/* Serves such an operation. Gives VF_PASS unless the wait is on the redirected clock. */
vf_reply vf_serve_futex(const uint32_t *word, int operation, uint32_t value,
                        const struct timespec *time);

/* Ends the waits that the system call would wake if they were the kernel's. Gives their number. */
int vf_futex_wake(const uint32_t *word, int operation, uint32_t count);

#endif
