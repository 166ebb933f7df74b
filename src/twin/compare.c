/* Where the two sides' answers differ. The first is shown as expected, and the second as actual. */
#include <errno.h>

#include "port/checkers.h"
#include "twin/twin.h"

typedef struct {
    vf_twin_call *call;
    bool compares_values;
    unsigned depth; /* Above 0, the parts lie in the providers' own memory. */
    vf_text path, details;
} comparison;

/* A place in each side's answer, and in the caller's memory if it has that place. */
typedef struct {
    const char *first, *second, *before;
} places;

static places moved(places at, size_t offset) {
    return (places){at.first + offset, at.second + offset, at.before ? at.before + offset : NULL};
}

/* The path is built from the inside out, so that equal answers cost no text. */
static bool differs_in(comparison *self, const char *member, size_t index) {
    vf_text path = {0};
    const char *rest = vf_text_chars(&self->path);
    if (member)
        vf_text_add(&path, member);
    else
        vf_text_printf(&path, "[%zu]", index);
    vf_text_printf(&path, "%s%s", *rest && *rest != '[' ? "." : "", rest);
    vf_text_free(&self->path);
    self->path = path;
    return false;
}

/* Each function below returns whether the sides agree, and otherwise adds to the details. */

static bool parts_agree(comparison *self, const vf_twin_part *part, places owner);

static bool are_same_bytes(places at, size_t size) {
    vf_checkers_take_as_set(at.first, size);
    vf_checkers_take_as_set(at.second, size);
    return memcmp(at.first, at.second, size) == 0;
}

static bool is_nan(const vf_detail_type *type, const char *at) {
    return type->kind == VF_DETAIL_KIND_REAL && vf_real_is_nan(vf_value_read(type, at).real);
}

/* What stands after a text's NUL counts only if the first side has written it. */
static bool is_same_text_in_buffer(const vf_detail_type *type, places at) {
    if (type->kind != VF_DETAIL_KIND_CHARS || !at.before) return false;
    const size_t used = strnlen(at.first, type->size - 1) + 1;
    vf_checkers_take_as_set(at.before, type->size);
    return memcmp(at.first, at.second, used) == 0 &&
           memcmp(at.first + used, at.before + used, type->size - used) == 0;
}

static bool values_agree(comparison *self, vf_detail_type type, places at) {
    type.array_size = 0;
    if (are_same_bytes(at, type.size) || (is_nan(&type, at.first) && is_nan(&type, at.second)) ||
        is_same_text_in_buffer(&type, at))
        return true;
    vf_explain_objects(&self->details, &type, at.second, at.first);
    return !self->details.count;
}

static bool bytes_agree(comparison *self, places at, size_t size) {
    if (are_same_bytes(at, size)) return true;
    vf_explain_bytes(&self->details, at.second, size, at.first, size);
    return false;
}

static size_t end_of_members(const vf_twin_members *members) {
    size_t end = 0;
    for (const vf_twin_part *it = members->parts; it < members->parts + members->count; it++)
        if (it->offset + it->type.array_size > end) end = it->offset + it->type.array_size;
    return end;
}

static bool items_agree(comparison *self, const vf_twin_part *buffer, places items, size_t size) {
    const vf_twin_part *item = buffer->item;
    const size_t step = item->type.size;
    const bool has_only_values = vf_twin_holds_only_values(item);
    if (has_only_values && (!self->compares_values || are_same_bytes(items, size))) return true;
    if (item->role == VF_TWIN_UNKNOWN ||
        (buffer->pointee->mark <= VF_DETAIL_AS_BYTES && !item->members))
        return !self->compares_values || bytes_agree(self, items, size);
    const size_t whole = vf_twin_items_size(buffer, size);
    for (size_t at = 0; at < whole; at += step)
        if (!parts_agree(self, item, moved(items, at)))
            return whole == step ? false : differs_in(self, NULL, at / step);
    const size_t rest = whole && item->members ? end_of_members(item->members) : whole;
    if (whole == size || !self->compares_values ||
        bytes_agree(self, moved(items, rest), size - rest))
        return true;
    vf_text_printf(&self->details,
                   "those bytes follow its first %zu; for an array of structs, use VF_COUNTED\n",
                   rest);
    return false;
}

/* ---- Pointers ---- */

