/* Making and freeing a mock, and the methods that every resource has. */
#include "mock/disposal.h"
#include "mock/methods.h"
#include "mock/wrong_call.h"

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
        const struct vf_detail_call_vf_resource_dispose record = {.self = self};
        const vf_call call = {vf_method_of(&mock->members[VF_DISPOSE_MEMBER]),
                              (const char *)&record, .fields = NULL};
        vf_report_wrong_call(&call, VF_CALL_ON_DISPOSED, NULL);
    }
    vf_engine_leave();
    return is_first ? VF_OK : VF_ERR_DISPOSED;
}

static vf_status mock_dispose(vf_resource self) {
    const bool was_disposed = mock_is_disposed(self);
    struct vf_detail_call_vf_resource_dispose call = {.self = self};
    vf_detail_forward to;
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
    struct vf_detail_call_vf_resource_name call = {.self = self};
    vf_detail_forward to;
    if (vf_detail_call_method(base_member_offset(self, VF_NAME_MEMBER), &call, &to)) {
        call.vf_result = ((const char *(*)(vf_resource))to.function)(call.self);
        vf_detail_forwarded(&to, (const void *)&call.vf_result);
    }
    return call.vf_result;
}

static vf_impl *new_mock(const vf_detail_mock_type *type, const vf_impl *inner) {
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
    mock->inner = inner;
    mock->checks_handles = inner && inner->is_disposed;
    vf_engine_leave();
    return impl;
}

void *vf_detail_mock_new(const vf_detail_mock_type *type) { return new_mock(type, NULL); }

void *vf_detail_spy_new(const vf_detail_mock_type *type, const vf_impl *inner) {
    if (!inner)
        vf_panic(VF_ERR_INVALID, "%s_spy_new was given a null impl; pass the provider to spy on",
                 type->name);
    return new_mock(type, inner);
}

void vf_detail_mock_free(vf_impl *impl) {
    if (!impl) return;
    vf_mock *mock = vf_mock_of(impl);
    vf_engine_enter();
    vf_mock_destroy(mock);
    vf_engine_leave();
}
