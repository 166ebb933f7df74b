/* Descriptions such as `texture "brick" #3`. None of these calls a provider. */
#ifndef VFAKE_CORE_DESCRIBE_H
#define VFAKE_CORE_DESCRIBE_H

#include <vfake/resource.h>

/* A lock may be held. `type` and `name` may be NULL. */
vf_description vf_describe_parts(vf_resource resource, const char *type, const char *name);

/* The same, for a resource that has no handle yet. */
vf_description vf_describe_named(const char *type, const char *name);

/* Describes a pool's resource. It takes the factory's lock, or another thread could free the name.
 */
vf_description vf_describe_real(vf_resource resource);

#endif
