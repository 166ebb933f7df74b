#ifndef VFAKE_CORE_DESCRIBE_H
#define VFAKE_CORE_DESCRIBE_H

#include <vfake/resource.h>

/* Formats a description from its parts without calling the provider, so a lock may be held. `type`
 * and `name` may be NULL. */
vf_description vf_describe_parts(vf_resource resource, const char *type, const char *name);

#endif
