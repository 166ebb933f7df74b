/* Injection reads from the top down. inject.c answers each request. It looks in fixtures.c, and
 * then offers the request to fakes.c, mocks.c and plain.c. */
#ifndef VFAKE_INJECT_INJECT_H
#define VFAKE_INJECT_INJECT_H

#include <vfake/inject.h>

#include "data/draw.h"

/* One request for a value. It lasts until the test ends. */
typedef struct vf_injection {
    vf_detail_wanted wanted;
    const char *key;  /* This is the type's spelling, as vf_type_key_add gives it. */
    const char *name; /* This is the parameter's name, or "". */
    void *value;
    const struct vf_injection *asker; /* This request is made to answer that one. It may be NULL. */
    const struct vf_injection *earlier_instance, *earlier_parameter;
} vf_injection;

/* ---- fixtures.c ---- */

/* Adds the spelling without its qualifiers, and with spaces only between words. */
void vf_type_key_add(vf_text *key, const char *spelling);

/* Returns the fixture for the request, or NULL. It sets `rival` if another fits just as well. */
const vf_detail_fixture *vf_fixture_find(const vf_injection *request,
                                         const vf_detail_fixture **rival);

/* ---- The types that need no fixture. Each function fills the value if it knows the type. ---- */

typedef enum vf_provision { VF_UNKNOWN_TYPE, VF_FRESH_VALUE, VF_SINGLE_INSTANCE } vf_provision;

vf_provision vf_provide_ready_made(const vf_injection *request);
vf_provision vf_provide_mock(const vf_injection *request);
vf_provision vf_provide_plain(const vf_injection *request);

/* ---- For those three, since one value may need another ---- */

/* Asks for another type on behalf of a request, so that a failure points at the user's line. */
void *vf_get_for(const vf_injection *request, const char *type, uint32_t size);

/* The test's single instance of the type with that key, or NULL if it has none yet. */
const vf_injection *vf_instance_of(const char *key);

#endif
