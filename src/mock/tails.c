/* Comparing every tail with the copy would take quadratic time too. So once a buffer has had its
 * budget of comparing, a call compares only the start of its tail, and the rest is *in doubt*. The
 * doubt ends when the loop reaches the buffer's end and has found no change. */
#include "mock/tails.h"

#include "mock/stub.h"

enum {
    BUCKETS = VF_SMALL_MEMORY ? 1 : 1024,
    COMPARING_BUDGET = 1 << 30,
    LEAST_COMPARED = 64 << 10
};

typedef struct {
    const char *copy, *address;
    size_t size;
} whole_copy;

typedef struct offered_copy {
    struct offered_copy *next;
    whole_copy whole;
    size_t last_offset, compared_end, budget_spent;
    bool is_shared, is_in_doubt;
} offered_copy;

typedef struct vf_tails {
    size_t doubts;
    offered_copy *by_end[BUCKETS]; /* the newest copy of each buffer */
} vf_tails;

/* The copies that records point into, by their address. There are vf_all_histories.shared_count. */
static whole_copy *shared_copies;
static size_t shared_room;

/* ---- From a tail to its head, for which there is no room before it ---- */

static size_t shared_copies_before(const void *place) {
    size_t count = 0;
    for (size_t end = vf_all_histories.shared_count; count < end;) {
        const size_t middle = count + (end - count) / 2;
        if ((uintptr_t)shared_copies[middle].copy < (uintptr_t)place)
            count = middle + 1;
        else
            end = middle;
    }
    return count;
}

vf_copy_head vf_head_of_any(const char *copy) {
    const size_t before = shared_copies_before(copy);
    const whole_copy whole = before ? shared_copies[before - 1] : (whole_copy){0};
    const size_t offset = (uintptr_t)copy - (uintptr_t)whole.copy;
    return offset < whole.size ? (vf_copy_head){whole.address + offset, whole.size - offset}
                               : vf_head_before(copy);
}

static void share_copy(whole_copy whole) {
    const size_t count = vf_all_histories.shared_count, at = shared_copies_before(whole.copy);
    whole_copy *old = shared_copies;
    const size_t old_room = shared_room;
    if (count == shared_room) {
        shared_room = count ? 2 * count : 8;
        shared_copies = vf_block_take(shared_room * sizeof whole);
        if (count) memcpy(shared_copies, old, count * sizeof whole);
    }
    memmove(shared_copies + at + 1, shared_copies + at, (count - at) * sizeof whole);
    shared_copies[at] = whole;
    vf_all_histories.shared_count++;
    if (old && old != shared_copies) vf_block_give(old, old_room * sizeof whole);
}

void vf_forget_tails_in(const void *block, size_t size) {
    const size_t first = shared_copies_before(block),
                 end = shared_copies_before((const char *)block + size);
    if (first == end) return;
    memmove(shared_copies + first, shared_copies + end,
            (vf_all_histories.shared_count - end) * sizeof *shared_copies);
    vf_all_histories.shared_count -= end - first;
}

/* ---- Recognising a tail ---- */

/* The link to the copy of the buffer that ends there, or the NULL at the end of its bucket. */
static offered_copy **link_for(vf_tails *tails, const char *end) {
    offered_copy **link = &tails->by_end[vf_hash_number((uintptr_t)end) % BUCKETS];
    while (*link && (*link)->whole.address + (*link)->whole.size != end) link = &(*link)->next;
    return link;
}

void vf_offer_tails(vf_method *method, const char *copy, const char *address, size_t size) {
    if (!method->tails) method->tails = vf_arena_take_zeroed(&method->copies, sizeof(vf_tails));
    offered_copy **link = link_for(method->tails, address + size);
    if (!*link) *link = vf_arena_take_zeroed(&method->copies, sizeof **link);
    **link = (offered_copy){.next = (*link)->next, .whole = {copy, address, size}};
}

static bool reads_copy(const vf_condition *conditions, const vf_detail_parameter *parameter) {
    for (const vf_condition *condition = conditions; condition; condition = condition->next)
        if (condition->on_record && (!parameter || condition->subject == parameter)) return true;
    return false;
}

static bool does_a_stub_read(const vf_method *method, const vf_detail_parameter *parameter) {
    for (const vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer)
        if (reads_copy(stub->conditions, parameter)) return true;
    return false;
}

/* Only a loop that moves on spends the budget, so a buffer that is used again is always compared.
 */
static bool is_unchanged(vf_method *method, const vf_detail_parameter *parameter,
                         offered_copy *offer, size_t offset) {
    const whole_copy whole = offer->whole;
    if (offset < offer->last_offset) offer->budget_spent = 0;
    const size_t step = offset > offer->last_offset ? offset - offer->last_offset : 0;
    size_t end = whole.size;
    if (offer->budget_spent < COMPARING_BUDGET) {
        if (step) offer->budget_spent += end - offset;
    } else if (!does_a_stub_read(method, parameter)) {
        const size_t wanted = LEAST_COMPARED + 2 * step;
        if (wanted < end - offset) end = offset + wanted;
    }
    /* What a long step has passed over may be freed by now, so it stays in doubt for good. */
    if (offer->is_in_doubt && offer->compared_end < offset) method->tails->doubts++;
    if (memcmp(whole.copy + offset, whole.address + offset, end - offset) != 0) return false;
    method->tails->doubts -= offer->is_in_doubt;
    offer->is_in_doubt = end < whole.size;
    method->tails->doubts += offer->is_in_doubt;
    offer->last_offset = offset;
    offer->compared_end = end;
    return true;
}

const char *vf_find_tail(vf_method *method, const vf_detail_parameter *parameter,
                         const char *address, size_t size) {
    offered_copy *offer = method->tails ? *link_for(method->tails, address + size) : NULL;
    if (!offer || size > offer->whole.size) return NULL;
    const size_t offset = offer->whole.size - size;
    const char *tail = offer->whole.copy + offset;
    if ((uintptr_t)tail % vf_copy_alignment(address) != 0) return NULL;
    if (!is_unchanged(method, parameter, offer, offset)) return NULL;
    if (offset && !offer->is_shared) share_copy(offer->whole);
    offer->is_shared |= offset > 0;
    return tail;
}

bool vf_tails_allow_check(const vf_method *method, const vf_condition *conditions,
                          vf_text *problem) {
    if (!method->tails || !method->tails->doubts || !reads_copy(conditions, NULL)) return true;
    vf_text_printf(problem,
                   "%s was given the rest of a large buffer many times, and not all of it was "
                   "seen to stay the same, so the history may not have every call's bytes\n"
                   "match the bytes in a stub, which sees each call as it comes",
                   method->signature->name);
    return false;
}
