/* What every resource can do, whoever provides it. */
#include <vfake/resource.h>

#include <stdatomic.h>

#include "core/describe.h"
#include "core/error.h"

static const char zeroed_advice[] =
    "it has no provider; was it created, and was the status checked?";

static _Atomic(const vf_detail_watcher *) provider_watcher;

void vf_detail_set_watcher(const vf_detail_watcher *watcher) {
    atomic_store_explicit(&provider_watcher, watcher, memory_order_relaxed);
}

static const vf_detail_watcher *watcher_if_any(void) {
    return atomic_load_explicit(&provider_watcher, memory_order_relaxed);
}

static bool says_disposed(vf_resource self) {
    return self.impl->is_disposed && self.impl->is_disposed(self);
}

vf_description vf_detail_describe(vf_resource self, const char *type) {
    if (!self.impl) {
        vf_description description;
        vf_core_format(description.text, sizeof description.text, "a zeroed %s",
                       type ? type : "resource");
        return description;
    }
    if (vf_provider_sort_of(self.impl) == VF_PROVIDER_POOL) return vf_describe_real(self);
    if (!type && watcher_if_any()) type = watcher_if_any()->type_of(self.impl);
    /* A mock would count the call to name. */
    const bool may_ask =
        self.impl->name && self.impl->owner.sort != VF_PROVIDER_MOCK && !says_disposed(self);
    return vf_describe_parts(self, type, may_ask ? self.impl->name(self) : NULL);
}

void vf_detail_create_custom(const vf_impl *impl, size_t impl_size, const char *type) {
    if (!impl)
        vf_core_panic(vf_core_error(
            VF_ERR_INVALID, "%s_create_custom was given a null impl; pass the address of a %s_impl",
            type, type));
    if (watcher_if_any()) watcher_if_any()->note(impl, impl_size, type);
}

void vf_detail_missing(vf_resource self, const char *type, const char *method) {
    if (!self.impl)
        vf_core_panic(vf_core_error(VF_ERR_INVALID, "%s_%s on a zeroed %s: %s", type, method, type,
                                    zeroed_advice));
    vf_core_panic(
        vf_core_error(VF_ERR_UNIMPLEMENTED,
                      "%s_%s on %s: its provider left the method out; set .%s in its %s_impl", type,
                      method, vf_detail_describe(self, type).text, method, type));
}

static void require_live(vf_resource self, const char *type, const char *function) {
    if (self.impl && !says_disposed(self)) return;
    const vf_description description = vf_detail_describe(self, type);
    if (!self.impl)
        vf_core_panic(vf_core_error(VF_ERR_INVALID, "%s on %s: %s", function, description.text,
                                    zeroed_advice));
    vf_core_panic(
        vf_core_error(VF_ERR_DISPOSED, "%s on %s, which is disposed", function, description.text));
}

void vf_detail_require_live(vf_resource self, const char *function) {
    require_live(self, NULL, function);
}

vf_handle vf_detail_extract_handle(vf_resource self, const char *type) {
    require_live(self, type, "extract_handle");
    return self.handle;
}

const char *vf_detail_name(vf_resource self, const char *type) {
    require_live(self, type, "name");
    const char *name = self.impl->name ? self.impl->name(self) : NULL;
    return name ? name : "";
}

vf_status vf_detail_dispose(vf_resource self, const char *type) {
    if (!self.impl)
        return vf_core_error(VF_ERR_INVALID, "dispose on %s: %s",
                             vf_detail_describe(self, type).text, zeroed_advice);
    return self.impl->dispose ? self.impl->dispose(self) : VF_OK;
}

vf_status vf_resource_dispose(vf_resource self) { return vf_detail_dispose(self, NULL); }

const char *vf_resource_name(vf_resource self) { return vf_detail_name(self, NULL); }

vf_description vf_resource_description(vf_resource self) { return vf_detail_describe(self, NULL); }

void *vf_handle_to_pointer(vf_handle handle) {
    return (void *)(uintptr_t)handle; // NOLINT(performance-no-int-to-ptr): that is its job
}

VF_DETAIL_NORETURN __attribute__((noinline)) static void refuse_provider(vf_resource self,
                                                                         const char *type) {
    if (!self.impl)
        vf_core_panic(vf_core_error(VF_ERR_INVALID, "VF_PROVIDER(%s) on a zeroed resource: %s",
                                    type, zeroed_advice));
    vf_core_panic(vf_core_error(VF_ERR_INVALID, "VF_PROVIDER(%s) on %s, whose provider is %s", type,
                                vf_resource_description(self).text,
                                self.impl->owner.sort == VF_PROVIDER_POOL
                                    ? "a real pool; use VF_OBJECT"
                                    : "a mock; use the stub's .context"));
}

void *vf_detail_provider(vf_resource self, size_t offset, size_t size, const char *provider_type) {
    if (!self.impl || vf_provider_sort_of(self.impl) != VF_PROVIDER_CUSTOM)
        refuse_provider(self, provider_type);
    const vf_detail_watcher *watcher = watcher_if_any();
    if (self.impl->owner.home == self.impl && watcher)
        watcher->check(self.impl, offset, size, provider_type);
    return vf_handle_to_pointer(vf_handle_from_pointer(self.impl) - offset);
}
