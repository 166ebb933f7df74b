/* What each part of a method's call is to a twin, and what a twin must refuse. */
#include "twin/twin.h"

static vf_catalog twin_types;

void vf_detail_twin_register(const vf_detail_twin_type *type) {
    vf_catalog_add(&twin_types, type->name, type->source, type);
}

const vf_detail_twin_type *vf_twin_type_named(const char *name, const char *source) {
    return vf_catalog_find(&twin_types, name, source);
}

/* ---- Parts ---- */

static const vf_twin_members *members_of(const vf_detail_type *type, const char *source);

static bool is_fully_described(const vf_detail_type *type) {
    vf_text problem = {0};
    const bool is_complete = type->members && vf_type_is_complete(type, &problem);
    vf_text_free(&problem);
    return is_complete;
}

/* No header describes vf_status, since a user's own VF_ENUM may. */
static vf_detail_type with_status_names(vf_detail_type type) {
    static vf_detail_member names[VF_ERR_AMBIGUOUS + 2];
    if (!type.name || !vf_kind_is_integer(vf_kind_of(&type)) ||
        !vf_type_names_agree(type.name, "vf_status"))
        return type;
    for (vf_status status = VF_OK; status <= VF_ERR_AMBIGUOUS; status++)
        names[status] = (vf_detail_member){.name = vf_status_name(status), .position = status};
    type.members = names;
    return type;
}

static vf_twin_part unmarked_part(const char *name, vf_detail_type type, const char *source) {
    vf_twin_part part = {.name = name, .type = with_status_names(type)};
    const vf_detail_kind kind = vf_kind_of(&type);
    if (vf_kind_is_address(kind)) part.role = VF_TWIN_POINTER;
    if (!type.size || (kind != VF_DETAIL_KIND_OPAQUE && kind != VF_DETAIL_KIND_RESOURCE))
        return part;
    if (type.size == sizeof(vf_resource))
        part.twin = vf_catalog_find(&twin_types, type.name, source);
    if (!part.twin && is_fully_described(&type)) part.members = members_of(&type, source);
    part.role = part.twin || kind == VF_DETAIL_KIND_RESOURCE ? VF_TWIN_RESOURCE
                : part.members                               ? VF_TWIN_STRUCT
                                                             : VF_TWIN_UNKNOWN;
    return part;
}

static void mark_part(vf_twin_part *part, const vf_detail_pointee *pointee, const char *source) {
    vf_twin_part *item = vf_heap_allocate(sizeof *item);
    *item = unmarked_part(part->name, vf_item_type(pointee, source), source);
    part->role = VF_TWIN_BUFFER;
    part->pointee = pointee;
    part->item = item;
    part->is_writable = !pointee->is_const;
}

static bool can_be_shared(const vf_twin_part *part) {
    if (part->is_writable || part->role == VF_TWIN_RESOURCE) return false;
    if (part->item) return can_be_shared(part->item);
    return !part->members || part->members->are_shared;
}

static vf_twin_part part_for_member(const vf_detail_member *member, const char *source) {
    vf_twin_part part = unmarked_part(member->name, vf_type_of_member(member), source);
    const vf_detail_marking *marking = member->marking;
    part.offset = (uint32_t)member->position;
    part.is_writable = member->is_writable;
    part.marking = marking;
    if (!marking) return part;
    part.is_output = marking->output != NULL;
    mark_part(&part, marking->output ? marking->output : marking->pointee, source);
    return part;
}

/* A struct is listed before its members are read, since one of them may point at its own type. */
static const vf_twin_members *members_of(const vf_detail_type *type, const char *source) {
    static const vf_twin_members *newest;
    for (const vf_twin_members *it = newest; it; it = it->older)
        if (it->described == type->members && it->source == source) return it;
    size_t count = 0;
    while (type->members[count].name) count++;
    vf_twin_members *members = vf_heap_allocate(sizeof *members + count * sizeof(vf_twin_part));
    *members = (vf_twin_members){newest, type->members, source, .are_shared = true, count};
    newest = members;
    bool are_values = true;
    for (size_t i = 0; i < count; i++) {
        members->parts[i] = part_for_member(&type->members[i], source);
        are_values &= vf_twin_holds_only_values(&members->parts[i]);
        members->are_shared &= can_be_shared(&members->parts[i]);
    }
    members->are_values = are_values;
    return members;
}

static bool has_length_0(const char *marks, size_t index) {
    while (--index) marks += strlen(marks) + 1;
    return strstr(marks, "VF_BYTES(0)") || strstr(marks, "VF_COUNTED(0)");
}

static vf_twin_part part_for_parameter(const vf_twin_plan *plan, size_t index) {
    const vf_detail_parameter *parameter = &plan->signature.parameters[index];
    const char *source = plan->type->source;
    vf_twin_part part =
        unmarked_part(parameter->name, vf_type_described(parameter->type, source), source);
    part.offset = parameter->offset;
    part.index = index;
    part.is_writable = plan->method->writable >> index & 1;
    part.is_output = parameter->output != NULL;
    part.is_shared = parameter->pointee && has_length_0(plan->method->marks, index);
    if (parameter->pointee) mark_part(&part, parameter->pointee, source);
    const vf_detail_type *target =
        part.role == VF_TWIN_POINTER ? vf_struct_named(part.type.name, source) : NULL;
    part.hides_parts = target && !members_of(target, source)->are_shared;
    return part;
}

/* ---- Plans ---- */

enum { NOTED_BYTES = 64 };

