/* The locks of flock, fcntl and lockf. As on Linux, flock's locks know nothing of the record locks,
 * and a record lock belongs either to the process or to one open file. */
#include <limits.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <vfake/check/death.h>

#include "redirect/files/files.h"
#include "redirect/time/time.h"

typedef struct {
    const vf_fs_impl *provider;
    uint64_t file;          /* the file's id */
    const vf_opened *owner; /* NULL stands for the process. */
    bool is_flock;
    short type;          /* F_RDLCK or F_WRLCK; a request may also be F_UNLCK */
    int64_t first, last; /* the bytes that it covers */
    unsigned process;    /* for a lock of the process, its depth of death tests */
} file_lock;

static VF_ARRAY(file_lock) locks;
atomic_size_t vf_lock_count;

/* A wait on this futex ends as flock does: a handler interrupts it unless it has SA_RESTART. */
static uint32_t lock_changes;
static bool has_waiters;
enum { FUTEX_PRIVATE_WAIT = 128, FUTEX_PRIVATE_WAKE = 129 };

static void announce_unlocking(void) {
    __atomic_fetch_add(&lock_changes, 1, __ATOMIC_SEQ_CST);
    vf_futex_wake(&lock_changes, FUTEX_PRIVATE_WAKE, INT_MAX);
    vf_real_syscall(SYS_futex, (long)&lock_changes, FUTEX_PRIVATE_WAKE, INT_MAX, 0, 0, 0);
}

static vf_reply await_unlocking(uint32_t seen) {
    if (VF_SINGLE_THREADED && !vf_real_timer_is_armed())
        return vf_refuse_call("it would wait for ever, because this thread holds the other lock");
    vf_reply answer = vf_serve_futex(&lock_changes, FUTEX_PRIVATE_WAIT, seen, NULL);
    if (answer == VF_PASS)
        answer = VF_WHILE_BLOCKING(vf_real_syscall(SYS_futex, (long)&lock_changes,
                                                   FUTEX_PRIVATE_WAIT, (long)seen, 0, 0, 0));
    return answer == -EINTR ? answer : 0;
}

static file_lock whole_file_lock(const vf_opened *opened, short type) {
    return (file_lock){opened->fs.impl, vf_peek_at(opened).id, opened, false, type, 0,
                       INT64_MAX,       vf_death_depth()};
}

static bool have_same_owner(const file_lock *a, const file_lock *b) {
    return a->owner == b->owner && (a->owner || a->process == b->process);
}

/* Says whether the two overlap, once `b` is widened by `margin` bytes on each side. */
static bool locks_meet(const file_lock *a, const file_lock *b, int margin) {
    return a->file == b->file && a->provider == b->provider && a->is_flock == b->is_flock &&
           a->first - margin <= b->last && b->first - margin <= a->last;
}

/* Gives another owner's lock that stands in the way, or one of type F_UNLCK. */
static file_lock find_conflict(const file_lock *wanted) {
    file_lock found = {.type = F_UNLCK};
    vf_lock_library();
    for (size_t i = 0; i < locks.count && found.type == F_UNLCK && wanted->type != F_UNLCK; i++) {
        const file_lock *held = &locks.items[i];
        if (!have_same_owner(held, wanted) && locks_meet(held, wanted, 0) &&
            (held->type == F_WRLCK || wanted->type == F_WRLCK))
            found = *held;
    }
    vf_unlock_library();
    return found;
}

/* The request replaces the owner's locks in its range, and joins its neighbours of the same type.
 * Gives whether that may have unlocked something. The caller holds the library's lock. */
static bool replace_range(file_lock wanted) {
    bool has_cut = false;
    for (size_t i = locks.count; i-- > 0;) {
        const file_lock held = locks.items[i];
        const bool joins = held.type == wanted.type;
        if (!have_same_owner(&held, &wanted) || !locks_meet(&held, &wanted, joins)) continue;
        locks.items[i] = locks.items[--locks.count];
        has_cut |= !joins;
        if (joins && held.first < wanted.first) wanted.first = held.first;
        if (joins && held.last > wanted.last) wanted.last = held.last;
        file_lock before = held, after = held;
        if (held.first < wanted.first) {
            before.last = wanted.first - 1;
            VF_PUSH(locks, before);
        }
        if (held.last > wanted.last) {
            after.first = wanted.last + 1;
            VF_PUSH(locks, after);
        }
    }
    if (wanted.type != F_UNLCK) VF_PUSH(locks, wanted);
    vf_lock_count = locks.count;
    return has_cut;
}

static vf_reply set_lock(file_lock wanted, bool may_wait) {
    for (;;) {
        vf_lock_library();
        const uint32_t seen = __atomic_load_n(&lock_changes, __ATOMIC_SEQ_CST);
        const bool is_free = find_conflict(&wanted).type == F_UNLCK;
        const bool wakes = is_free && replace_range(wanted) && has_waiters;
        has_waiters = !wakes && (has_waiters || (!is_free && may_wait));
        vf_unlock_library();
        if (wakes) announce_unlocking();
        if (is_free) return 0;
        const vf_reply error = may_wait ? await_unlocking(seen) : -EAGAIN;
        if (error) return error;
    }
}

