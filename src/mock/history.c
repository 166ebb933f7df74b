#include "mock/history.h"

enum { FIRST_CALLS_SIZE = 128, WORD_BITS = 64 };

const vf_method *vf_last_called;

size_t vf_argument_size(vf_call_view call, size_t index) {
    const vf_value value = vf_argument(call, &call.signature->parameters[index]);
    return value.kind == VF_KIND_SIGNED && value.as_signed < 0 ? 0 : (size_t)value.as_unsigned;
}

vf_pointee vf_argument_contents(vf_call_view call, const vf_parameter *parameter) {
    const char *bytes = vf_argument(call, parameter).text;
    vf_pointee contents = {bytes, bytes, 0, false};
    if (!bytes || parameter->mark == VF_MARK_NONE) return contents;
    if (call.recorded) memcpy((void *)&contents.address, bytes - sizeof(void *), sizeof(void *));
    contents.size = parameter->mark == VF_MARK_BYTES     ? vf_argument_size(call, parameter->extent)
                    : parameter->mark == VF_MARK_POINTEE ? parameter->extent
                                                         : strlen(bytes);
    contents.too_long = contents.size > PTRDIFF_MAX;
    if (contents.too_long) contents.size = 0;
    return contents;
}

char *vf_history_keep(vf_method *method, const void *address, size_t size, size_t alignment) {
    const size_t before = alignment > sizeof address ? alignment : sizeof address;
    char *copy = vf_arena_take(&method->member->mock->arena, before + size + 1, alignment);
    copy += before;
    memcpy(copy - sizeof address, (const void *)&address, sizeof address);
    if (size) memcpy(copy, address, size);
    copy[size] = '\0';
    return copy;
}

/* The copy is aligned as well as the original, which may be of any type, up to a cache line. */
static size_t alignment_like(const vf_parameter *parameter, vf_pointee contents) {
    if (parameter->mark == VF_MARK_STRING) return 1;
    const size_t bits =
        (uintptr_t)contents.address |
        (parameter->mark == VF_MARK_POINTEE ? contents.size | 64 : _Alignof(max_align_t));
    return bits & -bits;
}

void vf_history_copy_contents(vf_method *method) {
    char *fields = (char *)method->member->calls + (method->member->count - 1) * method->call_size;
    const vf_call_view call = {method->signature, fields, false};
    for (size_t i = 0; i < call.signature->parameter_count; i++) {
        const vf_parameter *parameter = &call.signature->parameters[i];
        if (parameter->mark == VF_MARK_NONE || parameter->mark == VF_MARK_FORMATTED) continue;
        const vf_pointee contents = vf_argument_contents(call, parameter);
        if (!contents.bytes) continue;
        if (contents.too_long)
            vf_record_failure(method->member->mock->type->site,
                              "%s was given a length of %zu for %s; did a subtraction wrap round?",
                              call.signature->name, vf_argument_size(call, parameter->extent),
                              parameter->name);
        const char *copy = vf_history_keep(method, contents.address, contents.size,
                                           alignment_like(parameter, contents));
        memcpy(fields + parameter->offset, (const void *)&copy, sizeof copy);
    }
}

void vf_history_grow(vf_method *method) {
    vf_member *member = method->member;
    const size_t size = method->signature->call_size, alignment = method->signature->call_alignment;
    if (!member->calls && size <= FIRST_CALLS_SIZE / 2) {
        method->capacity = 2;
        member->calls = vf_arena_take(&member->mock->arena, 2 * size, alignment);
        return;
    }
    const bool can_resize = method->calls_on_heap && alignment <= _Alignof(max_align_t);
    if (can_resize) {
        member->calls = vf_grow(member->calls, &method->capacity, member->count, 1, size);
        return;
    }
    method->capacity = 2 * member->count + 4;
    void *calls = vf_heap_zeroed(method->capacity * size, alignment);
    if (member->calls) memcpy(calls, member->calls, member->count * size);
    if (method->calls_on_heap) vf_heap_free(member->calls);
    member->calls = calls;
    method->calls_on_heap = true;
}

static vf_history_extra *history_extra(vf_method *method) {
    if (!method->extra) method->extra = vf_heap_zeroed(sizeof *method->extra, 1);
    return method->extra;
}

void vf_history_start_run(vf_method *method) {
    static uint64_t runs;
    vf_last_called = method;
    if (method->member->count == 0) {
        method->first_run = ++runs;
        return;
    }
    vf_history_extra *extra = history_extra(method);
    VF_PUSH(extra->runs, (vf_call_run){method->member->count, ++runs});
}

uint64_t vf_history_run(const vf_method *method, size_t index) {
    uint64_t number = method->first_run;
    for (size_t low = 0, high = method->extra ? method->extra->runs.count : 0; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (method->extra->runs.items[middle].index > index) {
            high = middle;
        } else {
            number = method->extra->runs.items[middle].number;
            low = middle + 1;
        }
    }
    return number;
}

void vf_history_check(vf_method *method, size_t index) {
    uint64_t *word = &method->checked;
    if (index >= WORD_BITS) {
        vf_history_extra *extra = history_extra(method);
        while (extra->checked.count < index / WORD_BITS) VF_PUSH(extra->checked, 0);
        word = &extra->checked.items[index / WORD_BITS - 1];
    }
    *word |= UINT64_C(1) << index % WORD_BITS;
}

bool vf_history_is_checked(const vf_method *method, size_t index) {
    if (index < method->all_checked) return true;
    const size_t word = index / WORD_BITS;
    if (word > 0 && (!method->extra || word > method->extra->checked.count)) return false;
    return (word ? method->extra->checked.items[word - 1] : method->checked) >> index % WORD_BITS &
           1;
}

void vf_history_clear(vf_method *method) {
    if (method->extra) {
        vf_heap_free(method->extra->runs.items);
        vf_heap_free(method->extra->checked.items);
        vf_heap_free(method->extra);
    }
    if (method->calls_on_heap) {
        vf_heap_free(method->member->calls);
        method->member->calls = NULL;
        method->capacity = 0;
    }
    method->extra = NULL;
    method->calls_on_heap = false;
    method->member->count = 0;
    method->checked = 0;
    method->all_checked = 0;
    vf_last_called = NULL;
}
