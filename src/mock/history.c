#include "mock/history.h"

#include "mock/parameters.h"
#include "mock/pointers.h"
#include "mock/tails.h"

enum {
    FIRST_HISTORY_SIZE = 256,
    DEFAULT_HISTORY_LIMIT = 256 << 20,
    LAST_LARGE_STEP = 8 << 20,
    LARGE_COPY = 4096
};

vf_histories vf_all_histories;

VF_TEST_STATE(size_t, chosen_history_limit);

void vf_limit_history(size_t bytes) {
    vf_engine_enter();
    *chosen_history_limit() = bytes ? bytes : 1;
    vf_all_histories.checkpoint = 0;
    vf_engine_leave();
}

size_t vf_history_limit(void) {
    return *chosen_history_limit() ? *chosen_history_limit() : DEFAULT_HISTORY_LIMIT;
}

/* Large steps save copying, and cost nothing where pages are only paid for once they are used. */
static size_t next_size(const vf_method *method) {
    if (!method->block) return FIRST_HISTORY_SIZE;
    return VF_SMALL_MEMORY || method->block_size > LAST_LARGE_STEP ? 0 : 8 * method->block_size;
}

void vf_history_grow(vf_method *method) {
    vf_detail_mocked *member = method->member;
    if (!method->block) vf_watch_pointers();
    const size_t used = member->count * method->call_size,
                 alignment = method->signature->call_alignment;
    const size_t slack = alignment > _Alignof(max_align_t) ? alignment : 0;
    const size_t needed = used + method->call_size + slack;
    const size_t size = vf_block_size_for(needed > next_size(method) ? needed : next_size(method));
    char *block = vf_block_take(size), *calls = block + (-(uintptr_t)block & (alignment - 1));
    if (method->block) {
        memcpy(calls, member->calls, used);
        vf_block_give(method->block, method->block_size);
    }
    method->block = block;
    method->block_size = size;
    method->capacity = (size - slack) / method->call_size;
    member->calls = calls;
}

/* The `text` of a printf-style mock is marked as bytes, since it may hold a NUL of its own. */
static bool is_text(const vf_detail_parameter *parameter) {
    return !parameter || parameter->pointee->mark == VF_DETAIL_AS_STRING ||
           (parameter->type.kind == VF_DETAIL_KIND_TEXT && strcmp(parameter->name, "text") == 0);
}

/* A copy is no better aligned than its original, so that a check of alignment can fail. ASan can
 * forbid a part of 8 bytes only at their end, so it misses a read just before a misaligned copy. */
static inline char *keep(vf_method *method, const void *address, const void *bytes, size_t size,
                         const vf_detail_parameter *parameter) {
    const size_t guard = VF_SMALL_MEMORY ? 0 : vf_guard_size;
    const bool is_string = !parameter || parameter->pointee->mark == VF_DETAIL_AS_STRING;
    size_t alignment = guard ? guard : vf_copy_alignment(address);
    if (!is_string && alignment < 64)
        alignment = alignment < sizeof(vf_copy_head) ? sizeof(vf_copy_head) : 2 * alignment;
    const size_t skew = is_string ? 0 : (uintptr_t)address & (alignment - 1);
    const size_t before = sizeof(vf_copy_head) + ((skew - sizeof(vf_copy_head)) & (alignment - 1));
    char *start = vf_arena_take(&method->copies, before + size + 1 + 2 * guard, alignment);
    char *copy = start + before + guard;
    __builtin_memcpy(start + before - sizeof(vf_copy_head), &(vf_copy_head){address, size},
                     sizeof(vf_copy_head));
    memcpy(copy, bytes, size);
    copy[size] = '\0';
    if (guard) {
        vf_checkers_forbid(copy - guard, guard);
        vf_checkers_forbid(copy + size + is_text(parameter), guard);
    }
    method->copied_bytes += before + size;
    vf_all_histories.bytes_written += before + size;
    return copy;
}

char *vf_history_keep(vf_method *method, const void *address, const void *bytes, size_t size,
                      const vf_detail_parameter *parameter) {
    return keep(method, address, bytes, size, parameter);
}

typedef struct {
    vf_copy_visitor *visit;
    void *context;
} text_visit;

static void visit_member_text(void *pointer, void *context) {
    const text_visit *visit = context;
    visit->visit(pointer, NULL, visit->context);
}

static void visit_struct_texts(const vf_detail_type *type, const vf_detail_parameter *parameter,
                               char *field, text_visit visit) {
    char *items = parameter->pointee ? VF_LOAD(char *, field) : field;
    const size_t size = !parameter->pointee ? type->size : items ? vf_head_of(items).size : 0;
    for (size_t offset = 0; offset < size; offset += type->size)
        vf_object_visit_texts(type, items + offset, visit_member_text, &visit);
}

