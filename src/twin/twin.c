/* The twins of a test, the journal of their latest calls, and the plan for each method. */
#include "twin/twin.h"

/* ---- Twin types, and the twins of the running test ---- */

typedef struct {
    vf_table by_sides, by_address;
} test_pairs;

VF_TEST_STATE(test_pairs, pairs_now);

static vf_catalog twin_types;

void vf_detail_twin_register(const vf_detail_twin_type *type) {
    vf_catalog_add(&twin_types, type->name, type->source, type);
}

static size_t hash_of_address(vf_handle address) { return (size_t)vf_hash_number(address); }

static bool are_one_resource(vf_resource a, vf_resource b) {
    return a.handle == b.handle && a.impl == b.impl;
}

vf_resource vf_twin_of(const vf_detail_twin_type *type, vf_resource first, vf_resource second) {
    test_pairs *pairs = pairs_now();
    const size_t hash = (size_t)vf_hash_number(
        vf_hash_number(first.handle + (uintptr_t)first.impl) + second.handle);
    const vf_twin_pair *pair = NULL;
    while ((
        pair = (const vf_twin_pair *)vf_table_find(&pairs->by_sides, hash, (const vf_entry *)pair)))
        if (pair->type == type && are_one_resource(pair->sides[0], first) &&
            are_one_resource(pair->sides[1], second))
            return (vf_resource){vf_handle_from_pointer(pair), type->thunks};

    vf_twin_pair *added = VF_NEW(vf_twin_pair, .type = type, .sides = {first, second},
                                 .number = pairs->by_sides.count + 1);
    const vf_handle handle = vf_handle_from_pointer(added);
    vf_table_add_for_test(&pairs->by_sides, &added->by_sides, hash);
    vf_table_add_for_test(&pairs->by_address, &added->by_address, hash_of_address(handle));
    return (vf_resource){handle, type->thunks};
}

const vf_twin_pair *vf_twin_pair_of(vf_resource resource, bool may_be_stale) {
    if (!may_be_stale)
        return resource.impl && resource.impl->name == vf_detail_twin_name
                   ? vf_handle_to_pointer(resource.handle)
                   : NULL;
    const size_t hash = hash_of_address(resource.handle);
    for (vf_entry *it = NULL; (it = vf_table_find(&pairs_now()->by_address, hash, it));) {
        const vf_twin_pair *pair = (void *)((char *)it - offsetof(vf_twin_pair, by_address));
        if (vf_handle_from_pointer(pair) == resource.handle && pair->type->thunks == resource.impl)
            return pair;
    }
    return NULL;
}

vf_handle vf_detail_twin_new(const vf_detail_twin_type *type, vf_resource first,
                             vf_resource second) {
    if (!first.impl || !second.impl)
        vf_panic(VF_ERR_INVALID, "%s_twin_new was given a zeroed %s", type->name, type->name);
    if (are_one_resource(first, second))
        vf_panic(VF_ERR_INVALID,
                 "%s_twin_new was given one %s twice, which would get each call twice", type->name,
                 type->name);
    vf_lock_library();
    const vf_handle handle = vf_twin_of(type, first, second).handle;
    vf_unlock_library();
    return handle;
}

static vf_resource first_side_of(vf_resource twin) {
    return ((const vf_twin_pair *)vf_handle_to_pointer(twin.handle))->sides[VF_FIRST_SIDE];
}

bool vf_detail_twin_is_disposed(vf_resource self) {
    const vf_resource first = first_side_of(self);
    return first.impl->is_disposed && first.impl->is_disposed(first);
}

const char *vf_detail_twin_name(vf_resource self) { return vf_resource_name(first_side_of(self)); }

/* ---- The journal, which is put into words only for a failure ---- */

enum { NOTED_BYTES = 64 };

typedef struct {
    const vf_call_layout *layout;
    char *packed;
    size_t room;
} noted_call;

typedef struct {
    size_t count;
    bool have_parted;
    noted_call calls[VF_CALLS_SHOWN];
} twin_journal;

VF_TEST_STATE(twin_journal, journal);

bool vf_twins_have_parted(void) { return journal()->have_parted; }

