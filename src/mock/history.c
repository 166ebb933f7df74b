/* The history of a method: the records of its calls, and copies of what their pointers pointed at.
 */
#include "mock/match/match.h"

enum {
    FIRST_HISTORY_SIZE = 256,
    LAST_LARGE_STEP = 8 << 20,
    DEFAULT_HISTORY_LIMIT = VF_SMALL_MEMORY ? 256 << 10 : 256 << 20,
    LARGE_COPY = 4096,
    COMPARING_BUDGET = 1 << 30,
    LEAST_COMPARED = 64 << 10
};

vf_histories vf_all_histories;
const vf_detail_parameter *volatile vf_followed[VF_PURPOSES];

/* ---- The limit ---- */

VF_TEST_STATE(size_t, chosen_history_limit);

void vf_limit_history(size_t bytes) {
    vf_engine_enter();
    *chosen_history_limit() = bytes ? bytes : 1;
    vf_all_histories.checkpoint = 0;
    vf_engine_leave();
}

size_t vf_history_limit(void) {
    return *chosen_history_limit() ? *chosen_history_limit() : DEFAULT_HISTORY_LIMIT;
}

/* ---- Records ---- */

/* Large steps save copying, and cost nothing where pages are only paid for once they are used. */
static size_t next_size(const vf_method *method) {
    if (!method->block) return FIRST_HISTORY_SIZE;
    return VF_SMALL_MEMORY || method->block_size > LAST_LARGE_STEP ? 0 : 8 * method->block_size;
}

void vf_history_grow(vf_method *method) {
    vf_detail_mocked *member = method->member;

    const size_t used = member->count * method->call_size,
                 alignment = method->signature->call_alignment;
    const size_t slack = alignment > _Alignof(max_align_t) ? alignment : 0;
    const size_t needed = used + method->call_size + slack;
    const size_t size = vf_block_size_for(needed > next_size(method) ? needed : next_size(method));
    char *block = vf_block_take(size), *calls = block + (-(uintptr_t)block & (alignment - 1));
    if (method->block) {
        memcpy(calls, member->calls, used);
        vf_block_give(method->block, method->block_size);
    }
    method->block = block;
    method->block_size = size;
    method->capacity = (size - slack) / method->call_size;
    member->calls = calls;
}

char *vf_history_keep(vf_method *method, vf_copy_head head, const vf_detail_parameter *parameter) {
    const size_t before = method->copies.size;
    char *copy = vf_copy_new(&method->copies, head, head.address, parameter);
    vf_all_histories.bytes_written += method->copies.size - before;
    return copy;
}

vf_call vf_history_add_packed(vf_method *method, const char *packed) {
    const vf_call call = vf_history_add(method, packed);
    const size_t before = method->copies.size;
    vf_unpack_copies(&method->layout, (char *)vf_record_at(method, call.index), packed,
                     &method->copies);
    vf_all_histories.bytes_written += method->copies.size - before;
    return call;
}

/* ---- Large buffers ----
 *
 * A loop of short writes passes ever shorter tails of one buffer. Copying each would take quadratic
 * memory, so the record of such a call points into the earlier copy.
 *
 * Comparing every tail with that copy would take quadratic time too. So once a buffer has had its
 * budget of comparing, a call compares only the start of its tail, and the rest is *in doubt*. The
 * doubt ends when the loop reaches the buffer's end and has found no change. */

/* This is the newest copy of a large buffer, which later calls may point into. */
typedef struct {
    vf_entry entry;
    const char *copy;
    vf_copy_head head;
    size_t last_offset, compared_end, budget_spent;
    bool is_in_doubt;
} offered_copy;

typedef struct vf_large_copies {
    vf_table offers; /* under the address at which each buffer ends */
    size_t doubts;
    vf_tail *newest_tail;
} vf_large_copies;

/* The entries of vf_tails stand here until that table is empty. */
static vf_arena tail_memory;

