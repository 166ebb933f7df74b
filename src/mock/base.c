/* The methods that every resource has: dispose, is_disposed and name. */
#include "mock/print.h"

typedef struct {
    vf_entry entry;
    vf_handle handle;
} disposed_handle;

static const vf_parameter only_self[] = {VF_DETAIL_SELF_PARAMETER};

const vf_signature vf_base_signatures[VF_BASE_MEMBERS] = {
    {"dispose", only_self, VF_DETAIL_SIZES(vf_resource_dispose, vf_status)},
    {"name", only_self, VF_DETAIL_SIZES(vf_resource_name, const char *)}};

static bool is_listed_as_disposed(const vf_mock *mock, vf_handle handle) {
    const size_t hash = (size_t)vf_hash_number(handle);
    for (vf_entry *entry = NULL; (entry = vf_table_find(&mock->disposed, hash, entry));)
        if (((disposed_handle *)entry)->handle == handle) return true;
    return false;
}

static void list_as_disposed(vf_mock *mock, vf_handle handle) {
    disposed_handle *added = vf_arena_take(&mock->arena, sizeof *added, _Alignof(disposed_handle));
    added->handle = handle;
    mock->checks_handles = true;
    for (size_t i = 0; i < vf_mock_member_count(mock); i++)
        if (mock->members[i].method) mock->members[i].method->quick = NULL;
    vf_table_add(&mock->disposed, &added->entry, (size_t)vf_hash_number(handle));
}

static bool inner_has_disposed(const vf_mock *mock, vf_handle handle) {
    if (!mock->inner || !mock->inner->is_disposed) return false;
    const vf_excursion excursion = vf_mock_step_out();
    const bool disposed = mock->inner->is_disposed((vf_resource){handle, mock->inner});
    vf_mock_step_in(excursion);
    return disposed;
}

bool vf_mock_has_disposed(vf_mock *mock, vf_handle handle) {
    return is_listed_as_disposed(mock, handle) || inner_has_disposed(mock, handle);
}

bool vf_mock_is_disposed(vf_resource self) {
    vf_mock *mock = vf_mock_of(self.impl);
    vf_own_lock(&vf_mock_lock);
    const bool disposed = vf_mock_has_disposed(mock, self.handle);
    vf_own_unlock(&vf_mock_lock);
    return disposed;
}

static size_t base_member_offset(vf_resource self, size_t index) {
    return vf_mock_of(self.impl)->type->impl_size + index * sizeof(vf_member);
}

vf_status vf_mock_dispose(vf_resource self) {
    vf_mock *mock = vf_mock_of(self.impl);
    const bool was_disposed = vf_mock_is_disposed(self);
    vf_resource call = self;
    vf_status status = VF_OK;
    const vf_forward to =
        vf_detail_method_call(base_member_offset(self, VF_DISPOSE_MEMBER), &call, &status);
    if (to.function) {
        status = ((vf_status(*)(vf_resource))to.function)(call);
        vf_detail_forwarded(to.outer_context);
    }
    if (was_disposed) return VF_ERR_DISPOSED;
    /* A provider that keeps track itself may give the handle out again. */
    if (status != VF_OK || (call.impl != self.impl && call.impl->is_disposed)) return status;

    vf_own_lock(&vf_mock_lock);
    const bool overtaken = is_listed_as_disposed(mock, self.handle);
    if (overtaken)
        vf_report_call(mock->members[VF_DISPOSE_MEMBER].method, &self, VF_CALL_ON_DISPOSED);
    else
        list_as_disposed(mock, self.handle);
    vf_own_unlock(&vf_mock_lock);
    return overtaken ? VF_ERR_DISPOSED : VF_OK;
}

const char *vf_mock_name(vf_resource self) {
    const char *name = NULL;
    const vf_forward to =
        vf_detail_method_call(base_member_offset(self, VF_NAME_MEMBER), &self, (void *)&name);
    if (!to.function) return name;
    name = ((const char *(*)(vf_resource))to.function)(self);
    vf_detail_forwarded(to.outer_context);
    return name;
}
