/* The fault points of a clean run, in order, each with its label and its callers. */
#ifndef VFAKE_RUNNER_SWEEP_TRACE_H
#define VFAKE_RUNNER_SWEEP_TRACE_H

#include "port/platform.h"
#include "scope/scope.h"

enum { VF_TRACE_SIZE = VF_SMALL_MEMORY ? 16 << 10 : 64 << 20 };

/* It starts as zero, and holds no pointer, so processes can share it. A point is the offset of its
 * call, and points fill the memory from its start. A call is a label and a located stack. Each is
 * stored once, and calls fill the memory from its end. */
typedef struct vf_trace {
    size_t count, calls_size;
    bool overflowed;
    uint32_t memory[VF_TRACE_SIZE / sizeof(uint32_t)];
} vf_trace;

/* Adds a point for the call that is being made now. After the last, call vf_trace_finish. */
void vf_trace_add(vf_trace *trace, const char *label);
void vf_trace_finish(void);

/* Points count from 0 here. Two points of one call give the same address. */
static inline const char *vf_trace_label(const vf_trace *trace, size_t point) {
    return (const char *)trace->memory + trace->memory[point];
}

void vf_trace_describe_callers(vf_text *out, const vf_trace *trace, size_t point);

#endif
