/* Every VF_MOCK and every wrap in the program. The list is complete once `main` has begun, and
 * needs no lock. */
#ifndef VFAKE_MOCK_REGISTRY_H
#define VFAKE_MOCK_REGISTRY_H

#include <vfake/mock.h>

/* The newest, and the rest by `next`. */
const vf_detail_mock_type *vf_declared_mocks(void);

/* The mock of the resource type `name`, such as "camera", or NULL. Source files may declare
 * different types of one name, so that of `source`, a __BASE_FILE__ or NULL, is preferred. */
const vf_detail_mock_type *vf_mock_type_find(const char *name, const char *source);

static inline bool vf_mock_type_exists(const char *name) { return vf_mock_type_find(name, NULL); }

/* As camera_mock_new. The address is both that of the camera_mock and that of its vtable. */
static inline vf_impl *vf_mock_new_named(const char *name, const char *source) {
    return vf_detail_mock_new(vf_mock_type_find(name, source));
}

#endif