static bool targets_agree(comparison *self, const vf_twin_part *buffer, places owner) {
    const places items = {vf_pointer_at(owner.first + buffer->offset),
                          vf_pointer_at(owner.second + buffer->offset), NULL};
    const size_t size = vf_twin_buffer_size(buffer, owner.first),
                 second_size = vf_twin_buffer_size(buffer, owner.second);
    if (size != second_size) {
        vf_text_printf(&self->details, "actual:   %zu bytes\nexpected: %zu bytes\n", second_size,
                       size);
        return false;
    }
    self->depth++;
    const bool agree = size == 0 || items_agree(self, buffer, items, size);
    self->depth--;
    return agree;
}

/* A writable pointer with no mark gets this far only in an output. If a call that succeeds leaves
 * it, both sides may have written through it. */
static bool is_left_in_output(comparison *self, const vf_twin_part *part, const char *pointer,
                              const char *before) {
    vf_twin_call *call = self->call;
    if (part->item || !part->is_writable || !pointer || !before ||
        pointer != vf_pointer_at(before) ||
        vf_twin_result_is_error(call->plan, call->sides[VF_FIRST_SIDE], &(int64_t){0}))
        return false;
    call->is_refused = true;
    vf_twin_explain_refusal(&call->problem, call->plan, part, &(vf_twin_part){.name = "an output"});
    return true;
}

/* A pointer into a side's copy stands for that place in the caller's memory. One that a side has
 * left alone may be rubbish, so it is not followed. */
static bool pointers_agree(comparison *self, const vf_twin_part *part, places owner, places at) {
    const vf_twin_call *call = self->call;
    vf_checkers_take_as_set(at.first, sizeof(void *));
    vf_checkers_take_as_set(at.second, sizeof(void *));
    const char *const pointers[VF_SIDES] = {vf_pointer_at(at.first), vf_pointer_at(at.second)};
    const char *meant[VF_SIDES];
    bool can_follow = true, is_copy = false;
    for (int side = 0; side < VF_SIDES; side++) {
        const bool is_unchanged =
            vf_twin_pointer_is_unchanged(call, side, pointers[side], at.before);
        meant[side] = vf_twin_pointer_meant(call, side, pointers[side], at.before);
        can_follow &= !is_unchanged || !pointers[side];
        is_copy |= meant[side] != pointers[side];
    }
    if (meant[0] == meant[1]) return !is_left_in_output(self, part, pointers[0], at.before);
    const bool is_text = part->item ? part->pointee->mark == VF_DETAIL_AS_STRING
                                    : part->type.kind == VF_DETAIL_KIND_TEXT;
    if (can_follow && is_text)
        return values_agree(self, (vf_detail_type){VF_DETAIL_KIND_TEXT, .size = sizeof(void *)},
                            at);
    if (can_follow && part->item && !vf_twin_is_shared(part) && !is_copy && meant[0] && meant[1])
        return targets_agree(self, part, owner);
    vf_explain_objects(&self->details, &vf_detail_address_type, (const void *)&meant[1],
                       (const void *)&meant[0]);
    vf_text_printf(&self->details,
                   "if the addresses may differ, say what must not with VF_TWIN_COMPARE(%s, %s)\n",
                   call->plan->type->name, call->plan->signature.name);
    return false;
}

/* ---- Resources ---- */

/* A provider may use a handle anew, once the other side says that its own resource is gone. */
static vf_twin_pair *twin_before(const vf_twin_call *call, int side, const vf_resource *sides) {
    vf_twin_pair *pair = vf_twin_with_side(call->self, side, sides[side]);
    if (!pair || vf_are_one_resource(pair->sides[!side], sides[!side]) ||
        !vf_side_is_disposed(pair->sides[!side]))
        return pair;
    vf_twin_end(pair);
    return NULL;
}

static void add_child(vf_text *out, const char *label, const vf_twin_pair *pair) {
    if (pair)
        vf_text_printf(out, "%sthe same resource as before, %s #%zu\n", label, pair->type->name,
                       vf_twin_number(pair));
    else
        vf_text_printf(out, "%sa new resource\n", label);
}

