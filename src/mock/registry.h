/* Every VF_MOCK in the program, by name. Complete once `main` has begun. */
#ifndef VFAKE_MOCK_REGISTRY_H
#define VFAKE_MOCK_REGISTRY_H

#include <vfake/mock.h>

/* The mock of the resource type `name`, such as "camera", or NULL. Source files may declare
 * different types of one name, so that of `source`, a __BASE_FILE__ or NULL, is preferred. */
const vf_mock_type *vf_mock_type_find(const char *name, const char *source);

/* As camera_mock_new. The address is both that of the camera_mock and that of its vtable. */
static inline vf_impl *vf_mock_type_new(const vf_mock_type *type) {
    return vf_detail_mock_new(type);
}

static inline bool vf_mock_type_exists(const char *name) { return vf_mock_type_find(name, NULL); }

static inline vf_impl *vf_mock_new_named(const char *name, const char *source) {
    return vf_detail_mock_new(vf_mock_type_find(name, source));
}

#endif
