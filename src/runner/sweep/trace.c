#include "runner/sweep/trace.h"

#include <string.h>

typedef struct {
    vf_entry entry;
    uint32_t offset;
    vf_stack stack;
} traced_call;

static vf_table traced_calls;

/* Returns the offset of the stored call, or 0 if there is no room. Stacks give way to labels. */
static uint32_t store_call(vf_trace *trace, const char *label, const vf_stack *stack) {
    vf_text call = {0};
    vf_text_add_bytes(&call, label, strlen(label) + 1);
    if (trace->calls_size < VF_TRACE_SIZE / 2) vf_stack_locate(&call, stack);
    const size_t end = VF_TRACE_SIZE - trace->calls_size, size = call.count + 1;
    const bool fits = size <= end - (trace->count + 1) * sizeof(uint32_t);
    if (fits) {
        memcpy((char *)trace->memory + end - size, call.items, size);
        trace->calls_size += size;
    }
    vf_text_free(&call);
    return fits ? (uint32_t)(end - size) : 0;
}

static uint32_t offset_of_call(vf_trace *trace, const char *label, const vf_stack *stack) {
    const size_t hash =
        (size_t)(vf_hash_bytes(label, strlen(label)) + vf_hash_bytes(stack, sizeof *stack));
    for (const vf_entry *entry = NULL; (entry = vf_table_find(&traced_calls, hash, entry));) {
        const traced_call *it = (const traced_call *)entry;
        if (memcmp(&it->stack, stack, sizeof *stack) == 0 &&
            strcmp((const char *)trace->memory + it->offset, label) == 0)
            return it->offset;
    }
    traced_call *added = vf_heap_allocate(sizeof *added);
    *added = (traced_call){.offset = store_call(trace, label, stack), .stack = *stack};
    vf_table_add(&traced_calls, &added->entry, hash);
    return added->offset;
}

void vf_trace_add(vf_trace *trace, const char *label) {
    trace->overflowed |= (trace->count + 1) * sizeof(uint32_t) > VF_TRACE_SIZE - trace->calls_size;
    if (trace->overflowed) return;
    vf_stack stack;
    vf_stack_capture(&stack);
    const uint32_t offset = offset_of_call(trace, label, &stack);
    trace->overflowed = offset == 0;
    if (offset) trace->memory[trace->count++] = offset;
}

void vf_trace_finish(void) {
    if (traced_calls.count) vf_table_free(&traced_calls);
    traced_calls = (vf_table){0};
}

void vf_trace_describe_callers(vf_text *out, const vf_trace *trace, size_t point) {
    const char *label = vf_trace_label(trace, point);
    vf_stack_describe(out, label + strlen(label) + 1);
}
