/* Spies on resources. On the way in, a provider gets the inner resource of any spy. On the way
 * back, a resource of the spy's type, or of a type that it follows, is *adopted* by that spy. */
#include "mock/engine.h"
#include "port/checkers.h"

/* A resource of the spy's first provider keeps its handle. A *guest* is one of any other provider,
 * whose handle might be the same, so the spy gives it a handle of its own. */
typedef struct {
    vf_entry entry;
    vf_resource inner;
    vf_handle handle;
} guest;

typedef struct resource_spy {
    vf_extension base;
    struct resource_spy *leader, *followers, *next_follower;
    vf_impl *no_provider; /* A follower has this empty vtable until it adopts a resource. */
    vf_handle first_guest;
    VF_ARRAY(guest *) guests;
    vf_table guests_by_inner;
} resource_spy;

static resource_spy *spy_at(const vf_impl *impl);

static bool are_same_resource(vf_resource a, vf_resource b) {
    return a.handle == b.handle && a.impl == b.impl;
}

/* An output, or a struct that only has a resource's size, may hold bytes that were never set. */
static vf_resource resource_at(const char *at) {
    vf_resource resource = VF_LOAD(vf_resource, at);
    vf_checkers_take_as_set(&resource, sizeof resource);
    return resource;
}

/* ---- From a spy's resource to its provider's, and back ---- */

static vf_resource inner_of_spy(const vf_mock *mock, vf_handle handle) {
    const resource_spy *spy = (const resource_spy *)mock->extension;
    const vf_handle number = handle - spy->first_guest;
    return number < spy->guests.count ? spy->guests.items[number]->inner
                                      : (vf_resource){handle, mock->inner};
}

/* A provider that is itself a spy still gets its own resources. */
static vf_resource resource_for(const vf_impl *provider, vf_resource resource) {
    for (const resource_spy *spy; resource.impl != provider && (spy = spy_at(resource.impl));)
        resource = inner_of_spy(spy->base.mock, resource.handle);
    return resource;
}

static vf_handle handle_of_guest(resource_spy *spy, vf_resource inner) {
    const size_t hash = (size_t)vf_hash_number(inner.handle ^ vf_key_of_address(inner.impl));
    for (vf_entry *entry = NULL; (entry = vf_table_find(&spy->guests_by_inner, hash, entry));)
        if (are_same_resource(((guest *)entry)->inner, inner)) return ((guest *)entry)->handle;
    guest *added = vf_heap_allocate(sizeof *added);
    *added = (guest){.inner = inner, .handle = spy->first_guest + spy->guests.count};
    vf_table_add(&spy->guests_by_inner, &added->entry, hash);
    VF_PUSH(spy->guests, added);
    spy->base.mock->has_guests = true;
    return added->handle;
}

static void replay_adoption(void *spy, const void *inner, size_t size);

/* A provider may give a disposed handle out again. */
static vf_resource adopt(resource_spy *spy, vf_resource inner) {
    vf_mock *mock = spy->base.mock;
    if (mock->inner == spy->no_provider) mock->inner = inner.impl;
    mock->checks_handles = true;
    const vf_handle handle = inner.impl == mock->inner ? inner.handle : handle_of_guest(spy, inner);
    vf_unlist_as_disposed(mock, handle);
    vf_death_log(mock->born, replay_adoption, spy, &inner, sizeof inner);
    return (vf_resource){handle, vf_impl_of(mock)};
}

static void replay_adoption(void *spy, const void *inner, size_t size) {
    (void)size;
    vf_engine_enter();
    adopt(spy, resource_at(inner));
    vf_engine_leave();
}

/* ---- Which spy adopts a resource ---- */

static bool has_provider(const resource_spy *spy, const vf_impl *impl) {
    for (size_t i = 0; i < spy->guests.count; i++)
        if (spy->guests.items[i]->inner.impl == impl) return true;
    return impl == spy->base.mock->inner;
}

static bool is_spelled(const vf_detail_type *type, const char *name) {
    return type->name && vf_type_names_agree(type->name, name);
}

/* `type` is NULL for bytes that the provider may not have written. Those count only if they hold a
 * vtable that is known, as does a resource that is erased or is declared through a typedef. */
