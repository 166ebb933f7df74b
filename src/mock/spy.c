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

typedef void place_visitor(const vf_detail_type *type, size_t offset, void *context);

/* Visits each such place in `size` bytes of items, and in the structs that VF_STRUCT describes. */
static void visit_places(const vf_detail_type *type, size_t start, size_t size,
                         place_visitor *visit, void *context) {
    const bool is_described = vf_type_is_described_struct(type);
    const bool is_struct =
        vf_kind_of(type) == VF_DETAIL_KIND_OPAQUE || type->kind == VF_DETAIL_KIND_RESOURCE;
    if (!type->size || (!is_described && (!is_struct || type->size != sizeof(vf_resource)))) return;
    for (size_t at = start; at + type->size <= start + size; at += type->size) {
        if (!is_described) visit(type, at, context);
        for (const vf_detail_member *each = type->members; is_described && each->name; each++) {
            const vf_detail_type held = vf_type_of_member(each);
            visit_places(&held, at + (size_t)each->position, vf_type_item_count(&held) * held.size,
                         visit, context);
        }
    }
}

static const vf_detail_pointee *marked_items(const vf_detail_parameter *parameter) {
    return parameter->pointee ? parameter->pointee : parameter->output;
}

static vf_detail_type type_held_by(const vf_detail_parameter *parameter, const char *source) {
    return parameter->output ? vf_item_type(parameter->output, source)
                             : vf_held_type(parameter, source);
}

static bool is_written_by_provider(const vf_detail_parameter *parameter) {
    return !parameter->name || (marked_items(parameter) && !marked_items(parameter)->is_const);
}

static void note_place(const vf_detail_type *type, size_t offset, void *found) {
    (void)type, (void)offset;
    *(bool *)found = true;
}

static void prepare_spied_method(vf_method *method) {
    for (size_t i = 1; i <= method->signature->parameter_count; i++) {
        const vf_detail_type held =
            type_held_by(&method->signature->parameters[i], vf_source_of(method));
        bool has_places = false;
        visit_places(&held, 0, held.size, note_place, &has_places);
        if (has_places) method->resource_parts |= UINT32_C(1) << i;
    }
}

/* An argument, the items behind a marked one, or the result. */
typedef struct {
    vf_method *method;
    const vf_impl *provider;
    vf_detail_type type;
    char *items;
    size_t size;
    const char *before; /* what the items held before the call, or NULL */
    bool is_output, has_spies;
} call_part;

static call_part part_of_call(vf_method *method, char *fields, size_t index) {
    const vf_detail_parameter *parameter = &method->signature->parameters[index];
    call_part part = {.method = method,
                      .provider = resource_at(fields + sizeof(vf_detail_call_head)).impl,
                      .type = type_held_by(parameter, vf_source_of(method)),
                      .items = fields + parameter->offset,
                      .size = parameter->type.size,
                      .is_output = parameter->output != NULL};
    if (!marked_items(parameter)) return part;
    part.items = VF_LOAD(char *, part.items);
    part.size = part.items ? vf_marked_size(method->signature, fields, parameter) : 0;
    if (part.size == SIZE_MAX) part.size = 0;
    return part;
}

static void visit_places_in(call_part *part, place_visitor *visit) {
    visit_places(&part->type, 0, part->size, visit, part);
}

/* ---- The way back ---- */

static void bring_place_back(const vf_detail_type *type, size_t offset, void *context) {
    const call_part *part = context;
    vf_resource resource = resource_at(part->items + offset);
    if (!resource.impl) return;
    const vf_resource before = part->before ? resource_at(part->before + offset) : (vf_resource){0};
    const bool is_unchanged = are_same_resource(before, resource);
    if (!is_unchanged && are_same_resource(resource_for(part->provider, before), resource) &&
        !part->is_output) {
        resource = before;
    } else {
        resource_spy *spy = adopter_for((resource_spy *)part->method->mock->extension,
                                        is_unchanged ? NULL : type, resource.impl);
        if (!spy || resource.impl == vf_impl_of(spy->base.mock)) return;
        resource = adopt(spy, resource);
    }
    memcpy(part->items + offset, &resource, sizeof resource);
}

