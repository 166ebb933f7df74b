#include "mock/registry.h"

#include <string.h>

#include "check/own.h"

static const vf_mock_type *newest_mock_type;

void vf_detail_mock_register(vf_mock_type *type) {
    type->next = newest_mock_type;
    newest_mock_type = type;
}

const vf_mock_type *vf_mock_type_find(const char *name, const char *source) {
    const vf_mock_type *found = NULL;
    vf_own_enter();
    for (const vf_mock_type *type = newest_mock_type; type; type = type->next)
        if (strcmp(type->name, name) == 0 &&
            (!found || (source && strcmp(type->source, source) == 0)))
            found = type;
    vf_own_leave();
    return found;
}