static bool takes(const resource_spy *spy, const vf_detail_type *type, const vf_impl *impl) {
    const char *name = spy->base.mock->type->name;
    return (type && is_spelled(type, name)) || has_provider(spy, impl) ||
           (vf_detail_is_pool_impl(impl) && strcmp(impl->owner.type, name) == 0);
}

/* The search goes on to the leader, so that a child's parent comes back as the parent's spy. */
static resource_spy *adopter_for(resource_spy *spy, const vf_detail_type *type,
                                 const vf_impl *impl) {
    for (; spy; spy = spy->leader) {
        if (takes(spy, type, impl)) return spy;
        for (resource_spy *each = spy->followers; each; each = each->next_follower)
            if (takes(each, type, impl)) return each;
    }
    return NULL;
}

/* ---- The places in a call that may hold resources ---- */

/* An argument, the result, or the items behind a marked pointer. */
typedef struct call_part {
    struct spied_call *call;
    const char *name; /* the parameter's, or NULL for the result */
    vf_detail_type type;
    char *items;
    size_t size;
    unsigned depth;
    bool is_const, is_output, is_hidden;
    const char *before; /* what the items held before the call, or NULL */
    char *pointer;      /* where the pointer to the items stands, or NULL */
    struct call_part *older;
} call_part;

typedef struct spied_call {
    vf_method *method;
    const vf_impl *provider;
    call_part *changed; /* These are the writable parts, and those that were replaced by copies. */
    bool is_found;
    bool is_too_deep; /* Nothing more is followed, since a ring may branch. */
} spied_call;

/* `type` is NULL for a place in a struct that is not described. */
typedef void place_visitor(const call_part *part, const vf_detail_type *type, size_t offset);

/* `behind` is what a marked member of the part points at. It has no items or size yet. */
typedef void member_visitor(const call_part *part, call_part *behind,
                            const vf_detail_marking *marking, size_t owner);

static void visit_places_from(const call_part *part, const vf_detail_type *type, size_t start,
                              size_t size, place_visitor *visit, member_visitor *follow);

static void visit_members(const call_part *part, const vf_detail_type *type, size_t at,
                          place_visitor *visit, member_visitor *follow) {
    for (const vf_detail_member *each = type->members; each->name; each++) {
        const vf_detail_type held = vf_type_of_member(each);
        const vf_detail_marking *marking = each->marking;
        const size_t offset = at + (size_t)each->position;
        visit_places_from(part, &held, offset, vf_type_item_count(&held) * held.size, visit,
                          follow);
        if (!marking || vf_marking_is_shared(marking) || vf_member_is_overlaid(type, each))
            continue;
        const vf_detail_pointee *pointee = marking->pointee ? marking->pointee : marking->output;
        call_part behind = {part->call,
                            part->name,
                            vf_item_type(pointee, marking->source),
                            .depth = part->depth + 1,
                            .is_const = pointee->is_const,
                            .is_output = marking->output != NULL,
                            .pointer = part->items ? part->items + offset : NULL};
        if (vf_kind_of(&behind.type) == VF_DETAIL_KIND_OPAQUE ||
            behind.type.kind == VF_DETAIL_KIND_RESOURCE)
            follow(part, &behind, marking, at);
    }
}

static void visit_places_from(const call_part *part, const vf_detail_type *type, size_t start,
                              size_t size, place_visitor *visit, member_visitor *follow) {
    const bool is_struct =
        vf_kind_of(type) == VF_DETAIL_KIND_OPAQUE || type->kind == VF_DETAIL_KIND_RESOURCE;
    if (!type->size || !is_struct) return;
    for (size_t at = start; at + type->size <= start + size; at += type->size) {
        if (vf_type_is_described_struct(type))
            visit_members(part, type, at, visit, follow);
        else if (type->size == sizeof(vf_resource))
            visit(part, type, at);
        else if (type->size % sizeof(void *) == 0)
            for (size_t in = 0; in + sizeof(vf_resource) <= type->size; in += sizeof(void *))
                visit(part, NULL, at + in);
    }
}

/* Visits each place in the part that may hold a resource, and each marked member that may lead to
 * one. */
static void visit_places(const call_part *part, place_visitor *visit, member_visitor *follow) {
    visit_places_from(part, &part->type, 0, part->size, visit, follow);
}

