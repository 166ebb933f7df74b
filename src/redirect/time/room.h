/* How the clock finds out that it may move: the waiting room, and what the kernel says. */
#ifndef VFAKE_REDIRECT_ROOM_H
#define VFAKE_REDIRECT_ROOM_H

#include "redirect/time/time.h"

static inline int64_t vf_real_now(void) { return vf_clock_monotonic(vf_system_clock()); }

/* ---- room.c. The waiting room has a seat for each wait on the redirected clock. The process that
 * redirected the clock is its host. The room is in shared memory and has no lock, so that a guest
 * can be killed while it has a seat. ---- */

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
    _Atomic uint64_t admits;      /* The wait lets these signals in. The lowest bit is signal 1. */
    _Atomic int64_t real_arrival; /* The wait began at this real time. */
} vf_seat;

/* Fails the test and ends it if there are too many waits. */
vf_seat *vf_seat_take(const vf_wait *wait);
void vf_seat_leave(vf_seat *seat);

/* A thread looks whether its wait is over between these two. The second parks the seat, or gives
 * false if the thread was woken meanwhile and must look again. */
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

typedef struct vf_family {
    const pid_t *children; /* These are all the live descendants. */
    size_t count;
} vf_family;

/* Gives who waits for what, or NULL if something outside the family could wake one of them. The
 * caller has found every thread blocked. `wait_of` gives a parked thread's wait, or NULL. */
typedef const char *vf_deadlock_finder(pid_t test_thread, const vf_wait *(*wait_of)(pid_t thread),
                                       vf_family family);

/* Applies the rule of time once. The caller is parked. */
vf_decision vf_room_decide(vf_clock clock, vf_deadlock_finder *describe_deadlock);

/* Tells the guests the time, and wakes the waits that are due. */
void vf_room_announce(vf_clock clock);

void vf_room_retry_attempts(void);
void vf_room_wake_monitor(void);

/* Whether every other thread is blocked, and none but the monitor is in a wait on the clock. */
bool vf_room_is_vacant(void);

/* Ends every wait, and returns when no other thread of this process still uses the old clock. */
void vf_room_close(void);

/* These surround a fork. */
void vf_room_expect_guest(vf_clock clock);
void vf_room_enter_as_guest(void);

/* A guest's child is waited for even after its parent has gone. */
void vf_room_note_stray(pid_t process);
bool vf_room_has_strays(void);

/* A guest reads the host's time from this clock, which has no other methods. It is zeroed once the
 * host has left that clock. */
vf_clock vf_hosts_clock(void);

/* The view of vf_known_fake_clock. Without one, and in a guest, it has no timers or sleepers. */
vf_detail_clock_view vf_view_fake_clock(void);

/* This thread is the one that redirected the clock. */
void vf_room_open(void);

/* ---- census.c ---- */

typedef struct vf_census {
    bool is_busy; /* Something runs, or could. The other members are then not filled. */

    /* These change whenever a counted thread runs. Two equal censuses that are not busy show that
     * all were blocked at one moment, which one alone does not. */
    uint64_t work, childrens_work;

    vf_family family;      /* The next census overwrites its array. */
    bool has_real_timeout; /* One of the program's threads here will wake by itself. */

    /* This is the shortest real timeout among the children's waits. A real wait here that the
     * clock must not overtake, as when stdio reads a socket, counts as a child's. */
    int64_t childs_timeout;
} vf_census;

typedef struct vf_census_scope {
    bool (*is_parked)(pid_t thread); /* These threads are not counted. */
    bool (*shares_clock)(pid_t process);
    unsigned parked_here;

    /* These are the descendants that may have lost their parents. A 0 stands for none. */
    _Atomic pid_t *strays;
    size_t stray_count;
    uint32_t tag; /* Unless this is 0, every process that bears it is counted. */
} vf_census_scope;

/* Only the thread that is deciding may call this. */
vf_census vf_take_census(vf_census_scope scope);

/* Whatever this process starts from now on bears the tag, through fork, exec and setsid. */
void vf_tag_descendants(uint32_t tag);

/* Whether the process has that many threads, apart from vfake's own. */
bool vf_has_only_threads(unsigned count);

/* Gives whether every other thread is blocked or parked, after a short wait for that. */
bool vf_await_other_threads(bool (*is_parked)(pid_t thread));

/* ---- in_flight.c ---- */

/* Gives whether this process or the family has a TCP socket or a pseudo-terminal, and so whether
 * something may have been woken. */
bool vf_deliver_bytes_in_flight(vf_family family);

/* ---- deadlock.c ---- */

vf_deadlock_finder vf_describe_deadlock;

/* ---- proc.c ---- */

/* These call visit(number, context) for each one until it gives false. They give false if it did,
 * or if a folder in /proc can't be read. */
typedef bool vf_number_visitor(int number, void *context);
bool vf_each_process(vf_number_visitor *visit, void *context);
bool vf_each_thread(pid_t process, vf_number_visitor *visit, void *context);
bool vf_each_child(pid_t process, pid_t thread, vf_number_visitor *visit, void *context);
bool vf_each_descriptor(pid_t process, vf_number_visitor *visit, void *context);

typedef struct vf_proc_path {
    char text[64];
} vf_proc_path;

/* The path of that file in the process's folder. The name has a %d unless the number is unused. */
vf_proc_path vf_path_in_proc(pid_t process, const char *name, int number);

/* Reads the start of such a file as text, which is empty if the file can't be read. */
void vf_read_proc(pid_t process, const char *name, int number, char *text, size_t size);

/* Gives false if that process's memory can't be read there. */
bool vf_read_memory(pid_t process, uintptr_t address, void *out, size_t size);

/* The result is zeroed if the descriptor is not open. */
struct stat vf_status_of_descriptor(pid_t process, int fd);

/* This is "pipe", "socket", "eventfd" or the like, or the start of a path. */
typedef struct vf_descriptor_kind {
    char name[32];
} vf_descriptor_kind;

vf_descriptor_kind vf_kind_of_descriptor(pid_t process, int fd);

/* Gives a descriptor here for one of that process's, or -1. It must be given back. */
int vf_borrow_descriptor(pid_t process, int fd);
void vf_give_back_descriptor(pid_t process, int borrowed);

typedef enum vf_blocking {
    VF_ON_SOMETHING_ELSE,
    VF_ON_FUTEX,
    VF_ON_INPUT,  /* The first argument is a descriptor. */
    VF_ON_OUTPUT, /* The first argument is a descriptor. */
    VF_ON_POLL,
    VF_ON_SELECT,
    VF_ON_SIGNAL,
    VF_ON_CHILD,
    VF_ON_TIME
} vf_blocking;

typedef struct vf_system_call {
    vf_blocking blocking;
    const char *name;
    uintptr_t arguments[6];
    int64_t timeout; /* The arguments let the call wait this long, which may be VF_NEVER. */
} vf_system_call;

/* The system call that a thread is blocked in. */
vf_system_call vf_system_call_of(pid_t process, pid_t thread);

/* How long the descriptor's own settings let such a call wait, or VF_NEVER. */
int64_t vf_timeout_of_descriptor(pid_t process, const vf_system_call *call);

/* How long it is until one of the process's real timers may expire, or VF_NEVER. */
int64_t vf_first_timer_of(pid_t process);

#endif