static bool children_agree(comparison *self, const vf_twin_part *part, const vf_resource *sides) {
    const vf_twin_pair *first = twin_before(self->call, VF_FIRST_SIDE, sides);
    const vf_twin_pair *second = twin_before(self->call, VF_SECOND_SIDE, sides);
    if (first == second) {
        vf_twin_pair_for(part->twin, sides[0], sides[1], self->call->self);
        return true;
    }
    add_child(&self->details, "actual:   ", second);
    add_child(&self->details, "expected: ", first);
    if (!sides[first ? VF_SECOND_SIDE : VF_FIRST_SIDE].impl->is_disposed)
        vf_text_add(&self->details, "if another method has released the earlier one, give its "
                                    "provider .base.is_disposed, so that the twin can tell\n");
    return false;
}

static bool resources_agree(comparison *self, const vf_twin_part *part, places at) {
    const bool are_same = are_same_bytes(at, sizeof(vf_resource));
    const bool first = vf_twin_holds_resource(at.first, at.before),
               second = vf_twin_holds_resource(at.second, at.before);
    if (are_same) return true;
    if (first != second) {
        vf_text_printf(&self->details, "actual:   %s resource\nexpected: %s resource\n",
                       second ? "a" : "no", first ? "a" : "no");
        if (!self->compares_values)
            vf_text_printf(&self->details,
                           "whatever else may differ, a twin needs a resource from each side; if "
                           "only one may give it, use VF_TWIN_INSTEAD(%s, %s)\n",
                           self->call->plan->type->name, self->call->plan->signature.name);
        return false;
    }
    const vf_resource sides[VF_SIDES] = {VF_LOAD(vf_resource, at.first),
                                         VF_LOAD(vf_resource, at.second)};
    const vf_twin_pair *given =
        at.before ? vf_twin_pair_of(VF_LOAD(vf_resource, at.before), true) : NULL;
    if (!first || !self->compares_values ||
        (given && vf_are_one_resource(given->sides[0], sides[0]) &&
         vf_are_one_resource(given->sides[1], sides[1])))
        return true;
    if (part->twin && !self->depth) return children_agree(self, part, sides);
    vf_text_add(&self->details,
                self->depth
                    ? "a twin can't stand for a resource in the provider's own memory: use "
                      "VF_TWIN_INSTEAD\n"
                    : "these resources can't be made one twin: give their type a VF_TWIN\n");
    return false;
}

/* ---- Parts and answers ---- */

/* A buffer's length comes from the other members, so those are compared first. */
static bool members_agree(comparison *self, const vf_twin_members *members, places at) {
    for (int buffers = 0; buffers < 2; buffers++)
        for (const vf_twin_part *it = members->parts; it < members->parts + members->count; it++)
            if ((it->item != NULL) == buffers && !parts_agree(self, it, at))
                return differs_in(self, it->name, 0);
    return true;
}

static bool parts_agree(comparison *self, const vf_twin_part *part, places owner) {
    const size_t count = vf_type_item_count(&part->type);
    for (size_t i = 0; i < count; i++) {
        const places at = moved(owner, part->offset + i * part->type.size);
        const bool agree = part->members                    ? members_agree(self, part->members, at)
                           : part->role == VF_TWIN_RESOURCE ? resources_agree(self, part, at)
                           : !self->compares_values         ? true
                           : part->role == VF_TWIN_VALUE    ? values_agree(self, part->type, at)
                           : part->role == VF_TWIN_UNKNOWN  ? bytes_agree(self, at, part->type.size)
                                                            : pointers_agree(self, part, owner, at);
        if (!agree) return count == 1 ? false : differs_in(self, NULL, i);
    }
    return true;
}

static void explain_difference(comparison *self, const vf_twin_part *whole, places at) {
    vf_text *problem = &self->call->problem;
    if (self->call->is_refused) {
        vf_text_free(&self->path);
        return;
    }
    vf_text_printf(problem, "%s%s differs; the first is expected, and the second actual\n",
                   whole->name ? "what was written through " : "the result",
                   whole->name ? whole->name : "");
    if (self->path.count) vf_text_printf(problem, "they differ in %s\n", self->path.items);
    vf_text_add(problem, self->details.items);
    if (whole->members && self->path.count && *self->path.items != '[') {
        vf_text_add(problem, "the whole actual:   ");
        vf_object_print_shallow(problem, &whole->type, at.second + whole->offset);
        vf_text_add(problem, "\nthe whole expected: ");
        vf_object_print_shallow(problem, &whole->type, at.first + whole->offset);
        vf_text_add(problem, "\n");
    }
    vf_text_free(&self->path);
    vf_text_free(&self->details);
}

