/* How much of each buffer a call has written.
 *
 * The provider must get the caller's bytes as they are, so a write shows only as a change. What
 * follows the last change in an output was either written again, or is rubbish that must stay off
 * the tape. A count among the answers, the end of a text, or an earlier call tells which. */
#include "port/checkers.h"
#include "tape/tape.h"

/* Fewer bytes than this may equal what was there by chance. */
enum { SURELY_UNWRITTEN = 4 };

/* The result and the whole numbers that were given through pointers. */
typedef struct {
    bool is_error;
    uint64_t hash;
    size_t count;
    uint64_t numbers[VF_MOST_TWIN_PARAMETERS];
} answered_numbers;

static void add_answered_number(answered_numbers *all, const vf_twin_part *part,
                                const char *owner) {
    for (size_t i = 0; part->members && i < part->members->count; i++)
        add_answered_number(all, &part->members->parts[i], owner + part->offset);
    if (!vf_kind_is_integer(vf_kind_of(&part->type)) || vf_type_item_count(&part->type) != 1 ||
        all->count == VF_MOST_TWIN_PARAMETERS)
        return;
    all->numbers[all->count] = vf_load_bits(owner + part->offset, part->type.size);
    all->count += !part->type.members && part->type.kind != VF_DETAIL_KIND_BOOL;
}

static answered_numbers numbers_answered(const vf_tape_call *call) {
    const vf_twin_plan *plan = call->method->plan;
    answered_numbers all;
    int64_t result = 0;
    all.count = 0;
    all.is_error = vf_twin_result_is_error(plan, call->record, &result);
    all.hash = vf_hash_number((uint64_t)result);
    add_answered_number(&all, vf_twin_result(plan), call->record);
    for (size_t i = 0; i < call->buffers.count; i++) {
        const vf_tape_buffer *it = &call->buffers.items[i];
        if (it->before && it->part->pointee->mark == VF_DETAIL_AS_POINTEE)
            add_answered_number(&all, it->part->item, it->start);
    }
    return all;
}

/* One buffer, whose last change ends at `changed`. Sizes go in steps of an item. */
typedef struct {
    const vf_tape_buffer *buffer;
    size_t step, changed;
    const struct vf_tape_extent *earlier; /* of a call with the same answers, or NULL */
} examined_buffer;

static bool are_zeroes(const char *bytes, size_t size) {
    return size == 0 || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static bool may_be_written_up_to(examined_buffer it, size_t end) {
    return end - it.changed < SURELY_UNWRITTEN ||
           are_zeroes(it.buffer->start + it.changed, end - it.changed);
}

/* Gives the size of a text with its NUL, if that ends just where the changes do; or else 0. */
static size_t size_of_written_text(examined_buffer it, size_t changed) {
    const vf_tape_buffer *output = it.buffer;
    if (!vf_kind_is_integer(vf_kind_of(&output->part->item->type)) || !changed) return 0;
    size_t end = 0;
    for (uint64_t item = 1; item && end < output->size; end += it.step) {
        item = vf_load_bits(output->start + end, it.step);
        if (item && item < ' ' && item != '\n' && item != '\r' && item != '\t') return 0;
        if (item && end + it.step > changed) return 0;
        if (!item) return end + it.step >= changed ? end + it.step : 0;
    }
    return 0;
}

static bool may_be_count(const vf_tape_method *method, examined_buffer it, size_t size) {
    if (size < it.changed || size > it.buffer->size || size % it.step) return false;
    if (it.earlier) return size == it.earlier->size;
    if (!it.changed) return method->gives_counts && size <= method->longest_extent;
    return size <= method->longest_extent || may_be_written_up_to(it, size);
}

/* Gives SIZE_MAX if no number counts the buffer's items. A result of 0 may only mean success. */
static size_t size_counted(const vf_tape_method *method, examined_buffer it,
                           const answered_numbers *all) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < all->count; i++) {
        const size_t size = vf_size_of_items(it.buffer->part->pointee, all->numbers[i]);
        if (may_be_count(method, it, size) &&
            (best == 0 || (size && size < best) || best == SIZE_MAX))
            best = size;
    }
    return best;
}

