#include "mock/index.h"

/* Which parameters make a key: a bit for each that counts by its value, and for each that counts as
 * text. */
typedef struct {
    uint32_t values, texts;
} key_shape;

struct vf_stub_index {
    vf_table lists;
    size_t shape_count;
    key_shape shapes[VF_MOST_KEY_SHAPES];
};

typedef struct {
    vf_entry entry;
    vf_stub_lists lists;
} keyed_lists;

/* Keys are sums of these, one for each parameter in the shape. */
static uint64_t key_part(size_t parameter, uint64_t value) {
    return vf_hash_number(vf_hash_number(value) + parameter);
}

static uint64_t hash_of_text(const char *text) {
    return text ? vf_hash_bytes(text, strlen(text)) : 0;
}

static bool demands_value(const vf_condition *condition, uint64_t *value) {
    const vf_matcher *matcher = &condition->matcher;
    if (condition->word_size) {
        *value = condition->low & UINT64_MAX >> (64 - 8 * condition->word_size);
        return condition->span == 0;
    }
    *value = matcher->match == VF_MATCH_SAME ? matcher->as.resource.handle
                                             : vf_handle_from_pointer(matcher->as.text);
    return matcher->match == VF_MATCH_SAME ||
           (matcher->relation == VF_EQUAL && matcher->kind == VF_KIND_POINTER &&
            !matcher->indirections);
}

/* Every call is hashed, and an unmarked pointer may be read only when a stub gets to ask. */
static bool demands_text(const vf_condition *condition) {
    const vf_matcher *matcher = &condition->matcher;
    const unsigned mark = condition->parameter->mark;
    return matcher->relation == VF_EQUAL && matcher->kind == VF_KIND_TEXT && matcher->as.text &&
           !matcher->indirections && (mark == VF_MARK_STRING || mark == VF_MARK_FORMATTED);
}

static uint64_t key_of_stub(const vf_stub *stub, const vf_signature *signature, key_shape *shape) {
    uint64_t key = 0, value = 0;
    for (const vf_condition *condition = stub->conditions; condition < stub->end; condition++) {
        const size_t parameter = (size_t)(condition->parameter - signature->parameters);
        if (demands_value(condition, &value)) {
            shape->values |= UINT32_C(1) << parameter;
            key += key_part(parameter, value);
        } else if (demands_text(condition)) {
            shape->texts |= UINT32_C(1) << parameter;
            key += key_part(parameter, hash_of_text(condition->matcher.as.text));
        }
    }
    return key;
}

static uint64_t key_of_call(vf_call_view call, key_shape shape) {
    uint64_t key = 0;
    for (size_t i = 0; i < call.signature->parameter_count; i++) {
        const vf_parameter *parameter = &call.signature->parameters[i];
        /* A resource counts by its handle, which comes first. */
        const vf_shape word = {VF_KIND_UNSIGNED, parameter->size < sizeof(uint64_t)
                                                     ? parameter->size
                                                     : sizeof(uint64_t)};
        if (shape.values >> i & 1)
            key += key_part(i, vf_value_load(word, call.fields + parameter->offset).as_unsigned);
        if (shape.texts >> i & 1)
            key += key_part(i, hash_of_text(vf_argument(call, parameter).text));
    }
    return key;
}

static bool admit_shape(vf_stub_index *index, key_shape shape) {
    for (size_t i = 0; i < index->shape_count; i++)
        if (index->shapes[i].values == shape.values && index->shapes[i].texts == shape.texts)
            return true;
    if (index->shape_count == VF_MOST_KEY_SHAPES) return false;
    index->shapes[index->shape_count++] = shape;
    return true;
}

static void *take_zeroed(vf_arena *arena, size_t size) {
    return memset(vf_arena_take(arena, size, _Alignof(max_align_t)), 0, size);
}

vf_stub_lists *vf_index_lists_of(vf_method *method, const vf_stub *stub) {
    key_shape shape = {0};
    const size_t key = (size_t)key_of_stub(stub, method->signature, &shape);
    if (!shape.values && !shape.texts) return NULL;

    vf_arena *arena = &method->member->mock->arena;
    if (!method->special->index) method->special->index = take_zeroed(arena, sizeof(vf_stub_index));
    vf_stub_index *index = method->special->index;
    if (!admit_shape(index, shape)) return NULL;

    keyed_lists *filed = (keyed_lists *)vf_table_find(&index->lists, key, NULL);
    if (filed) return &filed->lists;
    const size_t buckets = vf_table_buckets_wanted(&index->lists);
    if (buckets)
        vf_table_rehash(&index->lists, take_zeroed(arena, buckets * sizeof(vf_entry *)), buckets);
    filed = take_zeroed(arena, sizeof *filed);
    vf_table_insert(&index->lists, &filed->entry, key);
    return &filed->lists;
}

size_t vf_index_find(const vf_stub_index *index, vf_call_view call, vf_stub_lists **found) {
    size_t count = 0;
    for (size_t i = 0; i < index->shape_count; i++) {
        keyed_lists *filed = (keyed_lists *)vf_table_find(
            &index->lists, (size_t)key_of_call(call, index->shapes[i]), NULL);
        bool is_new = filed != NULL;
        for (size_t earlier = 0; is_new && earlier < count; earlier++)
            is_new = found[earlier] != &filed->lists;
        if (is_new) found[count++] = &filed->lists;
    }
    return count;
}
