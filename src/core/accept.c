/* Taking a real resource, and saying why any other is refused. */
#include "core/pool.h"

#include "core/describe.h"

enum { LONGEST_SPELLING = 80 };

vf_status vf_refuse(vf_status status, const char *action, vf_resource resource) {
    const char *reason = "has no provider; was it created, and was the status checked?";
    if (status == VF_ERR_FAKE)
        reason = "is a fake, and a real factory takes only its own resources; create it with the "
                 "factory, or fake what uses it too";
    if (status == VF_ERR_FOREIGN) reason = "belongs to another factory";
    if (status == VF_ERR_DISPOSED) reason = "is disposed";
    return vf_core_error(status, "%s: %s %s", action, vf_resource_description(resource).text,
                         reason);
}

static core_slot *slot_or_panic(vf_resource self, const char *function) {
    core_slot *slot = NULL;
    const vf_status status = vf_slot_find(NULL, self, &slot);
    if (status == VF_OK) return slot;
    vf_core_panic(vf_refuse(status, function, self));
}

void *vf_detail_object(vf_resource self, const char *function) {
    return slot_or_panic(self, function)->object;
}

vf_factory *vf_detail_factory_of(vf_resource self, const char *function) {
    return vf_slot_page(slot_or_panic(self, function))->pool->factory;
}

vf_status vf_factory_accept(vf_factory *factory, vf_resource resource) {
    if (!factory)
        return vf_core_error(VF_ERR_INVALID, "vf_factory_accept was given a null factory");
    core_slot *slot = NULL;
    const vf_status status = vf_slot_find(factory, resource, &slot);
    return status == VF_OK ? VF_OK : vf_refuse(status, "cannot accept a resource", resource);
}

vf_status vf_detail_accept(vf_resource self, vf_resource other, const char *spelled,
                           const char *function) {
    core_slot *slot = NULL;
    const vf_status status = vf_slot_find(vf_detail_factory_of(self, function), other, &slot);
    if (status == VF_OK) return VF_OK;
    char action[2 * sizeof(vf_description)];
    vf_core_format(action, sizeof action, "%s cannot accept `%.*s`", vf_describe_real(self).text,
                   LONGEST_SPELLING, spelled);
    return vf_refuse(status, action, other);
}
