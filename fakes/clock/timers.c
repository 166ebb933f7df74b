/* The timers form a binary heap. A cancelled timer stays in it until its time comes. */
#include "timers.h"

static bool fires_before(const clock_timer *a, const clock_timer *b) {
    return a->due != b->due ? a->due < b->due : a->id < b->id;
}

static void push_timer(clock_timers *timers, clock_timer timer) {
    VF_PUSH(timers->heap, timer);
    clock_timer *heap = timers->heap.items;
    size_t at = timers->heap.count - 1;
    for (; at > 0 && fires_before(&timer, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = timer;
}

static clock_timer pop_timer(clock_timers *timers) {
    clock_timer *heap = timers->heap.items;
    const size_t count = --timers->heap.count;
    const clock_timer first = heap[0], last = heap[count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && fires_before(&heap[child + 1], &heap[child])) child++;
        if (!fires_before(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

size_t vf_timers_add(clock_timers *timers, clock_timer timer) {
    VF_PUSH(timers->is_pending, true);
    timer.id = timers->is_pending.count;
    push_timer(timers, timer);
    return timer.id;
}

bool vf_timers_is_pending(const clock_timers *timers, size_t id) {
    return id > 0 && id <= timers->is_pending.count && timers->is_pending.items[id - 1];
}

bool vf_timers_cancel(clock_timers *timers, size_t id) {
    if (!vf_timers_is_pending(timers, id)) return false;
    timers->is_pending.items[id - 1] = false;
    return true;
}

int64_t vf_timers_next_due(clock_timers *timers, int64_t latest) {
    const clock_timer *first = timers->heap.items;
    while (timers->heap.count > 0 && !vf_timers_is_pending(timers, first->id)) pop_timer(timers);
    return timers->heap.count > 0 && first->due < latest ? first->due : latest;
}

bool vf_timers_take(clock_timers *timers, int64_t by, clock_timer *timer) {
    while (timers->heap.count > 0 && timers->heap.items[0].due <= by) {
        clock_timer first = pop_timer(timers);
        if (!timers->is_pending.items[first.id - 1]) continue;
        *timer = first;
        if (first.period > 0 && !__builtin_add_overflow(first.due, first.period, &first.due))
            push_timer(timers, first);
        else
            vf_timers_cancel(timers, first.id);
        return true;
    }
    return false;
}

void vf_timers_free(clock_timers *timers) {
    vf_heap_free(timers->heap.items);
    vf_heap_free(timers->is_pending.items);
    *timers = (clock_timers){0};
}
