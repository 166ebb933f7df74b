/* Formatting descriptions. */
#include "core/describe.h"

#include <stdio.h>
#include <string.h>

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
    char *text = description.text;
    const size_t length = (size_t)snprintf(text, sizeof description.text, "%.*s", LONGEST_TYPE,
                                           type ? type : "resource");
    if (name && *name) {
        const int shown = bytes_to_show(name);
        snprintf(text + length, sizeof description.text - length, " \"%.*s%s\"", shown, name,
                 name[shown] ? "..." : "");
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
        snprintf(number, room, " #%lu", low);
    else if (sort == VF_PROVIDER_POOL)
        snprintf(number, room, " #%lu.%lu", low, high); /* slot and generation */
    else
        snprintf(number, room, " #0x%lx%08lx", high, low);
    return description;
}
