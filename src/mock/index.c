/* Filing a method's stubs in its lists.
 *
 * Once a method has many stubs, each is filed under a *key*, which is a hash of the argument values
 * that it demands exactly. A call then meets only the stubs that have one of its own keys.
 * Firmware has room for too few stubs to gain by that. */
#include "mock/match/match.h"

/* A shape says which parameters make a key. It has a bit for each that counts by its first word,
 * and for each that counts by the bytes that were copied. */
typedef struct key_shape {
    uint32_t words, copies;
} key_shape;

static inline uint64_t key_part(uint32_t parameter, uint64_t value) {
    const uint64_t product = (value + 1) * (UINT64_C(0x9E3779B97F4A7C15) + 2 * (uint64_t)parameter);
    return product ^ product >> 32;
}

static inline size_t key_of_call(const vf_call *call, key_shape shape) {
    const vf_detail_parameter *parameters = call->method->signature->parameters;
    uint64_t key = 0;
    VF_EACH_BIT(i, shape.words) {
        const size_t size = parameters[i].type.size; /* A resource counts by its handle. */
        key += key_part(i, vf_load_bits(call->fields + parameters[i].offset, size < 8 ? size : 8));
    }
    VF_EACH_BIT(i, shape.copies) {
        const char *copy = vf_pointer_at(call->record + parameters[i].offset);
        key += key_part(i, copy ? vf_hash_bytes(copy, vf_head_of(copy).size) : 0);
    }
    return (size_t)key;
}

/* The shape is zero if the conditions demand no exact value. */
static size_t key_of_conditions(const vf_method *method, const vf_condition *conditions,
                                key_shape *shape) {
    uint64_t key = 0;
    *shape = (key_shape){0};
    for (const vf_condition *it = conditions; it; it = it->next) {
        const uint32_t i = (uint32_t)(it->subject - method->signature->parameters);
        const vf_matcher *matcher = &it->matcher;
        if ((it->mask && it->span == 0) ||
            (matcher->ops == &vf_detail_same_resource && !it->may_doubt)) {
            shape->words |= UINT32_C(1) << i;
            key += key_part(i, it->mask ? it->low & it->mask : matcher->as.resource.handle);
        } else if (it->subject->pointee &&
                   (matcher->ops == &vf_equal_bytes || (matcher->ops == &vf_related_text &&
                                                        matcher->relation == VF_DETAIL_IS_EQUAL))) {
            shape->copies |= UINT32_C(1) << i;
            key += key_part(i, vf_hash_bytes(matcher->as.bytes.data, matcher->as.bytes.size));
        }
    }
    return (size_t)key;
}

vf_expectations vf_expected;

enum { STUBS_BEFORE_INDEX = 6 };

typedef struct vf_stub_index {
    vf_table lists;
    size_t shape_count;
    key_shape shapes[VF_MOST_KEY_SHAPES];
} vf_stub_index;

typedef struct {
    vf_entry entry;
    vf_stub_lists lists;
} keyed_lists;

static bool admit_shape(vf_stub_index *index, key_shape shape) {
    for (size_t i = 0; i < index->shape_count; i++)
        if (index->shapes[i].words == shape.words && index->shapes[i].copies == shape.copies)
            return true;
    if (index->shape_count == VF_MOST_KEY_SHAPES) return false;
    index->shapes[index->shape_count++] = shape;
    return true;
}

static vf_stub_lists *lists_for(const vf_stub *stub) {
    struct vf_method_stubs *stubs = &stub->method->stubs;
    vf_stub_index *index = stubs->index;
    if (!vf_has_index(stubs)) return &stubs->lists;
    key_shape shape;
    const size_t key = key_of_conditions(stub->method, stub->conditions, &shape);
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

/* A stub that a newer one hides for good is dropped from its list. Otherwise a test that stubs the
 * same calls again and again would make every other call slower. */
static bool hides(const vf_stub *stub, const vf_stub *older) {
    return older && !stub->schedule.countdown.to_skip &&
           are_same_ranges(stub->conditions, older->conditions);
}

static void push_newest(vf_stub **list, vf_stub *stub) {
    stub->next = hides(stub, *list) ? (*list)->next : *list;
    *list = stub;
}

static void put_in_lists(vf_stub *stub) {
    vf_stub_lists *lists = lists_for(stub);
    if (stub->schedule.countdown.to_skip) {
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
    if (stub->role == VF_STUB_COUNTED && stub->schedule.countdown.left) {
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
    stubs->has_times |= stub->role == VF_STUB_COUNTED || stub->role == VF_STUB_FORBIDDING;

    stubs->has_prohibition |= stub->role == VF_STUB_FORBIDDING;
    *(stubs->oldest ? &stubs->newest->newer : &stubs->oldest) = stub;
    stubs->newest = stub;
    if (stub->role == VF_STUB_FAULT) {
        stub->next = stubs->faults;
        stubs->faults = stub;
    } else if (stub->role == VF_STUB_EXPECTED) {
        stub->expected_before = vf_expected.last;
        *(vf_expected.first ? &vf_expected.last->next : &vf_expected.first) = stub;
        vf_expected.last = stub;
    }
    const bool is_listed =
        stub->role == VF_STUB_EXPECTED ? stub->overrides : stub->role != VF_STUB_FAULT;
    if (VF_SMALL_MEMORY || !is_listed || stubs->index ||
        ++stubs->listed_count <= STUBS_BEFORE_INDEX)
        put_in_lists(stub);
    else
        build_index(stubs);
}

size_t vf_index_find(const vf_call *call, vf_stub_lists **found) {
    const vf_stub_index *index = call->method->stubs.index;
    size_t count = 0;
    for (size_t i = 0; i < index->shape_count; i++) {
        keyed_lists *filed =
            (keyed_lists *)vf_table_find(&index->lists, key_of_call(call, index->shapes[i]), NULL);
        bool is_new = filed != NULL;
        for (size_t earlier = 0; is_new && earlier < count; earlier++)
            is_new = found[earlier] != &filed->lists;
        if (is_new) found[count++] = &filed->lists;
    }
    return count;
}

size_t vf_lists_for_call(const vf_call *call, vf_stub_lists **lists) {
    struct vf_method_stubs *stubs = &call->method->stubs;
    lists[0] = &stubs->lists;
    return 1 + (vf_has_index(stubs) ? vf_index_find(call, lists + 1) : 0);
}

const vf_stub *vf_overriding_expectation(const vf_stub *standing, const vf_call *call) {
    vf_stub_lists *lists[VF_MOST_LISTS];
    for (size_t i = vf_lists_for_call(call, lists); i-- > 0;)
        for (const vf_stub *it = lists[i]->overriding; it && it->rank < standing->rank;
             it = it->next_overriding)
            if (!it->is_settled && !it->schedule.countdown.to_skip &&
                vf_conditions_hold(it->conditions, call))
                return it;
    return NULL;
}