static bool is_kept_in_journal(const vf_twin_part *part) {
    return part->item && (part->item->role == VF_TWIN_RESOURCE ||
                          (!part->is_writable && !vf_type_has_targets(&part->item->type)));
}

static bool can_be_error(const vf_twin_part *result) {
    const vf_detail_kind kind = vf_kind_of(&result->type);
    return result->type.size && (result->role == VF_TWIN_RESOURCE || vf_kind_is_address(kind) ||
                                 vf_kind_is_integer(kind));
}

vf_twin_plan *vf_twin_plan_new(const vf_detail_twin_type *type, vf_detail_twin_method *method) {
    const size_t count = method->signature.parameter_count;
    vf_twin_plan *plan = vf_heap_zeroed(sizeof *plan + (count + 1) * sizeof(vf_twin_part), 1);
    vf_detail_parameter *parameters = vf_heap_allocate((count + 1) * sizeof *parameters);
    plan->type = type;
    plan->method = method;
    plan->signature = method->signature;
    plan->signature.parameters = parameters;
    plan->layout = (vf_call_layout){&plan->signature, type->name, type->source, true,
                                    .most_shown = NOTED_BYTES};
    plan->compares_values = !method->may_differ && !method->agree;
    /* vfake's own interfaces return their errors, so errno means nothing after them. */
    plan->compares_errno = plan->compares_values && strncmp(type->name, "vf_", 3) != 0;
    bool has_own_arguments = false; /* A const buffer matters only if it overlaps one of those. */
    for (size_t i = 0; i <= count; i++) {
        parameters[i] = method->signature.parameters[i];
        parameters[i].type = with_status_names(parameters[i].type);
        if (parameters[i].output) parameters[i].pointee = parameters[i].output;
        const vf_twin_part *part = &plan->parts[i];
        plan->parts[i] = part_for_parameter(plan, i);
        const bool is_shared_pointer =
            part->role == VF_TWIN_POINTER && !part->is_writable && !part->hides_parts;
        if (i > 0 && i < count && !vf_twin_holds_only_values(part))
            plan->to_split |= UINT32_C(1) << i;
        has_own_arguments |=
            plan->to_split >> i && !is_shared_pointer &&
            (part->is_writable || !part->item || !vf_twin_holds_only_values(part->item));
        if (is_kept_in_journal(part)) plan->layout.copied |= UINT32_C(1) << i;
    }
    if (!has_own_arguments) plan->to_split = 0;
    plan->compares_errno &= can_be_error(&plan->parts[count]);
    if (plan->compares_values && plan->parts[count].type.kind == VF_DETAIL_KIND_TEXT)
        plan->layout.copied |= UINT32_C(1) << count;
    return method->plan = plan;
}

size_t vf_twin_buffer_size(const vf_twin_part *buffer, const char *owner) {
    const vf_detail_pointee *pointee = buffer->pointee;
    if (pointee->mark == VF_DETAIL_AS_STRING)
        return strlen(vf_pointer_at(owner + buffer->offset)) + 1;
    if (pointee->mark == VF_DETAIL_AS_POINTEE) return pointee->size;
    return vf_size_of_items(pointee, buffer->marking
                                         ? buffer->marking->length(owner)
                                         : VF_LOAD(const uint64_t *, owner)[buffer->index]);
}

/* ---- Refusals ---- */

static void explain_unknown(vf_text *out, const vf_twin_part *part) {
    if (!vf_type_is_complete(&part->type, out)) return;
    const char *spelling = vf_skip_qualifiers(part->type.name);
    int length = (int)strcspn(spelling, "*[");
    while (spelling[length - 1] == ' ') length--;
    vf_text_printf(out,
                   "%s has a type that is not described: add VF_STRUCT(%.*s, ...), or for a "
                   "resource VF_TWIN(%.*s, ...)\n",
                   part->name ? part->name : "the result", length, spelling, length, spelling);
}

void vf_twin_explain_refusal(vf_text *out, const vf_twin_plan *plan, const vf_twin_part *part,
                             const vf_twin_part *owner) {
    const char *name = part->name, *type = plan->type->name, *method = plan->signature.name;
    if (part->role == VF_TWIN_UNKNOWN) {
        explain_unknown(out, part);
    } else if (part->pointee) {
        vf_text_printf(
            out,
            "%s is writable text of no known size: make it const, or mark it VF_BYTES(its size)\n",
            name);
    } else if (owner) {
        vf_text_printf(
            out,
            "both sides would write through the member %s of %s, or call it\n"
            "for a buffer, list it in VF_STRUCT as (its type, %s, mark), where the mark "
            "VF_BYTES(0) shares it as it is\n"
            "for a callback, make the call yourself with VF_TWIN_INSTEAD(%s, %s, function)\n"
            "if the struct is only an output, zero it before the call\n",
            name, owner->name, name, type, method);
    } else if (!part->is_writable) {
        vf_text_printf(out,
                       "%s points at a struct that holds a resource or a writable pointer: mark it "
                       "VF_POINTEE or VF_COUNTED(count) in the method list\n",
                       name);
    } else if (strchr(part->type.name, '(') || !strchr(part->type.name, '*')) {
        vf_text_printf(out,
                       "%s may be a callback, which both sides would call: make the call yourself "
                       "with VF_TWIN_INSTEAD(%s, %s, function)\n",
                       name, type, method);
    } else {
        vf_text_printf(out,
                       "both sides would write through %s: mark it VF_POINTEE, VF_BYTES(size) or "
                       "VF_COUNTED(count) in the method list, or make it const\n",
                       name);
    }
}
