#include "waiters.h"

#include <vfake/check/lock.h>

/* It lives on its thread's stack, which may outlast the fake. */
typedef struct {
    vf_link link;
    fake_waiters *among; /* NULL once it has left the list */
    int64_t due;
    bool is_woken;
} fake_waiter;

static void join_waiters(fake_waiter *waiter) {
    vf_list_append(&waiter->among->list, &waiter->link);
    waiter->among->count++;
}

static void leave_waiters(void *context) {
    fake_waiter *waiter = context;
    if (!waiter->among) return;
    vf_list_remove(&waiter->link);
    waiter->among->count--;
    waiter->among = NULL;
}

void vf_waiters_wait(fake_waiters *waiters, int64_t due) {
    fake_waiter waiter = {.among = waiters, .due = due};
    join_waiters(&waiter);
    while (!waiter.is_woken) vf_fakes_wait(leave_waiters, &waiter);
}

bool vf_waiters_poll(fake_waiters *waiters, int64_t due, bool (*is_over)(void *context),
                     void *context) {
    fake_waiter waiter = {.among = waiters, .due = due};
    join_waiters(&waiter);
    bool has_ended = false;
    while (!has_ended && waiter.among)
        has_ended = vf_fakes_poll(is_over, context, leave_waiters, &waiter);
    while (!waiter.among && !waiter.is_woken) vf_fakes_wait(NULL, NULL);
    leave_waiters(&waiter);
    return has_ended;
}

void vf_waiters_wake(fake_waiters *waiters, int64_t time) {
    for (vf_link *link = waiters->list.next; link != &waiters->list;) {
        fake_waiter *waiter = VF_CONTAINER(fake_waiter, link, link);
        link = link->next;
        if (waiter->due > time) continue;
        leave_waiters(waiter);
        waiter->is_woken = true;
        vf_fakes_wake();
    }
}

int64_t vf_waiters_next_due(const fake_waiters *waiters) {
    int64_t next = INT64_MAX;
    VF_LIST_EACH(link, &waiters->list) {
        const int64_t due = VF_CONTAINER(fake_waiter, link, link)->due;
        if (due < next) next = due;
    }
    return next;
}

size_t vf_waiters_abandon(fake_waiters *waiters) {
    const size_t count = waiters->count;
    while (waiters->count > 0) leave_waiters(VF_CONTAINER(fake_waiter, link, waiters->list.next));
    return count;
}