void vf_twin_note_call(const vf_call_layout *layout, const char *record) {
    noted_call *noted = &journal()->calls[journal()->count++ % VF_CALLS_SHOWN];
    const size_t most = layout->signature->call_size + (layout->signature->parameter_count + 1) *
                                                           (sizeof(vf_copy_head) + NOTED_BYTES + 1);
    if (most > noted->room) noted->packed = vf_alloc(noted->room = most);
    noted->layout = layout;
    vf_pack_call(layout, record, true, noted->packed);
}

/* An output that was left alone may hold anything, so a resource is not asked for its name. */
static void print_noted_resource(vf_text *out, const char *at, bool may_be_stale) {
    const vf_resource resource = VF_LOAD(vf_resource, at);
    const vf_twin_pair *pair = vf_twin_pair_of(resource, true);
    if (pair)
        vf_text_printf(out, "%s #%zu", pair->type->name, pair->number);
    else
        vf_text_add(out, may_be_stale || !resource.impl ? "none" : "a resource that is no twin");
}

/* This is the layout's print_part. It prints the resources that have twins, `self` among them. */
static bool print_twins(vf_text *out, const vf_call_layout *layout, size_t index,
                        const char *record) {
    const vf_detail_parameter *parameter = &layout->signature->parameters[index];
    const char *field = record + parameter->offset;
    if (index > 0 && !((const vf_twin_plan *)layout)->parts[index].twin) return false;
    if (!parameter->pointee) {
        print_noted_resource(out, field, false);
        return true;
    }
    const char *items = vf_pointer_at(field);
    if (!items) return false;
    const size_t size = vf_head_of(items).size;
    vf_text_add(out, "{");
    for (size_t at = 0; at + sizeof(vf_resource) <= size; at += sizeof(vf_resource)) {
        vf_text_add(out, at ? ", " : "");
        print_noted_resource(out, items + at, !parameter->pointee->is_const);
    }
    vf_text_add(out, size > NOTED_BYTES ? "}..." : "}");
    return true;
}

static void print_noted_call(vf_text *out, const noted_call *noted, bool with_result) {
    vf_copies copies = {0};
    char *record =
        vf_arena_copy(&copies.memory, noted->packed, noted->layout->signature->call_size);
    vf_unpack_copies(noted->layout, record, noted->packed, &copies);
    vf_print_record(out, noted->layout, record, with_result);
    vf_arena_clear(&copies.memory);
}

void vf_twin_report(const vf_detail_twin_type *type, const char *headline, const vf_text *details) {
    twin_journal *all = journal();
    if (all->count == 0) __builtin_unreachable(); /* The failing call has been noted. */
    const size_t last = all->count - 1,
                 first = all->count > VF_CALLS_SHOWN ? all->count - VF_CALLS_SHOWN : 0;
    vf_text lines = {0};
    print_noted_call(&lines, &all->calls[last % VF_CALLS_SHOWN], false);
    vf_text_add(&lines, "\n");
    vf_text_add_lines(&lines, "    ", details->items, details->count);
    if (first > 0)
        vf_text_printf(&lines, "    the last %zu of the %zu calls before it:\n", last - first,
                       last);
    else if (last > 0)
        vf_text_add(&lines, "    the calls before it:\n");
    for (size_t i = first; i < last; i++) {
        vf_text_add(&lines, "      ");
        print_noted_call(&lines, &all->calls[i % VF_CALLS_SHOWN], true);
        vf_text_add(&lines, "\n");
    }
    vf_record_failure(type->place, "%s %s", headline, lines.items);
    vf_text_free(&lines);

    /* The second side is now abandoned, so what it leaves open is not reported as a leak. */
    all->have_parted = true;
    if (vf_current.outcome) vf_current.outcome->cut_short = true;
}

/* ---- Plans: what each parameter of a method needs, and what a twin must refuse ---- */

static vf_twin_part part_for(const vf_detail_parameter *parameter, const char *source) {
    const vf_detail_type type = vf_held_type(parameter, source);
    const bool may_be_resource =
        vf_kind_of(&type) == VF_DETAIL_KIND_OPAQUE && type.size == sizeof(vf_resource);
    return (vf_twin_part){type,
                          may_be_resource ? vf_catalog_find(&twin_types, type.name, source) : NULL};
}