/* Gives a marked member's part its items, and returns whether there are any. */
static bool find_items(call_part *behind, const vf_detail_marking *marking, const char *owner) {
    const vf_detail_pointee *pointee = marking->pointee ? marking->pointee : marking->output;
    behind->call->is_too_deep |= behind->depth > VF_DEEPEST_MARK;
    behind->items = VF_LOAD(char *, behind->pointer);
    if (!behind->items || behind->call->is_too_deep) return false;
    behind->size =
        marking->length ? vf_size_of_items(pointee, marking->length(owner)) : pointee->size;
    if (behind->size > INT32_MAX) return false;
    if (pointee->mark == VF_DETAIL_AS_BYTES && behind->size > behind->type.size)
        behind->size = behind->type.size; /* A flexible array may follow the struct. */
    return behind->size != 0;
}

static const vf_detail_pointee *marked_items(const vf_detail_parameter *parameter) {
    return parameter->pointee ? parameter->pointee : parameter->output;
}

static bool is_written_by_provider(const vf_detail_parameter *parameter) {
    return !parameter->name || (marked_items(parameter) && !marked_items(parameter)->is_const);
}

/* This part has the type and size of one item, and no items. */
static call_part declared_part(spied_call *call, const vf_detail_parameter *parameter,
                               const char *source) {
    const vf_detail_type type = parameter->output ? vf_item_type(parameter->output, source)
                                                  : vf_held_type(parameter, source);
    return (call_part){call,
                       parameter->name,
                       type,
                       .size = type.size,
                       .is_const = !is_written_by_provider(parameter),
                       .is_output = parameter->output != NULL};
}

static call_part part_of_call(spied_call *call, char *fields, size_t index) {
    const vf_detail_signature *signature = call->method->signature;
    const vf_detail_parameter *parameter = &signature->parameters[index];
    call_part part = declared_part(call, parameter, vf_source_of(call->method));
    part.items = fields + parameter->offset;
    if (!marked_items(parameter)) return part;
    part.pointer = part.items;
    part.items = VF_LOAD(char *, part.pointer);
    part.size = part.items ? vf_marked_size(signature, fields, parameter) : 0;
    if (part.size == SIZE_MAX) part.size = 0;
    return part;
}

/* Whether the provider could give something through the part that the spy can't get at: it is a
 * callback, or it is or holds a pointer with no mark that the provider may write or write through.
 */
static bool is_out_of_reach(const vf_detail_parameter *parameter, const vf_detail_type *held) {
    if (held->kind != VF_DETAIL_KIND_POINTER || !parameter->type.name) return false;
    return is_written_by_provider(parameter) || strchr(parameter->type.name, '(') ||
           (!marked_items(parameter) &&
            (!strstr(parameter->type.name, "const ") ||
             strchr(parameter->type.name, '*') != strrchr(parameter->type.name, '*')));
}

/* Nothing shows what a pointer's typedef stands for, so it may be a callback that takes anything.
 */
static bool is_hidden_by_typedef(const vf_detail_parameter *parameter) {
    return parameter->name && !marked_items(parameter) && !strpbrk(parameter->type.name, "*[(") &&
           !strstr(parameter->type.name, "va_list");
}

static void note_place(const call_part *part, const vf_detail_type *type, size_t offset) {
    (void)type, (void)offset;
    part->call->is_found = true;
}

static void note_member(const call_part *part, call_part *behind, const vf_detail_marking *marking,
                        size_t owner) {
    (void)behind, (void)marking;
    note_place(part, NULL, owner);
}

static void prepare_spied_method(vf_method *method) {
    for (size_t i = 1; i <= method->signature->parameter_count; i++) {
        const vf_detail_parameter *parameter = &method->signature->parameters[i];
        spied_call call = {0};
        const call_part part = declared_part(&call, parameter, vf_source_of(method));
        visit_places(&part, note_place, note_member);
        if (call.is_found ||
            (is_out_of_reach(parameter, &part.type) &&
             (is_hidden_by_typedef(parameter) ||
              vf_spelling_leads_to(parameter->type.name, NULL, vf_source_of(method)))))
            method->resource_parts |= UINT32_C(1) << i;
    }
}

static spied_call spied_call_of(vf_method *method, const char *fields) {
    return (spied_call){method, .provider = resource_at(fields + sizeof(vf_detail_call_head)).impl};
}

/* ---- The way back ---- */

