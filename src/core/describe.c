#include "core/describe.h"

#include <string.h>

#include "core/pool.h"

enum { LONGEST_TYPE = 48, LONGEST_NAME = 64 };

static int bytes_to_show(const char *name) {
    size_t length = strlen(name);
    if (length <= LONGEST_NAME) return (int)length;
    length = LONGEST_NAME;
    while (length > 0 && ((unsigned char)name[length] & 0xC0) == 0x80) length--; /* UTF-8 */
    return (int)length;
}

vf_description vf_describe_named(const char *type, const char *name) {
    vf_description description;
    if (!type) type = "resource";
    if (name && *name) {
        const int shown = bytes_to_show(name);
        vf_core_format(description.text, sizeof description.text, "%.*s \"%.*s%s\"", LONGEST_TYPE,
                       type, shown, name, name[shown] ? "..." : "");
    } else {
        vf_core_format(description.text, sizeof description.text, "%.*s", LONGEST_TYPE, type);
    }
    return description;
}

vf_description vf_describe_parts(vf_resource resource, const char *type, const char *name) {
    const vf_provider_sort sort = vf_provider_sort_of(resource.impl);
    vf_description description =
        vf_describe_named(sort == VF_PROVIDER_CUSTOM ? type : resource.impl->owner.type, name);

    const size_t length = strlen(description.text), room = sizeof description.text - length;
    char *number = description.text + length;
    const unsigned long low = (uint32_t)resource.handle, high = (uint32_t)(resource.handle >> 32);
    if (high == 0)
        vf_core_format(number, room, " #%lu", low);
    else if (sort == VF_PROVIDER_POOL)
        vf_core_format(number, room, " #%lu.%lu", low, high); /* slot and generation */
    else
        vf_core_format(number, room, " #0x%llx", (unsigned long long)resource.handle);
    return description;
}

vf_description vf_describe_real(vf_resource resource) {
    core_slot *slot = NULL;
    if (vf_slot_find(NULL, resource, &slot) != VF_OK)
        return vf_describe_parts(resource, NULL, NULL);
    vf_lock *lock = vf_slot_page(slot)->pool->factory->lock;
    vf_lock_acquire(lock);
    const bool named = vf_slot_resource(slot).handle == resource.handle && slot->name;
    const vf_description description =
        vf_describe_parts(resource, NULL, named ? slot->name->text : NULL);
    vf_lock_release(lock);
    return description;
}
