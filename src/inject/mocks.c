/* Parameters that are mocks, or their resources. */
#include <string.h>

#include "inject/inject.h"
#include "mock/registry.h"

vf_provision vf_provide_mock(const vf_injection *request) {
    const char *type = request->key;
    static const char suffix[] = "_mock*";
    const size_t length = strlen(type), stem = length - (sizeof suffix - 1);
    const bool wants_mock = length >= sizeof suffix && strcmp(type + stem, suffix) == 0;
    const char *name = wants_mock ? vf_format("%.*s", (int)stem, type) : type;
    if (!vf_mock_type_exists(name) ||
        request->wanted.type.size != (wants_mock ? sizeof(vf_impl *) : sizeof(vf_resource)))
        return VF_UNKNOWN_TYPE;

    if (wants_mock) {
        const vf_impl *made = vf_mock_new_named(name, request->wanted.source);
        memcpy(request->value, &made, sizeof made);
    } else {
        vf_resource resource = {.handle = 1};
        memcpy(&resource.impl,
               vf_get_for(request, vf_format("%s_mock *", type), sizeof resource.impl),
               sizeof resource.impl);
        memcpy(request->value, &resource, sizeof resource);
    }
    return VF_SINGLE_INSTANCE;
}
