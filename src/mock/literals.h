/* Compound literals in a stub's options. Each ends with the macro's own block, so a stub that would
 * keep the address of one is refused. */
#ifndef VFAKE_MOCK_LITERALS_H
#define VFAKE_MOCK_LITERALS_H

#include "mock/stub.h"

#define VF_LITERAL_ENDS                                                                      \
    "a compound literal ends with this statement, but the stub would keep its address; use " \
    "VF_NEW "                                                                                \
    "or a static object"

/* What the spelling shows, from the least suspect to the most. */
typedef enum vf_literal_use {
    VF_NO_LITERAL,
    VF_LITERAL_BY_VALUE, /* unless its type is a typedef of an array */
    VF_LITERAL_LENT,     /* A function or an operator gets its address, and may give that back. */
    VF_LITERAL_KEPT
} vf_literal_use;

/* The part of an option that is meant. Each depends on what <vfake/detail/mock_use.h> expands to.
 */
typedef enum vf_literal_place {
    VF_IN_VALUE,
    VF_IN_LIST, /* what VF_RETURNS_EACH or an output copies */
    VF_IN_PREDICATE_CONTEXT,
    VF_IN_COMPARED_VALUE
} vf_literal_place;

vf_literal_use vf_literal_use_in(const char *option, vf_literal_place place);

/* For the literals that the spelling leaves in doubt: whether the stub holds an address in the
 * stack frame that they stand in. */
bool vf_stub_holds_literal(const vf_stub *stub, const vf_detail_literals *literals);

#endif