static bool results_agree(comparison *self, const vf_twin_part *result, places records) {
    const size_t size = result->type.size;
    if (vf_kind_is_integer(vf_kind_of(&result->type)) &&
        vf_load_bits(records.first + result->offset, size) ==
            vf_load_bits(records.second + result->offset, size))
        return true;
    return !size || parts_agree(self, result, records);
}

void vf_twin_compare(vf_twin_call *call, bool compares_values) {
    comparison self = {.call = call, .compares_values = compares_values};
    const places records = {call->sides[VF_FIRST_SIDE], call->sides[VF_SECOND_SIDE], NULL};
    if (!results_agree(&self, vf_twin_result(call->plan), records)) {
        explain_difference(&self, vf_twin_result(call->plan), records);
        return;
    }
    for (size_t i = 0; i < call->regions.count && !call->problem.count; i++) {
        const vf_twin_region *it = &call->regions.items[i];
        const places items = {vf_twin_to_side(call, VF_FIRST_SIDE, it->start),
                              vf_twin_to_side(call, VF_SECOND_SIDE, it->start), it->start};
        if (it->buffer->is_writable && !items_agree(&self, it->buffer, items, it->size))
            explain_difference(&self, it->buffer->item, items);
    }
}

/* ---- Errors ---- */

bool vf_name_has_word(const char *name, const char *word, bool is_whole) {
    for (const char *at = name; *at; at++) {
        const bool begins_word =
            at == name || at[-1] == '_' || at[-1] == ' ' || (*at < 'a' && at[-1] >= 'a');
        size_t same = 0;
        while (begins_word && word[same] && (at[same] | 0x20) == word[same]) same++;
        if (!word[same] && (!is_whole || at[same] < 'A' || at[same] == '_' ||
                            (at[same] < 'a' && at[same - 1] >= 'a')))
            return true;
    }
    return false;
}

static bool names_a_status(const char *spelling) {
    return vf_name_has_word(spelling, "status", false) ||
           vf_name_has_word(spelling, "result", false) || vf_name_has_word(spelling, "err", false);
}

bool vf_twin_result_is_error(const vf_twin_plan *plan, const char *record, int64_t *error) {
    const vf_twin_part *result = vf_twin_result(plan);
    const char *at = record + result->offset;
    const vf_detail_kind kind = vf_kind_of(&result->type);
    *error = 0;
    if (result->role == VF_TWIN_RESOURCE) return !VF_LOAD(vf_resource, at).impl;
    if (vf_kind_is_address(kind)) return !vf_pointer_at(at);
    if (!vf_kind_is_integer(kind)) return false;
    *error = (int64_t)vf_load_signed(at, result->type.size);
    if (kind == VF_DETAIL_KIND_BOOL) return *error == 0;
    if (kind == VF_DETAIL_KIND_SIGNED ? *error < 0 : *error == -1 && result->type.size >= 4)
        return true;
    return *error != 0 && names_a_status(result->type.name);
}

/* After -1 or NULL, errno says what went wrong. After any other failure, a provider may have set it
 * by chance, so it counts only if both sides have set it. */
void vf_twin_compare_errno(vf_twin_call *call, int before, const int after[VF_SIDES]) {
    const vf_twin_plan *plan = call->plan;
    int64_t error = 0;
    if (!vf_twin_result_is_error(plan, call->sides[VF_FIRST_SIDE], &error)) return;
    const bool promises_errno =
        error == -1 || !vf_kind_is_integer(vf_kind_of(&vf_twin_result(plan)->type));
    if (!promises_errno && (after[0] == before || after[1] == before)) return;
    vf_text_add(&call->problem,
                "the call failed, and errno differs; the first is expected, and the "
                "second actual\n");
    for (int side = VF_SECOND_SIDE; side >= VF_FIRST_SIDE; side--) {
        vf_text_add(&call->problem, side ? "actual:   " : "expected: ");
        if (after[side] == before)
            vf_text_add(&call->problem, "as before the call\n");
        else
            vf_text_printf(&call->problem, "%d (%s)\n", after[side], strerror(after[side]));
    }
    vf_text_printf(&call->problem,
                   "if errno means nothing here, compare the rest with VF_TWIN_COMPARE(%s, %s)\n",
                   plan->type->name, plan->signature.name);
}
