/* Making mocks, and checking and freeing them when their test ends. */
#include <string.h>

#include "mock/history.h"
#include "mock/stub.h"

/* Enough for a typical test's first stubs and calls, which then cost no allocation. */
enum { INLINE_ARENA = 576 };

/* The mocks of a test, or those made outside any. It needs only one teardown call, however many. */
typedef struct {
    vf_link mocks;
    uint64_t registered_under; /* a vf_scope_serial, or 0 */
} mock_batch;

vf_lock vf_mock_lock = VF_LOCK_INIT;

static mock_batch test_mocks = {.mocks = {&test_mocks.mocks, &test_mocks.mocks}};
static mock_batch outside_mocks = {.mocks = {&outside_mocks.mocks, &outside_mocks.mocks}};

static void destroy_mock(vf_mock *mock) {
    for (size_t i = 0, count = vf_mock_member_count(mock); i < count; i++) {
        vf_method *method = mock->members[i].method;
        if (!method) continue;
        if (method->special) vf_stubs_verify(method);
        if (method->extra || method->calls_on_heap) vf_history_clear(method);
        /* Volatile, like the next, since the store is dead: a stale check or call may yet notice.
         */
        ((volatile vf_member *)mock->members)[i].method = NULL;
    }
    if (mock->type->name)
        ((volatile vf_impl *)(mock + 1))->owner.home = NULL;
    else
        *mock->members = (vf_member){.function = mock->type};
    vf_list_remove(&mock->link);
    if (mock->disposed.buckets) vf_heap_free(mock->disposed.buckets);
    if (mock->arena.newest) vf_arena_free(&mock->arena);
    vf_heap_free(mock);
}

static void end_batch(void *context) {
    mock_batch *batch = context;
    vf_own_lock(&vf_mock_lock);
    while (!vf_list_is_empty(&batch->mocks))
        destroy_mock(VF_CONTAINER(vf_mock, link, batch->mocks.next));
    VF_LIST_EACH(link, &outside_mocks.mocks) {
        const vf_mock *mock = VF_CONTAINER(vf_mock, link, link);
        for (size_t i = 0; i < vf_mock_member_count(mock); i++)
            if (mock->members[i].method && mock->members[i].method->special)
                vf_stubs_verify(mock->members[i].method);
    }
    batch->registered_under = 0;
    vf_mock_context = NULL; /* a failed assertion may have left a .does function */
    vf_own_unlock(&vf_mock_lock);
}

/* A teardown that a stray thread registered after an earlier test's clean-up is not this test's. */
static mock_batch *current_batch(void) {
    mock_batch *batch = vf_current.outcome ? &test_mocks : &outside_mocks;
    const uint64_t serial = vf_current.outcome ? vf_scope_serial : UINT64_MAX;
    if (batch->registered_under != serial) vf_at_teardown(end_batch, batch);
    batch->registered_under = serial;
    return batch;
}

static void enlist_mock(vf_mock *mock) {
    mock_batch *batch = current_batch();
    mock->outside = batch == &outside_mocks;
    mock->serial = vf_scope_serial;
    vf_list_append(&batch->mocks, &mock->link);
}

/* With `size` bytes after it for the user's struct. */
static inline vf_mock *allocate_mock(const vf_mock_type *type, size_t size) {
    vf_mock *mock = vf_heap_allocate(sizeof *mock + size + INLINE_ARENA);
    char *arena = (char *)(mock + 1) + size;
    mock->type = type;
    mock->inner = NULL;
    mock->checks_handles = false;
    mock->arena = (vf_arena){arena, arena + INLINE_ARENA, NULL};
    mock->disposed = (vf_table){0};
    enlist_mock(mock);
    return mock;
}

void *vf_detail_mock_new(const vf_mock_type *type) {
    const size_t count = VF_BASE_MEMBERS + type->signature_count;
    vf_own_lock(&vf_mock_lock);
    vf_mock *mock = allocate_mock(type, type->impl_size + count * sizeof(vf_member));
    vf_impl *impl = memcpy(mock + 1, type->impl, type->impl_size);
    *impl = (vf_impl){
        vf_mock_dispose, vf_mock_is_disposed, vf_mock_name, {impl, type->name, VF_PROVIDER_MOCK}};
    vf_member *members = mock->members = (void *)((char *)impl + type->impl_size);
    for (size_t i = 0; i < count; i++) members[i] = (vf_member){.mock = mock};
    vf_own_unlock(&vf_mock_lock);
    return impl;
}

void *vf_detail_spy_new(const vf_mock_type *type, const vf_impl *inner) {
    if (!inner)
        vf_panic(VF_ERR_INVALID, "%s_spy_new was given a null impl; pass the provider to spy on",
                 type->name);
    vf_impl *impl = vf_detail_mock_new(type);
    vf_mock *mock = vf_mock_of(impl);
    mock->inner = inner;
    mock->checks_handles = true;
    return impl;
}

void vf_detail_mock_free(vf_impl *impl) {
    if (!impl) return;
    vf_mock *mock = vf_mock_of(impl);
    vf_own_lock(&vf_mock_lock);
    destroy_mock(mock);
    vf_own_unlock(&vf_mock_lock);
}

/* A test has begun or ended since the mock was made. A function's starts afresh, as the test's own.
 */
static void meet_older_mock(vf_mock *mock) {
    if (mock->type->name) {
        current_batch();
        return;
    }
    vf_list_remove(&mock->link);
    enlist_mock(mock);
    vf_history_clear(mock->members->method);
}

vf_method *vf_method_open(vf_member *member) {
    if (!member->mock) {
        member->mock = allocate_mock(member->function, 0);
        member->mock->members = member;
    }
    vf_mock *mock = member->mock;
    if (mock->serial != vf_scope_serial) meet_older_mock(mock);
    if (member->method) return member->method;

    const size_t index = (size_t)(member - mock->members);
    const vf_signature *signature = !mock->type->name ? mock->type->signatures
                                    : index < VF_BASE_MEMBERS
                                        ? &vf_base_signatures[index]
                                        : &mock->type->signatures[index - VF_BASE_MEMBERS];
    vf_method *method = vf_arena_take(&mock->arena, sizeof *method, _Alignof(vf_method));
    unsigned marks = VF_MARK_NONE;
    for (size_t i = 0; i < signature->parameter_count; i++) marks |= signature->parameters[i].mark;
    *method = (vf_method){.member = member,
                          .signature = signature,
                          .call_size = signature->call_size,
                          .copies = marks != VF_MARK_NONE,
                          .real = mock->type->wrapped};
    if (vf_last_called == method) vf_last_called = NULL; /* that was a freed one */
    return member->method = method;
}