void vf_unlock_file(const vf_opened *opened, bool is_closing) {
    file_lock none = whole_file_lock(opened, F_UNLCK);
    none.owner = is_closing ? opened : NULL;
    set_lock(none, false);
    none.is_flock = true;
    if (is_closing) set_lock(none, false);
}

void vf_locks_end(void) {
    vf_lock_library();
    vf_lock_count = locks.count = 0;
    vf_unlock_library();
}

/* ---- flock ---- */

/* As on Linux, the old lock goes first, even if the new one is refused. */
vf_reply vf_lock_whole_file(const vf_opened *opened, int operation) {
    const bool may_wait = !(operation & LOCK_NB);
    operation &= ~LOCK_NB;
    if (operation != LOCK_SH && operation != LOCK_EX && operation != LOCK_UN) return -EINVAL;
    file_lock wanted = whole_file_lock(opened, operation == LOCK_SH ? F_RDLCK : F_WRLCK);
    wanted.is_flock = true;
    if (operation != LOCK_UN && set_lock(wanted, false) == 0) return 0;
    file_lock none = wanted;
    none.type = F_UNLCK;
    set_lock(none, false);
    return operation == LOCK_UN ? 0 : set_lock(wanted, may_wait);
}

/* ---- Record locks ---- */

static vf_reply find_range(const vf_opened *opened, const struct flock *request, file_lock *out) {
    const int whence = request->l_whence;
    if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) return -EINVAL;
    const int64_t size = request->l_len, origin = whence == SEEK_SET ? 0
                                                  : whence == SEEK_CUR
                                                      ? vf_peek_position(opened, VF_SEEK_CUR)
                                                      : vf_peek_at(opened).size;
    int64_t start = 0;
    if (__builtin_add_overflow(origin, request->l_start, &start)) return -EOVERFLOW;
    if (start < 0 || (size < 0 && start + size < 0)) return -EINVAL;
    if (size > 0 && size - 1 > INT64_MAX - start) return -EOVERFLOW;
    out->first = size < 0 ? start + size : start;
    out->last = size < 0 ? start - 1 : size > 0 ? start + (size - 1) : INT64_MAX;
    return 0;
}

static vf_reply lock_records(const vf_opened *opened, int command, struct flock *request) {
    const bool asks = command == F_GETLK || command == F_OFD_GETLK;
    const bool is_of_process = command == F_GETLK || command == F_SETLK || command == F_SETLKW;
    if (!request) return -EFAULT;
    const short type = request->l_type;
    if (type != F_RDLCK && type != F_WRLCK && (asks || type != F_UNLCK)) return -EINVAL;
    if (!is_of_process && request->l_pid != 0) return -EINVAL;
    file_lock wanted = whole_file_lock(opened, type);
    if (is_of_process) wanted.owner = NULL;
    const vf_reply error = find_range(opened, request, &wanted);
    if (error) return error;
    if (!asks) {
        const int access = vf_access_mode(opened->flags);
        if ((type == F_RDLCK && access == O_WRONLY) || (type == F_WRLCK && access == O_RDONLY))
            return -EBADF;
        return set_lock(wanted, command == F_SETLKW || command == F_OFD_SETLKW);
    }
    const file_lock found = find_conflict(&wanted);
    request->l_type = found.type;
    if (found.type == F_UNLCK) return 0;
    request->l_whence = SEEK_SET;
    request->l_start = found.first;
    request->l_len = found.last == INT64_MAX ? 0 : found.last - found.first + 1;
    request->l_pid = found.owner ? -1 : found.process == vf_death_depth() ? getpid() : getppid();
    return 0;
}

/* On a 32-bit system, these commands of the kernel's take offsets of a long. */
enum { NARROW_GET_LOCK = 5, NARROW_WAIT_FOR_LOCK = 7 };

typedef struct {
    short type, whence;
    long start, size;
    pid_t process;
} narrow_request;

vf_reply vf_control_locks(const vf_opened *opened, int command, void *argument) {
    if ((command >= F_GETLK && command <= F_SETLKW) ||
        (command >= F_OFD_GETLK && command <= F_OFD_SETLKW))
        return lock_records(opened, command, argument);
    if (command < NARROW_GET_LOCK || command > NARROW_WAIT_FOR_LOCK) return VF_PASS;
    narrow_request *narrow = argument;
    struct flock wide = {.l_type = narrow->type,
                         .l_whence = narrow->whence,
                         .l_start = narrow->start,
                         .l_len = narrow->size};
    const vf_reply error = lock_records(opened, command - NARROW_GET_LOCK + F_GETLK, &wide);
    if (command == NARROW_GET_LOCK)
        *narrow = (narrow_request){wide.l_type, wide.l_whence, (long)wide.l_start, (long)wide.l_len,
                                   wide.l_pid};
    return error;
}
