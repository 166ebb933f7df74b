/* The waiting room has a seat for each wait on the redirected clock. It is in shared memory and has
 * no lock, so that a forked child, which is a guest, can take a seat and be killed in it. The
 * process that redirected the clock is the host. */
#ifndef VFAKE_REDIRECT_ROOM_H
#define VFAKE_REDIRECT_ROOM_H

#include "redirect/time/time.h"

typedef enum vf_seat_state {
    VF_SEAT_FREE,
    VF_SEAT_LOOKING, /* Its thread is finding out whether the wait is over. */
    VF_SEAT_PARKED,
    VF_SEAT_WOKEN,   /* Its thread must look again. */
    VF_SEAT_GRANTED, /* Its thread must move the clock to `step`. */
    VF_SEAT_AWAY     /* Its thread runs a provider or a handler, and counts as having no seat. */
} vf_seat_state;

typedef struct vf_seat {
    _Atomic vf_seat_state state; /* This is a futex. */
    _Atomic pid_t process, thread;
    atomic_bool has_attempt, is_held, is_monitor;
    atomic_uint looked_in;            /* This is the round in which its last attempt began. */
    _Atomic(const void *) listens_at; /* A signal sets this to NULL. */
    _Atomic(const vf_wait *) wait;
    _Atomic(const char *) deadlock; /* A grant with this report asks its thread to end the test. */
    _Atomic int64_t deadline, step;
    _Atomic int64_t real_arrival;
} vf_seat;

/* Fails the test and ends it if there are too many waits. */
vf_seat *vf_seat_take(const vf_wait *wait);
void vf_seat_leave(vf_seat *seat);

/* These begin and end a look. The second gives false if the thread must look again instead. */
void vf_seat_look(vf_seat *seat);
bool vf_seat_settle(vf_seat *seat, int64_t deadline);

/* Blocks while the seat is parked, for that many real nanoseconds at most. Gives false if a signal
 * handler ended it. */
bool vf_seat_park(vf_seat *seat, int64_t patience);

/* Wakes the thread of a seat that has been granted its turn. */
void vf_seat_call(vf_seat *seat);

/* Whether nobody has taken a seat, or been granted a turn, since this seat was taken. Its thread
 * then keeps watch more closely than the monitor does. */
bool vf_seat_is_latest(const vf_seat *seat);

typedef enum vf_outlook {
    VF_OTHERS_ACT,     /* Another wait has been woken or granted, and will decide next. */
    VF_SOMETHING_RUNS, /* Ask again soon. */
    VF_NOTHING_IS_DUE  /* There is no deadline and no timer. */
} vf_outlook;

typedef struct vf_decision {
    vf_outlook outlook;
    vf_seat *granted; /* The caller must give this to vf_seat_call. */
} vf_decision;

/* Applies the rule of time once. The caller is parked. */
vf_decision vf_room_decide(vf_clock clock);

/* Tells the guests the time, and wakes the waits that are due. */
void vf_room_announce(vf_clock clock);

void vf_room_retry_attempts(void);
void vf_room_wake_monitor(void);

/* Returns when no other thread of this process is busy in a wait on the clock that has been left.
 */
void vf_room_close(void);

/* These surround a fork. */
void vf_room_expect_guest(vf_clock clock);
void vf_room_enter_as_guest(void);

/* A guest's child is waited for even after its parent has gone. */
void vf_room_note_stray(pid_t process);
bool vf_room_has_strays(void);

/* This process is about to start a program or a daemon, whose descendants are waited for too. */
void vf_room_expect_orphans(void);

/* A guest reads the host's time from this clock, which has no other methods. It is zeroed once the
 * host has left that clock. */
bool vf_is_guest(void);
vf_clock vf_hosts_clock(void);

/* This thread is the one that redirected the clock. */
void vf_room_open(void);

#endif
