/* The record of a method's calls, and the copies of what their pointers pointed at. */
#ifndef VFAKE_MOCK_HISTORY_H
#define VFAKE_MOCK_HISTORY_H

#include "mock/state.h"

/* A record's `order` numbers the calls of all mocks. Its lowest bits are these flags. */
enum {
    VF_CALL_CHECKED = 1, /* The test has accounted for the call. */
    VF_CALL_RETURNED = 2,
    VF_CALL_FLAGS = 3,
    VF_ORDER_STEP = 4
};

typedef struct vf_call {
    vf_method *method;
    const char *record; /* in the history, where marked pointers point at copies */
    const char *fields; /* the thunk's own while the call runs, and afterwards the record */
    size_t index;
    uint64_t order; /* without the flags */
} vf_call;

/* This stands before each copy, and before any guard. tails.h has the exception. */
typedef struct vf_copy_head {
    const void *address; /* as the caller passed it */
    size_t size;
} vf_copy_head;

typedef struct vf_histories {
    uint64_t order;
    uint64_t bytes_written, bytes_freed;
    uint64_t checkpoint; /* Once bytes_written passes this, a call looks for a stuck loop. */
    size_t shared_count; /* copies that the records of later calls point into */
    bool has_overflowed; /* A copy was too large for the limit, and was left out. */
} vf_histories;

extern vf_histories vf_all_histories;

static inline const char *vf_pointer_at(const char *at) { return VF_LOAD(const char *, at); }

static inline vf_copy_head vf_head_before(const char *copy) {
    return VF_LOAD(vf_copy_head, copy - vf_guard_size - sizeof(vf_copy_head));
}

vf_copy_head vf_head_of_any(const char *copy);

static inline vf_copy_head vf_head_of(const char *copy) {
    return !VF_SMALL_MEMORY && vf_all_histories.shared_count ? vf_head_of_any(copy)
                                                             : vf_head_before(copy);
}

/* A copy is aligned as well as the original, which may be of any type, up to a cache line. */
static inline size_t vf_copy_alignment(const void *address) {
    const size_t bits = (uintptr_t)address | 64;
    return bits & -bits;
}

/* Whether the text in a described struct that this parameter holds, or points at, is copied. */
static inline bool vf_keeps_texts(const vf_detail_parameter *parameter) {
    return !parameter->pointee || parameter->pointee->mark >= VF_DETAIL_AS_COUNTED;
}

static inline bool vf_call_is_running(const vf_call *call) { return call->fields != call->record; }

static inline vf_detail_call_head *vf_record_at(const vf_method *method, size_t index) {
    return (void *)((char *)method->member->calls + index * method->call_size);
}

static inline vf_call vf_history_at(vf_method *method, size_t index) {
    const vf_detail_call_head *head = vf_record_at(method, index);
    return (vf_call){method, (const char *)head, (const char *)head, index,
                     head->order & ~(uint64_t)VF_CALL_FLAGS};
}

/* The call's record where it stands now, or NULL if it has been forgotten. */
static inline vf_detail_call_head *vf_history_find(const vf_method *method, size_t index,
                                                   uint64_t order) {
    if (index >= method->member->count) return NULL;
    vf_detail_call_head *head = vf_record_at(method, index);
    return (head->order ^ order) <= VF_CALL_FLAGS ? head : NULL;
}

/* Calls of memcpy would cost more than copying a result, which is mostly one word. */
static inline void vf_copy_result(void *to, const void *from, size_t size) {
    if (size == 4)
        __builtin_memcpy(to, from, 4);
    else if (size == 8)
        __builtin_memcpy(to, from, 8);
    else if (size)
        memcpy(to, from, size);
}

/* Copies the bytes from the head's end up to `end`, rounded up to a multiple of 8. The thunk has
 * only just stored them, and a load that is wider than its store would have to wait for it. */
static inline void vf_copy_arguments(vf_detail_call_head *record, const char *fields, size_t end) {
    typedef uint32_t __attribute__((may_alias)) word;
    const volatile word *from = (const void *)fields;
    word *to = (void *)record;
#pragma GCC unroll 8
    for (size_t i = 2; i < 18; i += 2) {
        if (i * sizeof(word) >= end) return;
        to[i] = from[i];
        to[i + 1] = from[i + 1];
    }
    if (end > 18 * sizeof(word))
        memcpy(to + 18, fields + 18 * sizeof(word), end - 18 * sizeof(word));
}

void vf_history_grow(vf_method *method);

/* Adds a record with these arguments and no result, and copies nothing behind its pointers. */
static inline vf_call vf_history_add(vf_method *method, const char *fields) {
    vf_detail_mocked *member = method->member;
    const size_t index = member->count;
    if (index == method->capacity) vf_history_grow(method);
    vf_detail_call_head *head = vf_record_at(method, index);
    const uint64_t order = head->order = vf_all_histories.order += VF_ORDER_STEP;
    member->count = index + 1;
    vf_all_histories.bytes_written += method->call_size;

    vf_copy_arguments(head, fields, method->result_offset);
    return (vf_call){method, (const char *)head, fields, index, order};
}

/* Replaces the record's marked pointers, and the text in its described structs, with copies. */
void vf_history_copy_contents(const vf_call *call);

/* Stores a copy of `size` bytes that stood at `address`, and returns it. A NUL follows it, but is
 * part of the guard unless the copy is text. `parameter` is NULL for a struct's text. */
char *vf_history_keep(vf_method *method, const void *address, const void *bytes, size_t size,
                      const vf_detail_parameter *parameter);

/* Calls visit(address of the pointer, parameter, context) for each pointer in the record that is
 * copied. `parameter` is NULL for a struct's text. It follows a pointer after visiting it. */
typedef void vf_copy_visitor(void *pointer, const vf_detail_parameter *parameter, void *context);
void vf_history_visit_copies(const vf_method *method, size_t index, vf_copy_visitor *visit,
                             void *context);

void vf_history_clear(vf_method *method);

/* How many bytes all histories may hold in this test. */
size_t vf_history_limit(void);

static inline size_t vf_history_bytes(void) {
    return (size_t)(vf_all_histories.bytes_written - vf_all_histories.bytes_freed);
}

#endif
