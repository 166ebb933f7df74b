/* Twins read from the top down:
 *
 *     call.c       makes one call on both sides
 *     buffers.c    gives each side its own arguments, and pairs the resources that come back
 *     compare.c    finds and explains a difference
 *     journal.c    keeps the latest calls, and reports a failure
 *     plan.c       works out, once, what each parameter of a method needs
 *     pairs.c      keeps the declared types and the twins of this test
 *
 * Functions here need the library's lock, unless they say otherwise. */
#ifndef VFAKE_TWIN_TWIN_H
#define VFAKE_TWIN_TWIN_H

#include <vfake/twin.h>

#include "scope/scope.h"
#include "value/value.h"

enum { VF_FIRST_SIDE, VF_SECOND_SIDE, VF_MOST_TWIN_PARAMETERS = 17 };

/* ---- pairs.c ---- */

/* A twin's handle points at its pair. */
typedef struct vf_twin_pair {
    vf_entry by_sides, by_address;
    const vf_detail_twin_type *type;
    vf_resource sides[2];
    size_t number; /* Reports count the test's twins from 1. */
} vf_twin_pair;

/* The twin type that the spelling names, or NULL. One from `source` is preferred. */
const vf_detail_twin_type *vf_twin_type_named(const char *spelling, const char *source);

/* The same two resources always give the same twin. */
vf_resource vf_twin_of(const vf_detail_twin_type *type, vf_resource first, vf_resource second);

/* Returns NULL if the resource is no twin. With `may_be_stale`, it may be any bytes at all. */
const vf_twin_pair *vf_twin_pair_of(vf_resource resource, bool may_be_stale);

/* ---- plan.c ---- */

/* A parameter or the result. `type` is that of its value, or of each item behind a marked pointer.
 */
typedef struct vf_twin_part {
    vf_detail_type type;
    const vf_detail_twin_type *twin; /* It is NULL unless that is a resource with a VF_TWIN. */
} vf_twin_part;

/* Each mask has a bit for each parameter. */
typedef struct vf_twin_plan {
    uint32_t resources; /* These are resources that are passed by value. */
    uint32_t buffers;   /* These point at outputs or at resources. */
    uint32_t unsafe;    /* The twin must refuse these, unless they are NULL pointers. */
    uint32_t noted;     /* The journal keeps what these point at. */
    bool result_is_unknown;
    vf_twin_part parts[]; /* The result's comes last. */
} vf_twin_plan;

const vf_twin_plan *vf_twin_plan_of(vf_detail_twin_method *method, const char *source);

/* Says why that parameter, or with the count of parameters the result, is refused. */
void vf_twin_explain_refusal(vf_text *out, const vf_detail_twin_type *type,
                             const vf_detail_twin_method *method, size_t index);

/* ---- One call ---- */

typedef struct vf_twin_call {
    const vf_detail_twin_type *type;
    const vf_detail_twin_method *method;
    const vf_twin_plan *plan;
    char *caller, *sides[2];               /* These are records. */
    size_t sizes[VF_MOST_TWIN_PARAMETERS]; /* Each of the plan's buffers has that many bytes. */
} vf_twin_call;

static inline const vf_detail_parameter *vf_twin_parameter(const vf_twin_call *call, size_t index) {
    return &call->method->signature.parameters[index];
}

static inline char *vf_twin_pointer(const vf_twin_call *call, const char *record, size_t index) {
    return VF_LOAD(char *, record + vf_twin_parameter(call, index)->offset);
}

/* Loops with `index` over the bits of a mask. */
#define VF_EACH_BIT(index, mask)                                                                \
    for (uint32_t left_ = (mask), index; left_ && (index = (uint32_t)__builtin_ctzl(left_), 1); \
         left_ &= left_ - 1)

/* ---- buffers.c ---- */

/* How many bytes a marked pointer that is not NULL points at. SIZE_MAX means too many. */
size_t vf_twin_measure(const vf_twin_call *call, size_t index);

void vf_twin_split_arguments(vf_twin_call *call);

/* Whether that side has changed the resource that lies `at` bytes into a buffer. */
bool vf_twin_side_stored(const vf_twin_call *call, size_t index, size_t at, int side);

/* Gives the caller first's answer, with each resource in it as a twin. */
void vf_twin_join_answers(const vf_twin_call *call);
void vf_twin_free_buffers(const vf_twin_call *call);

/* ---- compare.c ---- */

/* Adds lines about the first difference between the two answers, if there is one. Without
 * `compares_values`, it looks only at whether both sides gave a resource. */
void vf_twin_compare(vf_text *details, const vf_twin_call *call, bool compares_values);

/* ---- journal.c ---- */

void vf_twin_note_call(const vf_twin_call *call);

/* Fails the test over the call that was noted last. */
void vf_twin_report(const vf_twin_call *call, const char *headline, const vf_text *details);

/* After a report, calls go only to the first side, since the second no longer matches it. */
bool vf_twins_have_parted(void);

#endif
