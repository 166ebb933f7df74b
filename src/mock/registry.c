#include "mock/registry.h"

#include <string.h>

#include "mock/wraps.h"
#include "scope/scope.h"
#include "value/value.h"

static const vf_detail_mock_type *newest_declared_mock;
static vf_catalog mocked_resources;

/* A test can read a wrap's `count` unseen, so every test is taken to use every wrap. */
static void check_wraps(void) {
    vf_text problem = {0};
    if (!vf_all_wraps_are_sound(&problem)) vf_report_failure(&problem);
}

void vf_detail_mock_register(vf_detail_mock_type *type) {
    type->next = newest_declared_mock;
    newest_declared_mock = type;
    if (type->thunks) vf_catalog_add(&mocked_resources, type->name, type->source, type);
    if (type->wrap) vf_watchers.check_wraps = check_wraps;
}

const vf_detail_mock_type *vf_declared_mocks(void) { return newest_declared_mock; }

const vf_detail_mock_type *vf_mock_type_find(const char *name, const char *source) {
    const vf_detail_mock_type *found = vf_catalog_find(&mocked_resources, name, source);
    return found && strcmp(found->name, name) == 0 ? found : NULL;
}
