/* What the kernel says of this process's threads, and of its descendants. */
#ifndef VFAKE_REDIRECT_CENSUS_H
#define VFAKE_REDIRECT_CENSUS_H

#include "redirect/time/time.h"

typedef struct vf_census {
    bool is_busy; /* Something runs, or could. The other members are then not filled. */

    /* These change whenever a counted thread runs. Two equal censuses that are not busy show that
     * all were blocked at one moment, which one alone does not. */
    uint64_t work, childrens_work;

    bool has_child;
    bool has_real_timeout; /* One of the program's threads here will wake by itself. */

    /* This is the shortest real timeout among the children's waits. A wait here that the kernel
     * times by its descriptor, as when stdio reads a socket, counts as a child's. */
    int64_t childs_timeout;
} vf_census;

typedef struct vf_census_scope {
    bool (*is_parked)(pid_t thread); /* These threads are not counted. */
    unsigned parked_here;

    /* These are the descendants that may have lost their parents. A 0 stands for none. */
    _Atomic pid_t *strays;
    size_t stray_count;
    uint32_t mark; /* Unless this is 0, every process that bears it is counted. */
} vf_census_scope;

vf_census vf_take_census(vf_census_scope scope);

/* Whatever this process starts from now on bears the mark, through fork, exec and setsid. */
void vf_mark_descendants(uint32_t mark);

bool vf_has_child(void);
bool vf_thread_is_blocked(pid_t thread);

/* The system call that a thread is blocked in. The number is -1 if the kernel does not tell. */
typedef struct vf_system_call {
    long number;
    uintptr_t arguments[6];
} vf_system_call;

vf_system_call vf_system_call_of(pid_t process, pid_t thread);

typedef enum vf_blocking {
    VF_ON_SOMETHING_ELSE,
    VF_ON_FUTEX,
    VF_ON_DESCRIPTOR_ARGUMENT,
    VF_ON_POLL,
    VF_ON_SELECT,
    VF_ON_SIGNAL,
    VF_ON_TIME
} vf_blocking;

/* What the call waits on, and its name. */
vf_blocking vf_blocking_of(const vf_system_call *call, const char **name);

/* How long the call waits at most, or VF_NEVER. */
int64_t vf_real_timeout_of(pid_t process, const vf_system_call *call);

/* Gives false if that process's memory can't be read there. */
bool vf_read_memory(pid_t process, uintptr_t address, void *out, size_t size);

/* Every open descriptor is below this number. It is 0 if /proc can't be read. */
int vf_descriptor_bound(void);

/* Calls visit(number, context) for each entry of a folder in /proc, until it gives false. Gives
 * false if it did, or if the folder can't be read. */
bool vf_each_number_in(const char *folder, bool (*visit)(int number, void *context), void *context);

/* ---- deadlock.c ---- */

/* Gives who waits for what, or NULL if something outside the process could wake one of them. The
 * caller has found every thread blocked. `wait_of` gives a parked thread's wait, or NULL. */
const char *vf_describe_deadlock(pid_t test_thread, const vf_wait *(*wait_of)(pid_t thread));

#endif