static bool is_unknown(const vf_twin_part *part) {
    if (part->twin || part->type.size == 0) return false;
    vf_text problem = {0};
    const bool is_complete = vf_type_is_complete(&part->type, &problem);
    vf_text_free(&problem);
    return !is_complete ||
           (vf_kind_of(&part->type) == VF_DETAIL_KIND_OPAQUE && !part->type.members);
}

static void plan_parameter(vf_twin_plan *plan, const vf_detail_twin_method *method, size_t index) {
    const vf_detail_pointee *pointee = method->signature.parameters[index].pointee;
    const vf_twin_part *part = &plan->parts[index];
    const uint32_t bit = 1U << index;
    const bool is_compared = !method->may_differ && !method->agree;
    if (!pointee) {
        if (part->twin || vf_kind_of(&part->type) == VF_DETAIL_KIND_RESOURCE)
            plan->resources |= bit;
        if (method->writable & bit || is_unknown(part)) plan->unsafe |= bit;
        return;
    }
    if (part->twin || !pointee->is_const) plan->buffers |= bit;
    if (part->twin || (pointee->is_const && !vf_type_has_text(&part->type)))
        plan->layout.copied |= bit;
    if (!pointee->is_const &&
        (pointee->mark == VF_DETAIL_AS_STRING || (is_compared && is_unknown(part))))
        plan->unsafe |= bit;
}

const vf_twin_plan *vf_twin_plan_of(const vf_detail_twin_type *type,
                                    vf_detail_twin_method *method) {
    if (method->plan) return method->plan;
    const size_t count = method->signature.parameter_count;
    const bool is_compared = !method->may_differ && !method->agree;
    vf_twin_plan *plan = vf_heap_zeroed(sizeof *plan + (count + 1) * sizeof(vf_twin_part), 1);
    plan->layout = (vf_call_layout){
        &method->signature,       type->name, type->source, true, .most_shown = NOTED_BYTES,
        .print_part = print_twins};
    for (size_t i = 0; i <= count; i++)
        plan->parts[i] = part_for(&method->signature.parameters[i], type->source);
    for (size_t i = 0; i < count; i++) plan_parameter(plan, method, i);
    plan->result_is_unknown = is_compared && is_unknown(&plan->parts[count]);
    if (is_compared && plan->parts[count].type.kind == VF_DETAIL_KIND_TEXT)
        plan->layout.copied |= UINT32_C(1) << count;
    return method->plan = plan;
}

void vf_twin_explain_refusal(vf_text *out, const vf_twin_plan *plan, size_t index) {
    const vf_detail_parameter *parameter = &plan->layout.signature->parameters[index];
    const vf_twin_part *part = &plan->parts[index];
    const char *name = parameter->name ? parameter->name : "the result";
    if (!vf_type_is_complete(&part->type, out)) return;
    if (is_unknown(part)) {
        const char *spelling = vf_skip_qualifiers(part->type.name);
        int length = (int)strcspn(spelling, "*[");
        while (spelling[length - 1] == ' ') length--;
        vf_text_printf(out,
                       "%s has a type that is not described: add VF_STRUCT(%.*s, ...), or for a "
                       "resource VF_TWIN(%.*s, ...)\n",
                       name, length, spelling, length, spelling);
    } else if (parameter->pointee) {
        vf_text_printf(
            out,
            "%s is writable text of no known size: make it const, or mark it VF_BYTES(its size)\n",
            name);
    } else if (strchr(parameter->type.name, '(') || !strchr(parameter->type.name, '*')) {
        vf_text_printf(out,
                       "%s may be a callback, which both sides would call: make the call yourself "
                       "with VF_TWIN_INSTEAD(%s, %s, function)\n",
                       name, plan->layout.owner, plan->layout.signature->name);
    } else {
        vf_text_printf(out,
                       "both sides would write through %s: mark it VF_POINTEE, VF_BYTES(size) or "
                       "VF_COUNTED(count) in the method list, or make it const\n",
                       name);
    }
}
