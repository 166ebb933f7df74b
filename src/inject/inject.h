/* The types that need no fixture. */
#ifndef VFAKE_RUNNER_INJECT_H
#define VFAKE_RUNNER_INJECT_H

#include <vfake/inject.h>

typedef enum vf_provision { VF_UNKNOWN_TYPE, VF_FRESH_VALUE, VF_SINGLE_INSTANCE } vf_provision;

/* Each fills `value`, which has the request's size, if it knows the type. `type` is the spelling
 * with no qualifiers, and no spaces but between words. */
vf_provision vf_provide_ready_made(const vf_request *request, const char *type, void *value);
vf_provision vf_provide_mock(const vf_request *request, const char *type, void *value);
vf_provision vf_provide_plain(const vf_request *request, void *value);

/* Asks for another type on behalf of a request, so that a failure points at the user's line. */
void *vf_get_for(const vf_request *request, const char *type, size_t size);

/* The test's single instance of the type, or NULL if it has none yet. */
void *vf_instance_of(const char *type);

#endif
