/* A mock as the user's struct: the methods that every resource has, making and freeing one, and
 * changing its members. */
#include "mock/engine.h"

/* ---- The methods of every resource ---- */

static size_t base_member_offset(vf_resource self, size_t index) {
    return vf_mock_of(self.impl)->type->impl_size + index * sizeof(vf_detail_mocked);
}

static bool mock_is_disposed(vf_resource self) {
    const vf_mock *mock = vf_mock_of(self.impl);
    if (vf_is_in_engine) return false; /* This is a signal handler, whose next call is reported. */
    vf_engine_enter();
    const bool is_disposed = vf_is_disposed_handle(mock, self.handle);
    vf_engine_leave();
    return is_disposed;
}

/* Of two disposals that overlap, the second to finish fails. */
static vf_status finish_disposal(vf_resource self) {
    vf_mock *mock = vf_mock_of(self.impl);
    vf_engine_enter();
    const bool is_first = vf_list_as_disposed(mock, self.handle);
    if (!is_first) {
        const struct vf_detail_args_vf_resource_dispose record = {.self = self};
        const vf_call call = {vf_method_of(&mock->members[VF_DISPOSE_MEMBER]),
                              (const char *)&record, .fields = NULL};
        vf_report_wrong_call(&call, VF_CALL_ON_DISPOSED, NULL);
    }
    vf_engine_leave();
    return is_first ? VF_OK : VF_ERR_DISPOSED;
}

static vf_status mock_dispose(vf_resource self) {
    const bool was_disposed = mock_is_disposed(self);
    struct vf_detail_args_vf_resource_dispose call = {.self = self};
    VF_DETAIL_FORWARD(to);
    if (vf_detail_call_method(base_member_offset(self, VF_DISPOSE_MEMBER), &call, &to)) {
        call.vf_result = ((vf_status(*)(vf_resource))to.function)(call.self);
        vf_detail_forwarded(&to, &call.vf_result);
    }
    if (was_disposed) return VF_ERR_DISPOSED;
    /* A provider that keeps track itself may give the handle out again. */
    const bool provider_keeps_track = call.self.impl != self.impl && call.self.impl->is_disposed;
    return call.vf_result != VF_OK || provider_keeps_track || vf_is_in_engine
               ? call.vf_result
               : finish_disposal(self);
}

static const char *mock_name(vf_resource self) {
    struct vf_detail_args_vf_resource_name call = {.self = self};
    VF_DETAIL_FORWARD(to);
    if (vf_detail_call_method(base_member_offset(self, VF_NAME_MEMBER), &call, &to)) {
        call.vf_result = ((const char *(*)(vf_resource))to.function)(call.self);
        vf_detail_forwarded(&to, (void *)&call.vf_result);
    }
    return call.vf_result;
}

/* ---- Making and freeing a mock ---- */

void *vf_detail_mock_new(const vf_detail_mock_type *type) {
    const size_t count = type->signature_count + (type->thunks ? VF_BASE_MEMBERS : 0);
    vf_mock *mock =
        vf_heap_allocate(sizeof *mock + type->impl_size + count * sizeof(vf_detail_mocked));
    vf_impl *impl = vf_impl_of(mock);
    if (type->thunks) memcpy(impl + 1, type->thunks + 1, type->impl_size - sizeof *impl);
    *impl =
        (vf_impl){mock_dispose, mock_is_disposed, mock_name, {impl, type->name, VF_PROVIDER_MOCK}};
    mock->members = (void *)((char *)impl + type->impl_size);
    for (size_t i = 0; i < count; i++) mock->members[i] = (vf_detail_mocked){.mock = mock};
    vf_engine_enter();
    vf_mock_enlist(mock, type);
    vf_engine_leave();
    return impl;
}

void vf_detail_mock_free(vf_impl *impl) {
    if (!impl) return;
    vf_mock *mock = vf_mock_of(impl);
    vf_engine_enter();
    vf_mock_destroy(mock);
    vf_engine_leave();
}

/* ---- Finding the members that a test names ---- */

static bool is_in_its_mock(const vf_detail_mocked *member) {
    vf_mock *mock = member->mock;
    if (!mock) return member->function && member->function->member == member;
    return (uintptr_t)member - (uintptr_t)mock->members < mock->member_count * sizeof *member &&
           (member->function || vf_is_mock(vf_impl_of(mock)));
}

vf_method *vf_method_named(vf_detail_mocked *member, vf_text *problem) {
    vf_mocks_answer_here();
    const bool is_wrap = member->function && member->function->wrap;
    if (!is_in_its_mock(member))
        vf_text_add(
            problem,
            member->function
                ? "this is a copy of a function's mock: use the mock itself, or a pointer to it"
                : VF_NOT_A_MOCK);
    else if (is_wrap && !vf_current.outcome)
        vf_text_add(problem, "a --wrap mock sees calls only while a test runs; use it in a test, "
                             "or call vf_test_begin first");
    else
        return vf_method_of(member);
    return NULL;
}

size_t vf_members_named(vf_detail_members members, vf_detail_mocked **first, vf_text *problem) {
    *first = members.member;
    if (members.member) return vf_method_named(members.member, problem) ? 1 : 0;
    if (!vf_is_mock(members.mock)) {
        vf_text_add(problem, VF_NOT_A_MOCK);
        return 0;
    }
    const vf_mock *mock = vf_mock_of(members.mock);
    *first = mock->members;
    return mock->member_count;
}

/* ---- VF_LENIENT, VF_FORGET_CALLS, VF_FORGET_STUBS and VF_SPY ---- */

static void change_each_method(vf_detail_members members, void (*change)(vf_method *method),
                               vf_text *problem) {
    vf_detail_mocked *first = NULL;
    const size_t count = vf_members_named(members, &first, problem);
    for (size_t i = 0; i < count; i++) change(vf_method_of(&first[i]));
    vf_blocks_settle();
}

static void make_lenient(vf_method *method) { method->is_lenient = true; }

void vf_detail_lenient(const vf_detail_site *site, vf_detail_members members) {
    vf_text problem = {0};
    vf_engine_enter();
    change_each_method(members, make_lenient, &problem);
    VF_ENGINE_VERDICT(site, &problem);
}

static void forget_calls(vf_method *method) {
    vf_detail_mocked *relatives = vf_relatives_of(method->member);
    if (relatives && relatives->method) vf_history_clear(relatives->method);
    if (relatives) vf_forget_forked_calls(relatives);
    vf_history_clear(method);
    vf_forget_forked_calls(method->member);
    vf_calls_have_ended = false;
}

void vf_detail_forget_calls(const vf_detail_site *site, vf_detail_members members) {
    vf_text problem = {0};
    vf_engine_enter();
    change_each_method(members, forget_calls, &problem);
    VF_ENGINE_VERDICT(site, &problem);
}

void vf_detail_forget_stubs(const vf_detail_site *site, vf_detail_members members) {
    vf_text problem = {0};
    vf_engine_enter();
    change_each_method(members, vf_forget_stubs, &problem);
    vf_destroy_released_closures();
    VF_ENGINE_VERDICT(site, &problem);
}

void vf_detail_spy(const vf_detail_site *site, vf_detail_mocked *member,
                   vf_detail_function function) {
    vf_text problem = {0};
    vf_engine_enter();
    vf_method *method = vf_method_named(member, &problem);
    if (method && !function) vf_text_add(&problem, "the function to spy on is NULL");
    if (method && function) method->real = function;
    VF_ENGINE_VERDICT(site, &problem);
}
