#include "scope/holders.h"

#include <vfake/check/lock.h>
#include <vfake/check/scope.h>

static vf_table holders;

/* A holder is filed under its start, counted in spans of the least power of two that it fits in.
 * Each span that has been used has its bit here. */
static size_t holder_spans;

static size_t hash_in_span(uintptr_t address, size_t span) {
    return (size_t)vf_hash_number((address & ~(span - 1)) + span / 2);
}

provider_holder *vf_holder_at(uintptr_t address) {
    for (size_t spans = holder_spans; spans; spans &= spans - 1) {
        const size_t span = spans & -spans;
        for (size_t back = 0; back < 2; back++) {
            const size_t hash = hash_in_span(address - back * span, span);
            for (vf_entry *entry = NULL; (entry = vf_table_find(&holders, hash, entry));) {
                provider_holder *holder = VF_CONTAINER(provider_holder, entry, entry);
                if (address - (uintptr_t)holder->start < holder->size) return holder;
            }
        }
    }
    return NULL;
}

static void forget_holder(void *context) {
    provider_holder *holder = context;
    vf_fakes_lock();
    vf_table_remove(&holders, &holder->entry);
    for (provider_mark *mark = holder->marks, *next; mark; mark = next) {
        next = mark->next;
        if (mark->impl->owner.type == mark->type) mark->impl->owner = (vf_impl){0}.owner;
        vf_heap_free(mark);
    }
    vf_heap_free(holder);
    vf_fakes_unlock();
}

void vf_holder_add(void *start, size_t size, const char *type, bool begins_with_impl) {
    provider_holder *holder = vf_heap_allocate(sizeof *holder);
    *holder = (provider_holder){.type = type, .start = start, .size = size};
    for (size_t i = 0; begins_with_impl && i < size && !holder->in_own_impl; i++)
        if (holder->start[i]) holder->in_own_impl = &holder->start[i];
    size_t span = 2;
    while (span < size) span *= 2;
    vf_fakes_lock();
    holder_spans |= span;
    vf_table_add(&holders, &holder->entry, hash_in_span((uintptr_t)start, span));
    vf_fakes_unlock();
    vf_at_teardown(forget_holder, holder);
}