/* Nothing has changed, and no call has given these answers. A method's first read may have found
 * just what the caller had there, unless its first number counts something else. A plain result of
 * 0 may only mean success. */
static bool has_read_what_was_there(const vf_tape_method *method, const vf_tape_buffer *output,
                                    const answered_numbers *all) {
    if (method->extent_count) return false;
    if (!all->count) return true;
    if (all->numbers[0]) return all->numbers[0] * output->part->pointee->size == output->size;
    const char *result = vf_twin_result(method->plan)->type.name;
    return all->count == 1 && result && !strstr(result, "size") && !strstr(result, "ptrdiff");
}

static size_t size_of_items_written(vf_tape_method *method, examined_buffer it,
                                    const answered_numbers *all) {
    const vf_tape_buffer *output = it.buffer;
    const size_t counted = size_counted(method, it, all);
    const bool holds_chars =
        output->part->type.name && vf_type_names_agree(output->part->type.name, "char");
    if (counted != SIZE_MAX) {
        const size_t with_nul = holds_chars ? size_of_written_text(it, counted) : 0;
        method->gives_counts |= counted > 0;
        return with_nul ? with_nul : counted;
    }
    const size_t text = size_of_written_text(it, it.changed);
    const bool may_be_whole = may_be_written_up_to(it, output->size);
    if (text && (holds_chars || (!it.earlier && !may_be_whole))) return text;
    if (it.earlier && (it.earlier->is_whole || it.earlier->size >= it.changed))
        return it.earlier->is_whole || it.earlier->size > output->size ? output->size
                                                                       : it.earlier->size;
    if (may_be_whole) return output->size;
    return !it.changed && has_read_what_was_there(method, output, all) ? output->size : it.changed;
}

/* A method such as `next` gives another result when it has nothing to write. */
static size_t size_of_object_written(const vf_tape_method *method, examined_buffer it) {
    const size_t size = it.buffer->size;
    return it.changed || it.earlier || (!method->extent_count && may_be_written_up_to(it, size))
               ? size
               : 0;
}

static size_t size_written(vf_tape_method *method, const vf_tape_buffer *buffer, size_t index,
                           const answered_numbers *all) {
    enum { EXTENTS = sizeof method->extents / sizeof *method->extents };
    const vf_twin_part *part = buffer->part;
    const size_t item = part->item->type.size;
    examined_buffer it = {buffer, item > 1 && !vf_tape_holds_bytes(part, buffer->size) ? item : 1,
                          buffer->size, NULL};
    while (it.changed > 0 && buffer->start[it.changed - 1] == buffer->before[it.changed - 1])
        it.changed--;
    it.changed = (it.changed + it.step - 1) / it.step * it.step;
    if (!buffer->is_output || all->is_error) return it.changed;

    const bool is_object = part->pointee->mark == VF_DETAIL_AS_POINTEE;
    uint64_t answer = vf_hash_number(all->hash + index);
    for (size_t i = 0; !is_object && i < all->count; i++)
        answer = vf_hash_number(answer + all->numbers[i]);
    struct vf_tape_extent *earlier = NULL;
    for (size_t i = 0; i < method->extent_count && i < EXTENTS; i++)
        if (method->extents[i].answer == answer) it.earlier = earlier = &method->extents[i];
    const size_t size =
        is_object ? size_of_object_written(method, it) : size_of_items_written(method, it, all);
    if (!size) return 0;
    if (!earlier) earlier = &method->extents[method->extent_count++ % EXTENTS];
    *earlier = (struct vf_tape_extent){answer, size, size == buffer->size};
    if (!is_object && size > method->longest_extent) method->longest_extent = size;
    return size;
}

void vf_tape_write_outputs(vf_tape_call *call) {
    if (!call->buffers.count) return;
    for (size_t i = 0; i < call->buffers.count; i++)
        if (call->buffers.items[i].before)
            vf_checkers_take_as_set(call->buffers.items[i].start, call->buffers.items[i].size);
    const answered_numbers all = numbers_answered(call);
    for (size_t i = 0; i < call->buffers.count; i++) {
        const vf_tape_buffer *it = &call->buffers.items[i];
        const size_t size = it->before ? size_written(call->method, it, i, &all) : 0;
        if (size) vf_tape_write_output(call, it, size);
    }
}