static void note_escape_from(resource_spy *spy, const call_part *part, const char *spelling) {
    const vf_method *method = part->call->method;
    if (vf_spelling_leads_to(spelling, spy->base.mock->type->name, vf_source_of(method)))
        vf_note_escape(
            &spy->base, method, part->name,
            "if it is an output, mark it VF_OUT(VF_POINTEE); else check the provider itself");
    else if (part->is_hidden && spy->leader)
        vf_note_escape(&spy->base, method, part->name,
                       "if it can't, declare it in the method list without its typedef");
}

/* Tells each spy that would have adopted a resource to which that type leads. */
static void note_escapes(const call_part *part, const char *spelling) {
    for (resource_spy *spy = (resource_spy *)part->call->method->mock->extension; spy;
         spy = spy->leader) {
        note_escape_from(spy, part, spelling);
        for (resource_spy *each = spy->followers; each; each = each->next_follower)
            note_escape_from(each, part, spelling);
    }
}

static void bring_place_back(const call_part *part, const vf_detail_type *type, size_t offset) {
    vf_resource resource = resource_at(part->items + offset);
    if (!resource.impl) return;
    const vf_resource before = part->before ? resource_at(part->before + offset) : (vf_resource){0};
    const bool is_unchanged = are_same_resource(before, resource);
    if (!is_unchanged && are_same_resource(resource_for(part->call->provider, before), resource) &&
        !part->is_output) {
        resource = before;
    } else {
        resource_spy *spy = adopter_for((resource_spy *)part->call->method->mock->extension,
                                        is_unchanged ? NULL : type, resource.impl);
        if (!spy || resource.impl == vf_impl_of(spy->base.mock)) return;
        resource = adopt(spy, resource);
    }
    memcpy(part->items + offset, &resource, sizeof resource);
}

/* A pointer that the provider has set leads to its own memory, which the spy may not change. Nor
 * may it give a copy, which the caller might free. One in an output may be rubbish. */
static void note_member_given(const call_part *part, call_part *behind,
                              const vf_detail_marking *marking, size_t owner) {
    (void)marking, (void)owner;
    vf_checkers_take_as_set(behind->pointer, sizeof(void *));
    const char *target = vf_pointer_at(behind->pointer);
    if (target && (!part->before || part->is_output ||
                   target != vf_pointer_at(part->before + (behind->pointer - part->items))))
        note_escapes(part, behind->type.name);
}

static void bring_part_back(call_part *part) {
    if (!part->is_const)
        visit_places(part, bring_place_back, note_member_given);
    else if (part->pointer && vf_pointer_at(part->pointer) == part->items)
        memcpy(part->pointer, (const void *)&part->before, sizeof part->before);
}

/* The changed parts are noted in the history, which the provider may have cleared. */
static void bring_resources_back(const vf_detail_forward *to, void *result) {
    vf_engine_enter();
    vf_method *method = vf_method_of(to->member);
    spied_call call = spied_call_of(method, to->fields);
    const bool has_history = vf_history_find(method, to->index, to->order) != NULL;
    for (call_part *it = has_history ? to->context : NULL; it; it = it->older) {
        it->call = &call;
        bring_part_back(it);
    }
    VF_EACH_BIT(index, method->resource_parts) {
        const vf_detail_parameter *parameter = &method->signature->parameters[index];
        if (parameter->name && (has_history || !is_written_by_provider(parameter))) continue;
        call_part part = part_of_call(&call, to->fields, index);
        if (!parameter->name) part.items = result;
        bring_part_back(&part);
        if (!parameter->name && is_out_of_reach(parameter, &part.type) && vf_pointer_at(result))
            note_escapes(&part, parameter->type.name);
    }
    vf_engine_leave();
}

/* ---- The way in ---- */

static void look_for_spy(const call_part *part, const vf_detail_type *type, size_t offset) {
    (void)type;
    part->call->is_found |= spy_at(resource_at(part->items + offset).impl) != NULL;
}

static void look_behind_for_spy(const call_part *part, call_part *behind,
                                const vf_detail_marking *marking, size_t owner) {
    if (!part->call->is_found && behind->is_const &&
        find_items(behind, marking, part->items + owner))
        visit_places(behind, look_for_spy, look_behind_for_spy);
}

