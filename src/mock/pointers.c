#include "mock/pointers.h"

#include "mock/keys.h"
#include "mock/print.h"

const vf_detail_parameter *volatile vf_followed[VF_PURPOSES];

typedef struct {
    const vf_mock *mock;
    size_t next_member;
} method_walk;

/* Each method of each mock in turn, from a zeroed walk, and then NULL. */
static vf_method *next_method(method_walk *walk) {
    for (;;) {
        while (walk->mock && walk->next_member < walk->mock->member_count) {
            vf_method *method = walk->mock->members[walk->next_member++].method;
            if (method) return method;
        }
        *walk = (method_walk){vf_next_mock(walk->mock), 0};
        if (!walk->mock) return NULL;
    }
}

/* ---- A pointer that can't be followed ---- */

static void report_bad_pointer(const vf_method *method, const vf_detail_parameter *parameter,
                               vf_purpose purpose) {
    static const char *const deeds[VF_PURPOSES] = {"copy", "match", "write to"};
    static const char *const cures[VF_PURPOSES] = {
        "if it is an address that only the target can read, take its mark away; otherwise the "
        "pointer, its length or a text in its struct is wrong",
        "if it is an address that only the target can read, match it with VF_EQ((void *)address); "
        "otherwise the pointer is wrong",
        "if it is an address that only the target can write, take the output from the stub; "
        "otherwise the pointer is wrong, or has too little room"};
    vf_text name = {0};
    vf_print_method(&name, method);
    vf_record_failure(method->mock->type->place,
                      "the mock of %s could not %s what %s points at\n    %s", name.items,
                      deeds[purpose], parameter->name, cures[purpose]);
    vf_text_free(&name);
}

/* Mocks of one type share their parameters. The one that was copying has the newest call. */
static bool was_following(const vf_method *method, const vf_detail_parameter *parameter,
                          vf_purpose purpose) {
    const vf_detail_signature *signature = method->signature;
    const size_t count = method->member->count;
    return (uintptr_t)parameter - (uintptr_t)signature->parameters <
               signature->parameter_count * sizeof *parameter &&
           (purpose != VF_TO_COPY ||
            (count && vf_record_at(method, count - 1)->order == vf_all_histories.order));
}

static bool explain_crash(void) {
    for (vf_purpose purpose = 0; vf_is_in_engine && purpose < VF_PURPOSES; purpose++) {
        const vf_detail_parameter *parameter = vf_followed[purpose];
        method_walk walk = {0};
        const vf_method *method = parameter ? next_method(&walk) : NULL;
        while (method && !was_following(method, parameter, purpose)) method = next_method(&walk);
        if (!method) continue;
        vf_followed[purpose] = NULL;
        if (purpose == VF_TO_COPY) { /* A record that lacks its copies can't be read. */
            method->member->count--;
            vf_all_histories.bytes_freed += method->call_size;
        }
        report_bad_pointer(method, parameter, purpose);
        vf_engine_leave();
        return true;
    }
    return false;
}

/* ---- From a copy to the address that was passed ---- */

typedef struct {
    vf_entry entry;
    uint64_t order; /* of the first call that has this copy */
} indexed_copy;

/* It is filled only when a test compares two addresses, and lives among the history's copies. */
typedef struct vf_copy_index {
    vf_table copies;
    size_t call_count; /* Calls before this index are in the table. */
} vf_copy_index;

/* No two addresses have the same key, so a key's entry need not hold its address. */
static size_t key_of_copy(const void *copy) {
    const uintptr_t bits = (uintptr_t)copy;
    return bits ^ bits >> 4 ^ bits >> 13;
}

static void index_copy(void *pointer, const vf_detail_parameter *parameter, void *context) {
    (void)parameter;
    const vf_call *call = context;
    const char *copy = vf_pointer_at(pointer);
    if (!copy) return;
    indexed_copy *it = vf_entry_for_key(&call->method->copy_index->copies, key_of_copy(copy),
                                        sizeof *it, &call->method->copies);
    if (!it->order) it->order = call->order;
}

static const indexed_copy *find_copy(const void *pointer) {
    method_walk walk = {0};
    for (vf_method *method; (method = next_method(&walk));) {
        if (!method->copied_bytes) continue;
        if (!method->copy_index)
            method->copy_index = vf_arena_take_zeroed(&method->copies, sizeof(vf_copy_index));
        vf_copy_index *index = method->copy_index;
        for (; index->call_count < method->member->count; index->call_count++) {
            vf_call call = vf_history_at(method, index->call_count);
            vf_history_visit_copies(method, call.index, index_copy, &call);
        }
        const vf_entry *found = vf_table_find(&index->copies, key_of_copy(pointer), NULL);
        if (found) return (const indexed_copy *)found;
    }
    return NULL;
}

/* A test may pass a copy on to a mock, so this goes back through ever earlier calls. */
const void *vf_address_passed(const void *pointer) {
    uint64_t before = UINT64_MAX;
    for (const indexed_copy *copy; (copy = find_copy(pointer)) && copy->order < before;) {
        before = copy->order;
        pointer = vf_head_of(pointer).address;
    }
    return pointer;
}

/* The engine's own comparisons already have the addresses that were passed. */
static const void *address_for_assertion(const void *pointer) {
    if (vf_is_in_engine) return pointer;
    vf_engine_enter();
    pointer = vf_address_passed(pointer);
    vf_engine_leave();
    return pointer;
}

void vf_watch_pointers(void) {
    if (VF_DETAIL_HAS_OS)
        atomic_store_explicit(&vf_crash_explainer, explain_crash, memory_order_relaxed);
    atomic_store_explicit(&vf_address_finder, address_for_assertion, memory_order_relaxed);
}
