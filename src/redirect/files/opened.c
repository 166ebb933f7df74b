/* Open files, and the locks of flock that they hold. */
#include "redirect/files/opened.h"

#include <limits.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "redirect/entry/symbols.h"
#include "redirect/files/descriptors.h"
#include "redirect/time/time.h"
#include "scope/scope.h"

static vf_link open_files = {&open_files, &open_files};

/* A wait on this futex ends as flock does: a handler interrupts it unless it has SA_RESTART. */
static uint32_t lock_changes;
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
    if (answer == VF_PASS) {
        const unsigned mark = vf_lift_mark();
        answer = vf_reply_of(vf_real_syscall(SYS_futex, (long)&lock_changes, FUTEX_PRIVATE_WAIT,
                                             (long)seen, 0, 0, 0));
        vf_own_depth = mark;
    }
    return answer == -EINTR ? answer : 0;
}

vf_opened *vf_opened_new(vf_fs fs, vf_file file, int flags) {
    vf_opened *opened = vf_heap_allocate(sizeof *opened);
    *opened = (vf_opened){
        .fs = fs, .file = file, .users = 1, .flags = flags, .provider_appends = flags & O_APPEND};
    vf_lock_library();
    vf_list_append(&open_files, &opened->link);
    vf_unlock_library();
    return opened;
}

static void free_opened(vf_opened *opened) {
    if (opened->listed.names.items) vf_text_free(&opened->listed.names);
    vf_heap_free(opened);
}

vf_reply vf_opened_release(vf_opened *opened, vf_reply answer) {
    vf_lock_library();
    const bool is_last = --opened->users == 0;
    if (is_last) vf_list_remove(&opened->link);
    vf_unlock_library();
    if (!is_last) return answer;
    if (opened->lock) announce_unlocking();
    const vf_file file = opened->file;
    free_opened(opened);
    const int error = vf_file_close(file);
    return answer ? answer : error;
}

/* A file is disposed already if it outlived its round of a loop over power cuts. */
void vf_opened_close_all(void) {
    for (vf_link *link = open_files.next; link != &open_files;) {
        vf_opened *opened = VF_CONTAINER(vf_opened, link, link);
        link = link->next;
        vf_file_dispose(opened->file);
        free_opened(opened);
    }
    vf_list_init(&open_files);
}

static bool is_locked_elsewhere(const vf_opened *opened, int wanted) {
    VF_LIST_EACH(link, &open_files) {
        const vf_opened *other = VF_CONTAINER(vf_opened, link, link);
        if (other->lock && other->locked_id == opened->locked_id &&
            other->fs.impl == opened->fs.impl && (wanted == LOCK_EX || other->lock == LOCK_EX))
            return true;
    }
    return false;
}

/* As on Linux, the old lock goes first, even if the new one is refused. */
static vf_reply change_lock(vf_opened *opened, int wanted, bool may_wait) {
    const uint64_t id = vf_peek_at(opened).id;
    for (;;) {
        vf_lock_library();
        const uint32_t seen = __atomic_load_n(&lock_changes, __ATOMIC_SEQ_CST);
        const bool had_lock = opened->lock;
        opened->lock = 0;
        opened->locked_id = id;
        const bool must_wait = wanted != LOCK_UN && is_locked_elsewhere(opened, wanted);
        if (!must_wait && wanted != LOCK_UN) opened->lock = wanted;
        vf_unlock_library();
        if (had_lock) announce_unlocking();
        if (!must_wait) return 0;
        const vf_reply error = may_wait ? await_unlocking(seen) : -EWOULDBLOCK;
        if (error) return error;
    }
}

vf_reply vf_serve_flock(int fd, int operation) {
    const int wanted = operation & ~LOCK_NB;
    const bool is_valid = wanted == LOCK_SH || wanted == LOCK_EX || wanted == LOCK_UN;
    return VF_WITH_FILE(opened, fd,
                        is_valid ? change_lock(opened, wanted, !(operation & LOCK_NB)) : -EINVAL);
}