static void hand_place_inward(const call_part *part, const vf_detail_type *type, size_t offset) {
    (void)type;
    const vf_resource resource = resource_at(part->items + offset);
    if (!spy_at(resource.impl)) return;
    const vf_resource inner = resource_for(part->call->provider, resource);
    memcpy(part->items + offset, &inner, sizeof inner);
}

static void *keep_bytes(vf_method *method, const void *bytes, size_t size) {
    return vf_history_keep(method, (vf_copy_head){bytes, size}, NULL);
}

static void hand_member_inward(const call_part *part, call_part *behind,
                               const vf_detail_marking *marking, size_t owner);

/* The provider gets a copy of const items if any has to change. Other items change where they are,
 * and change back unless the provider replaces them. `whole_size` includes any flexible array. */
static void hand_part_inward(call_part *part, size_t whole_size) {
    spied_call *call = part->call;
    call->is_found = false;
    if (part->is_const && part->pointer) visit_places(part, look_for_spy, look_behind_for_spy);
    if (call->is_too_deep) return;
    if (call->is_found) {
        part->before = part->items;
        part->items = keep_bytes(call->method, part->items, whole_size);
        memcpy(part->pointer, (const void *)&part->items, sizeof part->items);
    } else if (!part->is_const) {
        part->before = keep_bytes(call->method, part->items, part->size);
    }
    if (part->before) {
        part->older = call->changed;
        call->changed = VF_ARENA_NEW(&call->method->copies.memory, call_part);
        *call->changed = *part;
    }
    if (!part->is_output) visit_places(part, hand_place_inward, hand_member_inward);
}

static void hand_member_inward(const call_part *part, call_part *behind,
                               const vf_detail_marking *marking, size_t owner) {
    const bool is_bytes = marking->pointee && marking->pointee->mark == VF_DETAIL_AS_BYTES;
    if (find_items(behind, marking, part->items + owner))
        hand_part_inward(behind,
                         is_bytes ? (size_t)marking->length(part->items + owner) : behind->size);
}

static void hand_resources_inward(vf_method *method, char *fields, vf_detail_forward *to) {
    spied_call call = spied_call_of(method, fields);
    VF_EACH_BIT(index, method->resource_parts) {
        const vf_detail_parameter *parameter = &method->signature->parameters[index];
        if (!parameter->name) continue;
        call_part part = part_of_call(&call, fields, index);
        if (!is_out_of_reach(parameter, &part.type)) {
            if (part.size) hand_part_inward(&part, part.size);
        } else if (vf_pointer_at(fields + parameter->offset)) {
            part.is_hidden = is_hidden_by_typedef(parameter);
            note_escapes(&part, parameter->type.name);
        }
    }
    if (call.changed || method->resource_parts >> method->signature->parameter_count)
        to->bring_back = bring_resources_back;
    to->fields = fields;
    to->context = call.changed;
}

/* ---- Making and freeing a spy ---- */

static void end_spy(vf_extension *extension) {
    resource_spy *spy = (resource_spy *)extension;
    for (resource_spy *each = spy->followers; each; each = each->next_follower) each->leader = NULL;
    if (spy->leader) {
        resource_spy **link = &spy->leader->followers;
        while (*link != spy) link = &(*link)->next_follower;
        *link = spy->next_follower;
    }
    vf_table_free(&spy->guests_by_inner);
    vf_heap_free((void *)spy->guests.items);
    vf_heap_free(spy->no_provider);
    vf_extension_free(extension);
}

static const vf_extension_ops spy_ops = {prepare_spied_method, end_spy, vf_refuse_after_escape,
                                         inner_of_spy, hand_resources_inward};

static resource_spy *spy_at(const vf_impl *impl) {
    return (resource_spy *)vf_extension_at(impl, &spy_ops);
}

/* Each spy has its own range of handles for guests, because one spy may be another's provider. */
static resource_spy *make_spy_of(vf_mock *mock, const vf_impl *inner) {
    static uint16_t ranges;
    resource_spy *spy = vf_heap_allocate(sizeof *spy);
    *spy = (resource_spy){.first_guest = (vf_handle)(UINT32_C(0x5F590000) + ++ranges) << 32};
    mock->inner = inner;
    mock->checks_handles = inner->is_disposed != NULL;
    vf_extend_mock(mock, &spy->base, &spy_ops, vf_impl_of(mock));
    return spy;
}

