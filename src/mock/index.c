#include "mock/index.h"

#include "mock/keys.h"

enum { STUBS_BEFORE_INDEX = 6 };

typedef struct vf_stub_index {
    vf_table lists;
    size_t shape_count;
    vf_key_shape shapes[VF_MOST_KEY_SHAPES];
} vf_stub_index;

typedef struct {
    vf_entry entry;
    vf_stub_lists lists;
} keyed_lists;

static bool admit_shape(vf_stub_index *index, vf_key_shape shape) {
    for (size_t i = 0; i < index->shape_count; i++)
        if (vf_key_shapes_equal(index->shapes[i], shape)) return true;
    if (index->shape_count == VF_MOST_KEY_SHAPES) return false;
    index->shapes[index->shape_count++] = shape;
    return true;
}

static vf_stub_lists *lists_for(const vf_stub *stub) {
    struct vf_method_stubs *stubs = &stub->method->stubs;
    vf_stub_index *index = stubs->index;
    if (!index) return &stubs->lists;
    vf_key_shape shape;
    const size_t key = vf_key_of_conditions(stub->method, stub->conditions, &shape);
    if (!(shape.words | shape.copies) || !admit_shape(index, shape)) return &stubs->lists;

    keyed_lists *filed = vf_entry_for_key(&index->lists, key, sizeof *filed, &stubs->memory);
    return &filed->lists;
}

static bool are_same_ranges(const vf_condition *a, const vf_condition *b) {
    for (; a && b; a = a->next, b = b->next)
        if (!a->mask || !b->mask || a->subject != b->subject || a->low != b->low ||
            a->span != b->span)
            return false;
    return !a && !b;
}

/* A test that stubs the same calls again and again must not make every other call slower. */
static bool hides(const vf_stub *stub, const vf_stub *older) {
    return older && !stub->countdown.to_skip &&
           are_same_ranges(stub->conditions, older->conditions);
}

static void push_newest(vf_stub **list, vf_stub *stub) {
    stub->next = hides(stub, *list) ? (*list)->next : *list;
    *list = stub;
}

static void put_in_lists(vf_stub *stub) {
    vf_stub_lists *lists = lists_for(stub);
    if (stub->countdown.to_skip) {
        stub->next_waiting = lists->waiting;
        lists->waiting = stub;
    }
    if (stub->role == VF_STUB_STANDING) push_newest(&lists->standing, stub);
    if (stub->role == VF_STUB_FORBIDDING) push_newest(&lists->forbidding, stub);
    if (stub->overrides) {
        vf_stub *older = lists->overriding;
        stub->next_overriding = hides(stub, older) ? older->next_overriding : older;
        lists->overriding = stub;
    }
    if (stub->role == VF_STUB_COUNTED && stub->countdown.left) {
        stub->next = NULL;
        *(lists->queue ? &lists->queue_end->next : &lists->queue) = stub;
        lists->queue_end = stub;
    }
}

static void build_index(struct vf_method_stubs *stubs) {
    stubs->index = vf_arena_take_zeroed(&stubs->memory, sizeof *stubs->index);
    stubs->lists = (vf_stub_lists){0};
    for (vf_stub *stub = stubs->oldest; stub; stub = stub->newer) put_in_lists(stub);
}

void vf_file_stub(vf_stub *stub) {
    struct vf_method_stubs *stubs = &stub->method->stubs;
    const int64_t number = (int64_t)stubs->count++;
    stub->rank = stub->role == VF_STUB_COUNTED ? INT64_MIN + number : -number;
    stub->overrides = stub->role == VF_STUB_EXPECTED && stubs->has_standing;
    stubs->has_standing |= stub->role == VF_STUB_STANDING;
    stubs->has_prohibition |= stub->role == VF_STUB_FORBIDDING;
    *(stubs->oldest ? &stubs->newest->newer : &stubs->oldest) = stub;
    stubs->newest = stub;
    if (stub->role == VF_STUB_FAULT) {
        stub->next = stubs->faults;
        stubs->faults = stub;
    } else if (stub->role == VF_STUB_EXPECTED) {
        *(vf_expected.first ? &vf_expected.last->next : &vf_expected.first) = stub;
        vf_expected.last = stub;
    }
    const bool is_listed =
        stub->role == VF_STUB_EXPECTED ? stub->overrides : stub->role != VF_STUB_FAULT;
    if (!is_listed || stubs->index || ++stubs->listed_count <= STUBS_BEFORE_INDEX)
        put_in_lists(stub);
    else
        build_index(stubs);
}

size_t vf_index_find(const vf_call *call, vf_stub_lists **found) {
    const vf_stub_index *index = call->method->stubs.index;
    size_t count = 0;
    for (size_t i = 0; i < index->shape_count; i++) {
        keyed_lists *filed = (keyed_lists *)vf_table_find(
            &index->lists, vf_key_of_call(call, index->shapes[i]), NULL);
        bool is_new = filed != NULL;
        for (size_t earlier = 0; is_new && earlier < count; earlier++)
            is_new = found[earlier] != &filed->lists;
        if (is_new) found[count++] = &filed->lists;
    }
    return count;
}
