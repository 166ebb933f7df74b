#include "mock/registry.h"

#include <string.h>

#include "mock/wraps.h"
#include "scope/scope.h"

static const vf_detail_mock_type *newest_declared_mock;

/* A test can read a wrap's `count` unseen, so every test is taken to use every wrap. */
static void check_wraps(void) {
    vf_text problem = {0};
    if (!vf_all_wraps_are_sound(&problem)) vf_report_failure(&problem);
}

void vf_detail_mock_register(vf_detail_mock_type *type) {
    type->next = newest_declared_mock;
    newest_declared_mock = type;
    if (type->wrap) vf_watchers.check_wraps = check_wraps;
}

const vf_detail_mock_type *vf_declared_mocks(void) { return newest_declared_mock; }

const vf_detail_mock_type *vf_mock_type_find(const char *name, const char *source) {
    const vf_detail_mock_type *found = NULL;
    for (const vf_detail_mock_type *type = newest_declared_mock; type; type = type->next)
        if (type->thunks && strcmp(type->name, name) == 0 &&
            (!found || (source && strcmp(type->source, source) == 0)))
            found = type;
    return found;
}
