/* A hash of the argument values that some conditions demand exactly. A call that matches them has
 * the same key for the same shape. */
#ifndef VFAKE_MOCK_KEYS_H
#define VFAKE_MOCK_KEYS_H

#include "mock/match/match.h"

/* Which parameters make a key: a bit for each that counts by its first word, and for each that
 * counts by the bytes that were copied. */
typedef struct vf_key_shape {
    uint32_t words, copies;
} vf_key_shape;

static inline bool vf_key_shapes_equal(vf_key_shape a, vf_key_shape b) {
    return a.words == b.words && a.copies == b.copies;
}

/* The shape is zero if they demand no exact value. */
size_t vf_key_of_conditions(const vf_method *method, const vf_condition *conditions,
                            vf_key_shape *shape);

/* The table's entry for the key. A new one is the start of `size` zeroed bytes from `memory`. */
void *vf_entry_for_key(vf_table *table, size_t key, size_t size, vf_arena *memory);

static inline uint64_t vf_key_part(int parameter, uint64_t value) {
    const uint64_t product = (value + 1) * (UINT64_C(0x9E3779B97F4A7C15) + 2 * (uint64_t)parameter);
    return product ^ product >> 32;
}

static inline size_t vf_key_of_call(const vf_call *call, vf_key_shape shape) {
    const vf_detail_parameter *parameters = call->method->signature->parameters;
    uint64_t key = 0;
    for (uint32_t left = shape.words; left; left &= left - 1) {
        const int i = __builtin_ctzl(left);
        const size_t size = parameters[i].type.size; /* A resource counts by its handle. */
        key +=
            vf_key_part(i, vf_load_bits(call->fields + parameters[i].offset, size < 8 ? size : 8));
    }
    for (uint32_t left = shape.copies; left; left &= left - 1) {
        const int i = __builtin_ctzl(left);
        const char *copy = vf_pointer_at(call->record + parameters[i].offset);
        key += vf_key_part(i, copy ? vf_hash_bytes(copy, vf_head_of(copy).size) : 0);
    }
    return (size_t)key;
}

#endif
