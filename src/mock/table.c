/* Mocks and spies of other people's vtables. All the mocks of one type share their thunks, so a
 * call finds its mock by the address of the table that its first argument leads to. That address is
 * looked up before it is read, since it may be a copy's, a stranger's or a freed mock's. */
#include "mock/engine.h"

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

static void prepare_table_method(vf_method *method) {
    const table_mock *mock = (const table_mock *)method->mock->extension;
    method->real = mock->reals[method->member - method->mock->members];
}

static void end_table_mock(vf_extension *extension) {
    table_mock *mock = (table_mock *)extension;
    if (mock->type->latest == table_of(mock))
        __atomic_store_n(&mock->type->latest, NULL, __ATOMIC_RELAXED);
    vf_extension_free(extension);
}

static const vf_extension_ops table_ops = {.prepare = prepare_table_method, .end = end_table_mock};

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
    if (inner)
        memcpy(table, inner, type->table_size);
    else
        memset(table, 0, type->table_size);
    for (size_t i = 0; i < count; i++) {
        char *slot = table + type->mock.signatures[i].slot;
        mock->reals[i] = VF_LOAD(vf_detail_function, slot);
        if (mock->reals[i] || !inner)
            memcpy(slot, (const void *)&type->thunks[i], sizeof *type->thunks);
    }
    vf_engine_enter();
    vf_extend_mock(vf_mock_of(start), &mock->base, &table_ops, table);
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

/* A table that is its own `self` may begin a larger struct, so the real function gets the real one.
 */
static void hand_table_inward(const table_mock *spy, size_t index, char *fields) {
    const vf_detail_parameter *first = spy->type->mock.signatures[index].parameters;
    if (first->type.kind == VF_DETAIL_KIND_POINTER &&
        VF_LOAD(const void *, fields + first->offset) == table_of(spy))
        memcpy(fields + first->offset, (const void *)&spy->inner, sizeof spy->inner);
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
    if (to->function == spy->reals[index]) hand_table_inward(spy, index, call);
    return true;
}
