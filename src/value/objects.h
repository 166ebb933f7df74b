/* Objects in memory, walked by their descriptors: arrays by item and described structs by member.
 * These functions read the text that a char pointer in an object points at. */
#ifndef VFAKE_CHECK_OBJECTS_H
#define VFAKE_CHECK_OBJECTS_H

#include "value/value.h"

static inline size_t vf_type_item_count(const vf_detail_type *type) {
    return type->array_size ? type->array_size / type->size : 1;
}

static inline bool vf_type_is_described_struct(const vf_detail_type *type) {
    return type->members && vf_kind_of(type) == VF_DETAIL_KIND_OPAQUE;
}

/* ---- descriptions.c ---- */

/* The member's type, with the description that VF_STRUCT named for it. */
vf_detail_type vf_type_of_member(const vf_detail_member *member);

/* Whether it is, or holds, a char pointer that counts as text. */
bool vf_type_has_text(const vf_detail_type *type);

/* The type with the members that VF_STRUCT or VF_ENUM gave for its name, if either did. The name is
 * a spelling such as "const struct item *", of which only the base type counts. Translation units
 * may differ about a name, so the description from `source` is preferred. */
vf_detail_type vf_type_described(vf_detail_type type, const char *source);

/* The described struct that is spelled so, or that the spelling points straight at; or NULL. */
const vf_detail_type *vf_struct_named(const char *spelling, const char *source);

/* Whether two spellings have the same base type. */
bool vf_type_names_agree(const char *a, const char *b);

/* Returns false, with the reason, if the layout shows that a description leaves a member out. */
bool vf_type_is_complete(const vf_detail_type *type, vf_text *problem);

/* ---- print_objects.c ---- */

/* An opaque object prints as its bytes, unless it is a resource of a pool. */
void vf_object_print(vf_text *out, const vf_detail_type *type, const void *at);

/* The same, but a char pointer prints as its address, since its text may be gone. */
void vf_object_print_shallow(vf_text *out, const vf_detail_type *type, const void *at);

/* ---- objects.c ---- */

typedef struct vf_difference {
    vf_text path;        /* such as "at.z" or "ids[2]"; empty for the whole object */
    vf_detail_type type; /* of the part that differs */
    size_t offset;
} vf_difference;

/* Reads one item of each object. A char array is bytes if the expected one goes on past a NUL. */
void vf_read_parts(const vf_detail_type *type, const void *actual_at, const void *expected_at,
                   vf_value *actual, vf_value *expected);

/* Whether all parts of `a` are equal to those of the expected `b`. If not, it fills `first`, unless
 * that is NULL. The caller frees the path. An opaque part that has no description is never equal.
 */
bool vf_objects_equal(const vf_detail_type *type, const void *a, const void *b,
                      vf_difference *first);

/* Calls visit(address of the pointer, context) for each char pointer in the object. */
void vf_object_visit_texts(const vf_detail_type *type, void *at,
                           void (*visit)(void *pointer, void *context), void *context);

#endif