static inline vf_copy_visitor copy_from_caller;

__attribute__((always_inline)) static inline void
visit_copies(const vf_method *method, size_t index, vf_copy_visitor *visit, void *context) {
    char *record = (char *)vf_record_at(method, index);
    for (uint32_t left = method->copied_parameters; left; left &= left - 1) {
        const int i = __builtin_ctzl(left);
        const vf_detail_parameter *parameter = &method->signature->parameters[i];
        if (visit == copy_from_caller) vf_follow(VF_TO_COPY, parameter);
        if (parameter->pointee) visit(record + parameter->offset, parameter, context);
        if (method->structs && vf_keeps_texts(parameter) && vf_type_has_text(&method->structs[i]))
            visit_struct_texts(&method->structs[i], parameter, record + parameter->offset,
                               (text_visit){visit, context});
    }
}

void vf_history_visit_copies(const vf_method *method, size_t index, vf_copy_visitor *visit,
                             void *context) {
    visit_copies(method, index, visit, context);
}

__attribute__((cold)) static void report_bad_length(const vf_call *call, size_t index, size_t size,
                                                    size_t item_size) {
    const vf_detail_signature *signature = call->method->signature;
    const char *place = call->method->mock->type->place, *name = signature->parameters[index].name;
    if (size == SIZE_MAX)
        vf_record_failure(place,
                          "%s was given a length of %llu for %s; did a subtraction wrap round?",
                          signature->name,
                          (unsigned long long)VF_LOAD(const uint64_t *, call->fields)[index], name);
    else
        vf_record_failure(
            place,
            "%s was given %zu bytes for %s, which end inside an item of %zu bytes; if "
            "the length counts items, mark it VF_COUNTED",
            signature->name, size, name, item_size);
}

/* The size that a length gives, or 0 after failing the test if no object has that size. */
static inline size_t checked_size(const vf_call *call, const vf_detail_parameter *parameter) {
    const vf_method *method = call->method;
    const size_t i = (size_t)(parameter - method->signature->parameters);
    const size_t size = vf_measured_size(call->fields, i, parameter->pointee);
    const size_t item_size = method->structs && method->structs[i].members
                                 ? method->structs[i].size
                                 : parameter->pointee->item.size;
    if (size == SIZE_MAX || (item_size > 1 && size % item_size != 0))
        report_bad_length(call, i, size, item_size);
    return size == SIZE_MAX ? 0 : size;
}

/* A described struct's copy may be altered, and text needs its NUL compared, so neither is shared.
 */
static const char *keep_large(vf_method *method, const vf_detail_parameter *parameter,
                              const char *address, size_t size) {
    if (size > vf_history_limit()) {
        vf_all_histories.has_overflowed = true;
        vf_all_histories.checkpoint = 0;
        return keep(method, address, address, 0, parameter);
    }
    if (VF_SMALL_MEMORY || is_text(parameter) ||
        (method->structs && method->structs[parameter - method->signature->parameters].members))
        return keep(method, address, address, size, parameter);
    const char *copy = vf_find_tail(method, parameter, address, size);
    if (copy) return copy;
    copy = keep(method, address, address, size, parameter);
    vf_offer_tails(method, copy, address, size);
    return copy;
}

__attribute__((always_inline)) static inline void
copy_from_caller(void *pointer, const vf_detail_parameter *parameter, void *context) {
    const vf_call *call = *(const vf_call **)context;
    const char *address = vf_pointer_at(parameter ? call->fields + parameter->offset : pointer);
    if (!address) return;
    const vf_detail_mark mark = parameter ? parameter->pointee->mark : VF_DETAIL_AS_STRING;
    const size_t size = mark == VF_DETAIL_AS_STRING    ? strlen(address)
                        : mark == VF_DETAIL_AS_POINTEE ? parameter->pointee->size
                                                       : checked_size(call, parameter);
    const char *copy = size > LARGE_COPY ? keep_large(call->method, parameter, address, size)
                                         : keep(call->method, address, address, size, parameter);
    memcpy(pointer, (const void *)&copy, sizeof copy);
}

void vf_history_copy_contents(const vf_call *call) {
    visit_copies(call->method, call->index, copy_from_caller, (void *)&call);
    vf_follow(VF_TO_COPY, NULL);
}

void vf_history_clear(vf_method *method) {
    vf_detail_mocked *member = method->member;
    vf_all_histories.bytes_freed += member->count * method->call_size + method->copied_bytes;
    if (method->block) vf_block_give(method->block, method->block_size);
    vf_arena_clear(&method->copies);
    member->calls = method->block = NULL;
    method->tallies = NULL;
    method->copy_index = NULL;
    method->tails = NULL;
    member->count = method->capacity = method->copied_bytes = method->checked_count = 0;
}