void *vf_detail_spy_new(const vf_detail_mock_type *type, const vf_impl *inner) {
    if (!inner)
        vf_panic(VF_ERR_INVALID, "%s_spy_new was given a null impl; pass the provider to spy on",
                 type->name);
    vf_mock *mock = vf_mock_of(vf_detail_mock_new(type));
    vf_engine_enter();
    make_spy_of(mock, inner);
    vf_engine_leave();
    return vf_impl_of(mock);
}

/* ---- VF_FOLLOW ---- */

enum { DEEPEST_WAY_BACK = 4 };

typedef struct {
    spied_call call;
    const char *name;
} type_search;

static void look_for_type(const call_part *part, const vf_detail_type *type, size_t offset) {
    (void)offset;
    type_search *search = (type_search *)part->call;
    search->call.is_found |= !part->is_const && type &&
                             (is_spelled(type, search->name) || is_spelled(type, "vf_resource"));
}

static void look_behind_for_type(const call_part *part, call_part *behind,
                                 const vf_detail_marking *marking, size_t owner) {
    (void)marking, (void)owner;
    behind->size = behind->type.size;
    if (part->name && !part->is_output && behind->depth < DEEPEST_WAY_BACK)
        visit_places(behind, look_for_type, look_behind_for_type);
}

static bool is_unmarked_output(const vf_detail_parameter *parameter, const char *name) {
    const vf_detail_type *type = &parameter->type;
    return parameter->name && !marked_items(parameter) && type->kind == VF_DETAIL_KIND_POINTER &&
           is_spelled(type, name) && !strstr(type->name, "const ");
}

/* A follower that some of the children would pass by, or all of them, could pass a test falsely. */
static void insist_on_way_back(const vf_detail_mock_type *leader, const char *name) {
    type_search search = {.name = name};
    for (size_t m = 0; m < leader->signature_count; m++) {
        const vf_detail_signature *signature = &leader->signatures[m];
        for (size_t i = 1; i <= signature->parameter_count; i++) {
            const vf_detail_parameter *parameter = &signature->parameters[i];
            if (is_unmarked_output(parameter, name))
                vf_panic(VF_ERR_INVALID,
                         "VF_FOLLOW would miss a %s that %s.%s writes; declare the parameter as "
                         "(%s, %s, VF_OUT(VF_POINTEE)), or with another mark",
                         name, leader->name, signature->name, parameter->type.name,
                         parameter->name);
            const call_part part = declared_part(&search.call, parameter, leader->source);
            visit_places(&part, look_for_type, look_behind_for_type);
        }
    }
    if (!search.call.is_found)
        vf_panic(VF_ERR_INVALID,
                 "VF_FOLLOW: no method of %s gives a %s, as its result or through a marked pointer",
                 leader->name, name);
}

static resource_spy *follower_of_type(resource_spy *leader, const char *name) {
    if (strcmp(leader->base.mock->type->name, name) == 0) return leader;
    resource_spy *each = leader->followers;
    while (each && strcmp(each->base.mock->type->name, name) != 0) each = each->next_follower;
    return each;
}

void *vf_detail_follow(const vf_impl *impl, const vf_detail_mock_type *type) {
    const vf_detail_mock_type *leading = vf_mock_of(impl)->type;
    vf_engine_enter();
    resource_spy *leader = spy_at(impl);
    resource_spy *spy = leader ? follower_of_type(leader, type->name) : NULL;
    vf_engine_leave();
    if (spy) return vf_impl_of(spy->base.mock);
    if (!leader)
        vf_panic(VF_ERR_INVALID,
                 "VF_FOLLOW needs a spy on a resource, and this %s is none; have a stub return a "
                 "resource of %s_mock_new",
                 leading->name, type->name);
    insist_on_way_back(leading, type->name);
    vf_mock *mock = vf_mock_of(vf_detail_mock_new(type));
    vf_impl *no_provider = memset(vf_heap_allocate(type->impl_size), 0, type->impl_size);
    vf_engine_enter();
    spy = make_spy_of(mock, no_provider);
    spy->no_provider = no_provider;
    spy->leader = leader;
    spy->next_follower = leader->followers;
    leader->followers = spy;
    vf_engine_leave();
    return vf_impl_of(mock);
}
