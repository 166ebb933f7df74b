/* The record of a method's calls. */
#ifndef VFAKE_MOCK_HISTORY_H
#define VFAKE_MOCK_HISTORY_H

#include "mock/copy.h"
#include "mock/state.h"

/* A call's fields: the thunk's own while it runs, or those in the history. */
typedef struct vf_call_view {
    const vf_signature *signature;
    const char *fields;
    bool recorded;
} vf_call_view;

/* What a pointer argument points at. */
typedef struct vf_pointee {
    const void *address; /* as the caller passed it */
    const char *bytes;   /* the same, or the copy */
    size_t size;         /* 0 if the parameter is unmarked */
    bool too_long;       /* no object has the stated size, so `size` is 0 */
} vf_pointee;

static inline vf_call_view vf_history_at(const vf_method *method, size_t index) {
    const char *calls = method->member->calls;
    return (vf_call_view){method->signature, calls + index * method->call_size, true};
}

static inline vf_value vf_argument(vf_call_view call, const vf_parameter *parameter) {
    return vf_value_load((vf_shape){parameter->kind, parameter->size},
                         call.fields + parameter->offset);
}

/* An integer argument as a size; 0 if it is negative. */
size_t vf_argument_size(vf_call_view call, size_t index);

vf_pointee vf_argument_contents(vf_call_view call, const vf_parameter *parameter);

void vf_history_grow(vf_method *method);
void vf_history_start_run(vf_method *method);

/* Of the newest call. */
void vf_history_copy_contents(vf_method *method);

static inline void vf_history_add(vf_method *method, vf_member *member, const char *call) {
    if (__builtin_expect(member->count == method->capacity, 0)) vf_history_grow(method);
    if (vf_last_called != method) vf_history_start_run(method);
    const size_t size = method->call_size;
    vf_copy_small((char *)member->calls + member->count++ * size, call, size);
    if (method->copies) vf_history_copy_contents(method);
}

/* Memory for a copy of `size` bytes, with the caller's address kept before it. */
char *vf_history_keep(vf_method *method, const void *address, size_t size, size_t alignment);

/* The calls of all mocks came in the order of their runs, and within a run, of their indexes. */
uint64_t vf_history_run(const vf_method *method, size_t index);

/* A call is checked once a test has accounted for it. */
void vf_history_check(vf_method *method, size_t index);
bool vf_history_is_checked(const vf_method *method, size_t index);

void vf_history_clear(vf_method *method);

#endif
