/* The record of a method's calls. */
#ifndef VFAKE_MOCK_HISTORY_H
#define VFAKE_MOCK_HISTORY_H

#include <string.h>

#include "mock/state.h"

/* A call's fields: the thunk's own while it runs, or those in the history. */
typedef struct vf_call_view {
    const vf_signature *signature;
    const char *fields;
    bool recorded;
} vf_call_view;

/* What a pointer argument points at. */
typedef struct vf_contents {
    const void *address; /* as the caller passed it */
    const char *bytes;   /* the same, or the copy */
    size_t size;         /* 0 if the parameter is unmarked */
    bool too_long;       /* no object has the stated size, so `size` is 0 */
} vf_contents;

static inline vf_call_view vf_history_at(const vf_method *method, size_t index) {
    const char *calls = method->member->calls;
    return (vf_call_view){method->signature, calls + index * method->signature->call_size, true};
}

static inline vf_value vf_argument(vf_call_view call, const vf_parameter *parameter) {
    return vf_value_load((vf_shape){parameter->kind, parameter->size},
                         call.fields + parameter->offset);
}

/* An integer argument as a size; 0 if it is negative. */
size_t vf_argument_size(vf_call_view call, size_t index);

vf_contents vf_argument_contents(vf_call_view call, const vf_parameter *parameter);

extern uint64_t vf_mock_sequence;

void vf_history_grow(vf_method *method);
void vf_history_start_run(vf_method *method);
void vf_history_copy_contents(vf_method *method, char *fields);

/* Returns the call's index. */
static inline size_t vf_history_add(vf_method *method, const char *call) {
    vf_member *member = method->member;
    const size_t index = member->count, size = method->signature->call_size;
    if (index == method->capacity) vf_history_grow(method);
    if (++vf_mock_sequence != method->next_sequence) vf_history_start_run(method);
    method->next_sequence = vf_mock_sequence + 1;
    char *fields = (char *)member->calls + index * size;
    memcpy(fields, call, size);
    member->count = index + 1;
    if (method->copies) vf_history_copy_contents(method, fields);
    return index;
}

/* Memory for a copy of `size` bytes, with the caller's address kept before it. */
char *vf_history_keep(vf_method *method, const void *address, size_t size, size_t alignment);

/* The call's place among those of all mocks. */
uint64_t vf_history_sequence(const vf_method *method, size_t index);

/* A call is checked once a test has accounted for it. */
void vf_history_check(vf_method *method, size_t index);
bool vf_history_is_checked(const vf_method *method, size_t index);

void vf_history_clear(vf_method *method);

#endif
