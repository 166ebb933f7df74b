/* Mocks and spies of other people's vtables. All the mocks of one type share their thunks, so a
 * call finds its mock by the address of the table that its first argument leads to. That address is
 * looked up before it is read, since it may be a copy's, a stranger's or a freed mock's. */
#include "mock/engine.h"
#include "port/checkers.h"

typedef struct {
    vf_extension base;
    vf_detail_table_type *type;
    const void *inner;                      /* a spy's table */
    const vf_detail_table_type *inner_type; /* if that table is a mock's too */
    vf_detail_function reals[];             /* its slots, by method */
} table_mock;

/* A spy sets this as it calls the thunk of a mock beneath it, since `self` leads to the spy. */
static VF_THREAD_LOCAL const void *table_beneath;

static const void *table_of(const table_mock *mock) {
    return (const char *)vf_impl_of(mock->base.mock) + mock->type->table_offset;
}

static bool is_thunk_of(const vf_detail_table_type *type, vf_detail_function function) {
    for (size_t i = 0; i < type->mock.signature_count; i++)
        if (type->thunks[i] == function) return true;
    return false;
}

/* ---- Making and freeing ---- */

/* It also finds the parts whose type names that of `self`, in case `self` is the table. */
static void prepare_table_method(vf_method *method) {
    const table_mock *mock = (const table_mock *)method->mock->extension;
    const vf_detail_parameter *parts = method->signature->parameters;
    method->real = mock->reals[method->member - method->mock->members];
    for (size_t i = 1; mock->inner && i <= method->signature->parameter_count; i++)
        if (parts[i].type.kind == VF_DETAIL_KIND_POINTER &&
            !vf_type_names_agree(parts->type.name, "void") &&
            vf_spelling_leads_to(parts[i].type.name, vf_type_word(parts->type.name),
                                 vf_source_of(method)))
            method->resource_parts |= UINT32_C(1) << i;
}

static void refuse_never_on_table(const vf_method *method, vf_text *problem) {
    const table_mock *mock = (const table_mock *)method->mock->extension;
    if (VF_LOAD(vf_detail_function, (const char *)table_of(mock) + method->signature->slot))
        vf_refuse_after_escape(method, problem);
    else
        vf_text_printf(
            problem,
            "the slot %s is null, so no call can come and this can't fail; spy on a copy "
            "of the table that has a function there, or assert that impl.%s is null\n",
            method->signature->name, method->signature->name);
}

static void end_table_mock(vf_extension *extension) {
    table_mock *mock = (table_mock *)extension;
    if (mock->type->latest == table_of(mock))
        __atomic_store_n(&mock->type->latest, NULL, __ATOMIC_RELAXED);
    vf_extension_free(extension);
}

static const vf_extension_ops table_ops = {
    .prepare = prepare_table_method, .end = end_table_mock, .refuse_never = refuse_never_on_table};

static const vf_detail_table_type *type_of_live_table(const void *table) {
    vf_engine_enter();
    const table_mock *mock = (const table_mock *)vf_extension_at(table, &table_ops);
    const vf_detail_table_type *type = mock ? mock->type : NULL;
    vf_engine_leave();
    return type;
}

static void *new_table_mock(vf_detail_table_type *type, const void *inner,
                            const vf_detail_table_type *inner_type) {
    const size_t count = type->mock.signature_count;
    vf_impl *start = vf_detail_mock_new(&type->mock);
    char *table = (char *)start + type->table_offset;
    table_mock *mock = vf_heap_allocate(sizeof *mock + count * sizeof *mock->reals);
    *mock = (table_mock){.type = type, .inner = inner, .inner_type = inner_type};
    if (inner || type->blank)
        memcpy(table, inner ? inner : type->blank, type->table_size);
    else
        memset(table, 0, type->table_size);
    for (size_t i = 0; i < count; i++) {
        char *slot = table + type->mock.signatures[i].slot;
        mock->reals[i] = inner ? VF_LOAD(vf_detail_function, slot) : NULL;
        if (mock->reals[i] || !inner)
            memcpy(slot, (const void *)&type->thunks[i], sizeof *type->thunks);
    }
    vf_engine_enter();
    vf_extend_mock(vf_mock_of(start), &mock->base, &table_ops, table);
    mock->base.holds_function_mocks = !inner && type->blank;
    vf_engine_leave();
    return start;
}

void *vf_detail_table_mock_new(vf_detail_table_type *type) {
    return new_table_mock(type, NULL, NULL);
}

void *vf_detail_table_spy_new(vf_detail_table_type *type, const void *inner) {
    const char *name = type->mock.name;
    if (!inner)
        vf_panic(VF_ERR_INVALID, "%s_spy_new was given a null table; pass the one to spy on", name);
    const vf_detail_table_type *inner_type = type_of_live_table(inner);
    for (size_t i = 0; !inner_type && i < type->mock.signature_count; i++)
        if (VF_LOAD(vf_detail_function, (const char *)inner + type->mock.signatures[i].slot) ==
            type->thunks[i])
            vf_panic(VF_ERR_INVALID,
                     "%s_spy_new was given a copy of a mock's table, or a freed one; pass "
                     "&mock->impl itself",
                     name);
    return new_table_mock(type, inner, inner_type);
}

/* ---- Calls ---- */

