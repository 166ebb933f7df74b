/* Twins. call.c makes one call on both sides, and twin.c keeps what lasts between calls. A twin's
 * calls have the same records as a mock's, and mock/record.h copies and prints them.
 *
 * Each function here needs the library's lock. */
#ifndef VFAKE_TWIN_TWIN_H
#define VFAKE_TWIN_TWIN_H

#include <vfake/twin.h>

#include "mock/record.h"
#include "scope/scope.h"

enum { VF_FIRST_SIDE, VF_SECOND_SIDE };

/* A twin's handle points at its pair. */
typedef struct vf_twin_pair {
    vf_entry by_sides, by_address;
    const vf_detail_twin_type *type;
    vf_resource sides[2];
    size_t number; /* Reports count the test's twins from 1. */
} vf_twin_pair;

/* The same two resources always give the same twin. */
vf_resource vf_twin_of(const vf_detail_twin_type *type, vf_resource first, vf_resource second);

/* Returns NULL if the resource is no twin. With `may_be_stale`, it may be any bytes at all. */
const vf_twin_pair *vf_twin_pair_of(vf_resource resource, bool may_be_stale);

/* ---- The plan for a method, which is worked out at its first call ---- */

/* A parameter or the result. `type` is that of its value, or of each item behind a marked pointer.
 */
typedef struct vf_twin_part {
    vf_detail_type type;
    const vf_detail_twin_type *twin; /* It is NULL unless that is a resource with a VF_TWIN. */
} vf_twin_part;

/* Each mask has a bit for each parameter. */
typedef struct vf_twin_plan {
    vf_call_layout layout; /* The journal keeps its copies. It must be the first member. */
    uint32_t resources;    /* These are resources that are passed by value. */
    uint32_t buffers;      /* These point at outputs or at resources. */
    uint32_t unsafe;       /* The twin must refuse these, unless they are NULL pointers. */

    bool result_is_unknown;
    vf_twin_part parts[]; /* The result's comes last. */
} vf_twin_plan;

const vf_twin_plan *vf_twin_plan_of(const vf_detail_twin_type *type, vf_detail_twin_method *method);

/* Says why that parameter is refused. The index after the last parameter's stands for the result.
 */
void vf_twin_explain_refusal(vf_text *out, const vf_twin_plan *plan, size_t index);

/* ---- The journal of the latest calls ---- */

void vf_twin_note_call(const vf_call_layout *layout, const char *record);

/* Fails the test over the call that was noted last. */
void vf_twin_report(const vf_detail_twin_type *type, const char *headline, const vf_text *details);

/* After a report, calls go only to the first side, since the second no longer matches it. */
bool vf_twins_have_parted(void);

#endif
