/* Describing structs and enums, so that they are compared by member and printed by name.
 *
 * A description stands at file scope, after its type, once in a translation unit. A header may hold
 * it. `type` is a typedef's name, `struct tag` or `enum tag`. A mock's parameter or result that is
 * spelled with that name, with or without `struct` or `enum`, prints by the description, with no
 * further mark. Another translation unit's description of that name and size serves for printing,
 * and for nothing else.
 */
#ifndef VFAKE_CHECK_TYPES_H
#define VFAKE_CHECK_TYPES_H

#include <vfake/detail/describe.h>

/* VF_STRUCT(struct item, id, name, (vec3, at));
 *
 * Lists every member, at most 100, in any order. A member whose type is described names that type,
 * as `at` does. A member may be an array of one or two dimensions, or a path such as `value.number`
 * into a union. A bit-field can't be listed. A flexible array is left out, and not compared.
 *
 * A resource is listed with its type too. A pointer may take a parameter's mark, in which `self`
 * points at the struct: (const uint8_t *, data, VF_BYTES(self->size)). What it points at is then
 * compared, printed and copied with the struct, through at most 1,000 such pointers in a row. With
 * VF_OUT round the mark, only a twin follows it. With VF_BYTES(0), only its address counts.
 *
 * Members compare as in VF_ASSERT_EQ, and padding is never read. A char array is text up to its
 * first NUL, unless the expected one goes on past it, or it is listed as (uint8_t, name). A char
 * pointer must be NULL or point at text, which a mock that is defined in the same translation unit
 * copies at each call. List any other char pointer as (void *, name), and only its address counts.
 *
 * A list that leaves a member out is refused wherever the layout shows the gap: by the compiler if
 * it can tell, and otherwise by the first comparison. Under gcc 12 and later that finds a member in
 * what would be padding too. */
#define VF_STRUCT(type, ...) VF_DETAIL_STRUCT(type, VF_DETAIL_DESCRIPTOR(type), __VA_ARGS__)

/* VF_ENUM(link_state, LINK_DOWN, LINK_UP);
 *
 * Lists at most 100 enumerators. Any other value prints as a number. */
#define VF_ENUM(type, ...) VF_DETAIL_ENUM(type, VF_DETAIL_DESCRIPTOR(type), __VA_ARGS__)

#endif