VF_DETAIL_NORETURN static void refuse_table(const vf_detail_table_type *type, const void *table,
                                            size_t index) {
    const vf_detail_signature *signature = &type->mock.signatures[index];
    vf_panic(VF_ERR_INVALID,
             "%s.%s can't tell which mock was called: with `%s` as self, `%s` %s; it must be "
             "&mock->impl itself, so for a call that can't lead there use VF_MOCK_FUNCTION",
             type->mock.name, signature->name, signature->parameters->name, type->path,
             table ? "is another table, a copy of a mock's, or that of a freed mock"
                   : "leads through or to NULL");
}

/* A signal handler that has interrupted the engine can't search. Its call will fail the test. */
__attribute__((noinline)) static const void *check_table(vf_detail_table_type *type,
                                                         const void *table, size_t index) {
    if (table_beneath) table = table_beneath;
    table_beneath = NULL;
    if (table && vf_is_in_engine &&
        vf_is_mock((const void *)((const char *)table - type->table_offset)))
        return table;
    if (!table || vf_is_in_engine || type_of_live_table(table) != type)
        refuse_table(type, table, index);
    __atomic_store_n(&type->latest, table, __ATOMIC_RELAXED);
    return table;
}

/* ---- A table that is its own `self` ----
 *
 * It may begin a larger struct, so the real function gets the real table, and the caller the spy's.
 */

static void swap_table(char *place, const void *from, const void *to) {
    if (vf_pointer_at(place) == from) memcpy(place, (const void *)&to, sizeof to);
}

static size_t stars_in(const char *spelling) {
    size_t count = 0;
    for (; *spelling; spelling++) count += *spelling == '*';
    return count;
}

/* Whether the part is a pointer of the type of `self`, behind so many more pointers. */
static bool is_like_self(const vf_detail_parameter *part, const vf_detail_parameter *self,
                         size_t stars) {
    return vf_type_names_agree(part->type.name, self->type.name) && !strchr(part->type.name, '(') &&
           stars_in(part->type.name) == stars_in(self->type.name) + stars;
}

/* Under another type, the pointer may stand for the larger struct, which the spy does not have. */
static void bring_place_of_table_back(vf_method *method, const vf_detail_parameter *part,
                                      char *place) {
    const table_mock *spy = (const table_mock *)method->mock->extension;
    vf_checkers_take_as_set(place, sizeof(void *));
    if (is_like_self(part, method->signature->parameters, part->name != NULL))
        swap_table(place, spy->inner, table_of(spy));
    else if (vf_pointer_at(place) == spy->inner)
        vf_note_escape(method->mock->extension, method, part->name,
                       "put function mocks in the real table");
}

static void bring_table_back(const vf_detail_forward *to, void *result) {
    vf_engine_enter();
    vf_method *method = vf_method_of(to->member);
    const vf_detail_signature *signature = method->signature;
    for (size_t i = 1; i <= signature->parameter_count; i++) {
        const vf_detail_parameter *part = &signature->parameters[i];
        const vf_detail_pointee *marked = part->pointee ? part->pointee : part->output;
        if (part->type.kind != VF_DETAIL_KIND_POINTER) continue;
        char *items = part->name ? VF_LOAD(char *, to->fields + part->offset) : result;
        if (!items || (marked && marked->is_const)) continue;
        if (!part->name) bring_place_of_table_back(method, part, items);
        const bool has_pointers = marked && marked->item.kind == VF_DETAIL_KIND_POINTER;
        const size_t size = has_pointers ? vf_marked_size(signature, to->fields, part) : 0;
        for (size_t at = 0; size != SIZE_MAX && at + sizeof(void *) <= size; at += sizeof(void *))
            bring_place_of_table_back(method, part, items + at);
        if (method->resource_parts >> i & 1 && !has_pointers &&
            !is_like_self(part, signature->parameters, 0))
            vf_note_escape(
                method->mock->extension, method, part->name,
                "mark an output VF_OUT(VF_POINTEE), or put function mocks in the real table");
    }
    vf_engine_leave();
}

static void hand_table_inward(const table_mock *spy, size_t index, char *fields,
                              vf_detail_forward *to) {
    const vf_detail_signature *signature = &spy->type->mock.signatures[index];
    const vf_detail_parameter *first = signature->parameters;
    if (first->type.kind == VF_DETAIL_KIND_POINTER &&
        vf_pointer_at(fields + first->offset) == table_of(spy)) {
        for (const vf_detail_parameter *it = first; it->name; it++)
            if (it->type.kind == VF_DETAIL_KIND_POINTER &&
                vf_pointer_at(fields + it->offset) == table_of(spy) &&
                (it == first || is_like_self(it, first, 0)))
                swap_table(fields + it->offset, table_of(spy), spy->inner);
        to->bring_back = bring_table_back;
        to->fields = fields;
    }
    if (spy->inner_type && is_thunk_of(spy->inner_type, spy->reals[index]))
        table_beneath = spy->inner;
}

bool vf_detail_call_table(vf_detail_table_type *type, const void *table, size_t index, void *call,
                          vf_detail_forward *to) {
    if (!table || table_beneath || table != __atomic_load_n(&type->latest, __ATOMIC_RELAXED))
        table = check_table(type, table, index);
    const vf_mock *mock =
        (const vf_mock *)(const void *)((const char *)table - type->table_offset) - 1;
    if (!vf_detail_call_function(&mock->members[index], call, to)) return false;
    const table_mock *spy = (const table_mock *)mock->extension;
    if (to->function == spy->reals[index]) hand_table_inward(spy, index, call, to);
    return true;
}