static void add_tail(vf_large_copies *large, const char *place, vf_copy_head head) {
    vf_tail *tail =
        vf_entry_for_key(&vf_tails, vf_key_of_address(place), sizeof *tail, &tail_memory);
    if (tail->head.size) return;
    tail->head = head;
    tail->older = large->newest_tail;
    large->newest_tail = tail;
}

static void forget_tails(void *newest, size_t unused) {
    (void)unused;
    for (const vf_tail *tail = newest; tail; tail = tail->older)
        vf_table_remove(&vf_tails, &tail->entry);
    if (vf_tails.count) return;
    vf_tails = (vf_table){0};
    vf_arena_clear(&tail_memory);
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

/* Only a loop that moves on through a buffer spends the budget of comparing. So a buffer that is
 * passed whole again is always compared in full. */
static bool is_unchanged(vf_method *method, const vf_detail_parameter *parameter,
                         offered_copy *offer, size_t offset) {
    if (offset < offer->last_offset) offer->budget_spent = 0;
    const size_t step = offset > offer->last_offset ? offset - offer->last_offset : 0;
    size_t end = offer->head.size;
    if (offer->budget_spent < COMPARING_BUDGET) {
        if (step) offer->budget_spent += end - offset;
    } else if (!does_a_stub_read(method, parameter)) {
        const size_t wanted = LEAST_COMPARED + 2 * step;
        if (wanted < end - offset) end = offset + wanted;
    }
    /* The bytes that a long step has skipped may be freed by now, so they stay in doubt for good.
     */
    if (offer->is_in_doubt && offer->compared_end < offset) method->large_copies->doubts++;
    if (memcmp(offer->copy + offset, (const char *)offer->head.address + offset, end - offset) != 0)
        return false;
    method->large_copies->doubts -= offer->is_in_doubt;
    offer->is_in_doubt = end < offer->head.size;
    method->large_copies->doubts += offer->is_in_doubt;
    offer->last_offset = offset;
    offer->compared_end = end;
    return true;
}

static const char *keep_shared(vf_method *method, vf_copy_head head,
                               const vf_detail_parameter *parameter) {
    vf_arena *memory = &method->copies.memory;
    if (!method->large_copies)
        method->large_copies = vf_arena_take_zeroed(memory, sizeof(vf_large_copies));
    const size_t key = vf_key_of_address((const char *)head.address + head.size);
    offered_copy *offer =
        vf_entry_for_key(&method->large_copies->offers, key, sizeof *offer, memory);
    if (head.size <= offer->head.size) {
        const size_t offset = offer->head.size - head.size;
        const char *tail = offer->copy + offset;
        if ((uintptr_t)tail % vf_copy_alignment(head.address) == 0 &&
            is_unchanged(method, parameter, offer, offset)) {
            if (offset) add_tail(method->large_copies, tail, head);
            return tail;
        }
    }
    *offer = (offered_copy){offer->entry, vf_history_keep(method, head, parameter), .head = head};
    return offer->copy;
}

/* A described struct's copy may be altered, and text needs its NUL compared, so neither is shared.
 */
static const char *keep_large(vf_method *method, vf_copy_head head,
                              const vf_detail_parameter *parameter) {
    const vf_detail_type *structs = method->layout.structs;
    if (head.size > vf_history_limit()) {
        vf_all_histories.has_left_copy_out = true;
        vf_all_histories.checkpoint = 0;
        head.size = 0;
    } else if (!VF_SMALL_MEMORY && !vf_is_copied_as_text(parameter) &&
               !(structs && structs[parameter - method->signature->parameters].members)) {
        return keep_shared(method, head, parameter);
    }
    return vf_history_keep(method, head, parameter);
}

void vf_refuse_doubtful_copies(const vf_method *method, const vf_condition *conditions,
                               vf_text *problem) {
    if (!method->large_copies || !method->large_copies->doubts || !reads_copy(conditions, NULL))
        return;
    vf_text_printf(problem,
                   "%s was given the rest of a large buffer many times, and not all of it was "
                   "seen to stay the same, so the history may not have every call's bytes\n"
                   "match the bytes in a stub, which sees each call as it comes",
                   method->signature->name);
}

/* ---- Copying from the caller, and forgetting ---- */

__attribute__((cold)) static void report_bad_length(const vf_call *call, size_t index, size_t size,
                                                    size_t item_size) {
    const vf_detail_signature *signature = call->method->signature;
    const char *place = call->method->mock->type->place, *name = signature->parameters[index].name;
    if (size == SIZE_MAX)
        vf_record_failure(place,
                          "%s was given a length of %llu for %s; did a subtraction wrap round?",
                          signature->name,
                          (unsigned long long)VF_LOAD(const uint64_t *, call->fields)[index], name);
    else
        vf_record_failure(
            place,
            "%s was given %zu bytes for %s, which end inside an item of %zu bytes; if "
            "the length counts items, mark it VF_COUNTED",
            signature->name, size, name, item_size);
}

/* Returns the size that a length gives. If no object has that size, it fails the test and gives 0.
 */
static inline size_t checked_size(const vf_call *call, const vf_detail_parameter *parameter) {
    const vf_method *method = call->method;
    const size_t i = (size_t)(parameter - method->signature->parameters);
    const size_t size = vf_marked_size(method->signature, call->fields, parameter);
    const size_t item_size = method->layout.structs && method->layout.structs[i].members
                                 ? method->layout.structs[i].size
                                 : parameter->pointee->item.size;
    if (size == SIZE_MAX || (item_size > 1 && size % item_size != 0))
        report_bad_length(call, i, size, item_size);
    return size == SIZE_MAX ? 0 : size;
}

/* A parameter is read from the thunk's record, since the history's has only just been stored. */
__attribute__((always_inline)) static inline void
copy_from_caller(char *pointer, const vf_detail_parameter *parameter, size_t size, void *context) {
    const vf_call *call = *(const vf_call **)context;
    const char *address = vf_pointer_at(parameter ? call->fields + parameter->offset : pointer);
    if (!address) return;
    const vf_detail_mark mark = parameter ? parameter->pointee->mark : VF_DETAIL_AS_STRING;
    const vf_copy_head head = {address, size != VF_SIZE_OF_TEXT       ? size
                                        : mark == VF_DETAIL_AS_STRING ? strlen(address)
                                        : mark == VF_DETAIL_AS_POINTEE
                                            ? parameter->pointee->size
                                            : checked_size(call, parameter)};
    const char *copy = head.size > LARGE_COPY ? keep_large(call->method, head, parameter)
                                              : vf_history_keep(call->method, head, parameter);
    /* A member's length stands in its struct, so a copy that was left out must not seem whole. */
    if (size != VF_SIZE_OF_TEXT && vf_head_of(copy).size < size) copy = NULL;
    memcpy(pointer, (const void *)&copy, sizeof copy);
}

void vf_history_copy_contents(const vf_call *call) {
    const vf_call_layout *layout = &call->method->layout;
    char *record = (char *)vf_record_at(call->method, call->index);
    VF_EACH_BIT(index, layout->copied) {
        vf_follow(VF_TO_COPY, &layout->signature->parameters[index]);
        vf_walk_part(layout, record, index, copy_from_caller, (void *)&call);
    }
    vf_follow(VF_TO_COPY, NULL);
}

void vf_history_clear(vf_method *method) {
    vf_detail_mocked *member = method->member;
    vf_all_histories.bytes_freed += member->count * method->call_size + method->copies.size;
    if (method->block) vf_block_give(method->block, method->block_size);
    if (!VF_SMALL_MEMORY && method->large_copies && method->large_copies->newest_tail)
        vf_when_unpinned(forget_tails, method->large_copies->newest_tail, 0);
    vf_arena_clear(&method->copies.memory);
    member->calls = method->block = NULL;
    method->copy_index = NULL;
    method->large_copies = NULL;
    member->count = method->capacity = method->copies.size = method->checked_count = 0;
}