/* The copies from before the call are in the history, which the provider may have cleared. */
static void bring_resources_back(const vf_detail_forward *to, void *result) {
    vf_engine_enter();
    vf_method *method = vf_method_of(to->member);
    const char *befores = vf_history_find(method, to->index, to->order) ? to->context : NULL;
    VF_EACH_BIT(index, method->resource_parts) {
        if (!is_written_by_provider(&method->signature->parameters[index])) continue;
        call_part part = part_of_call(method, to->fields, index);
        if (index == method->signature->parameter_count)
            part.items = result;
        else if (befores)
            part.before = vf_pointer_at(befores + index * sizeof(char *));
        visit_places_in(&part, bring_place_back);
    }
    vf_engine_leave();
}

/* ---- The way in ---- */

static void look_for_spy(const vf_detail_type *type, size_t offset, void *context) {
    (void)type;
    call_part *part = context;
    part->has_spies |= spy_at(resource_at(part->items + offset).impl) != NULL;
}

static void hand_place_inward(const vf_detail_type *type, size_t offset, void *context) {
    (void)type;
    const call_part *part = context;
    const vf_resource resource = resource_at(part->items + offset);
    if (!spy_at(resource.impl)) return;
    const vf_resource inner = resource_for(part->provider, resource);
    memcpy(part->items + offset, &inner, sizeof inner);
}

static char *keep_bytes(vf_method *method, const void *bytes, size_t size) {
    return vf_history_keep(method, (vf_copy_head){bytes, size}, NULL);
}

/* The provider gets a copy of const items if any has to change. Other items change where they are,
 * and change back unless the provider replaces them. */
static void hand_resources_inward(vf_method *method, char *fields, vf_detail_forward *to) {
    const char *befores[VF_MOST_PARTS] = {0};
    const size_t count = method->signature->parameter_count;
    bool has_befores = false;
    VF_EACH_BIT(index, method->resource_parts) {
        const vf_detail_parameter *parameter = &method->signature->parameters[index];
        const bool comes_back = is_written_by_provider(parameter);
        if (comes_back) to->bring_back = bring_resources_back;
        call_part part = part_of_call(method, fields, index);
        if (index == count || !part.size) continue;
        if (comes_back) befores[index] = keep_bytes(method, part.items, part.size);
        has_befores |= comes_back;
        if (!part.is_output) visit_places_in(&part, look_for_spy);
        if (!part.has_spies) continue;
        if (parameter->pointee && !comes_back) {
            part.items = keep_bytes(method, part.items, part.size);
            memcpy(fields + parameter->offset, (const void *)&part.items, sizeof part.items);
        }
        visit_places_in(&part, hand_place_inward);
    }
    to->fields = fields;
    to->context =
        has_befores ? keep_bytes(method, (const void *)befores, count * sizeof *befores) : NULL;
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

static const vf_extension_ops spy_ops = {prepare_spied_method, end_spy, inner_of_spy,
                                         hand_resources_inward};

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

typedef struct {
    const char *name;
    bool is_found;
} type_search;

static void look_for_type(const vf_detail_type *type, size_t offset, void *context) {
    (void)offset;
    type_search *search = context;
    search->is_found |= is_spelled(type, search->name) || is_spelled(type, "vf_resource");
}

static bool is_unmarked_output(const vf_detail_parameter *parameter, const char *name) {
    const vf_detail_type *type = &parameter->type;
    return parameter->name && !marked_items(parameter) && type->kind == VF_DETAIL_KIND_POINTER &&
           is_spelled(type, name) && !strstr(type->name, "const ");
}

/* A follower that some of the children would pass by, or all of them, could pass a test falsely. */
static void insist_on_way_back(const vf_detail_mock_type *leader, const char *name) {
    type_search search = {name, false};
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
            if (!is_written_by_provider(parameter)) continue;
            const vf_detail_type held = type_held_by(parameter, leader->source);
            visit_places(&held, 0, held.size, look_for_type, &search);
        }
    }
    if (!search.is_found)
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
