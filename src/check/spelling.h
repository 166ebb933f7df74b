/* Reading a macro's arguments from their spelling, for what C itself can't tell: which members a
 * designated initialiser names. */
#ifndef VFAKE_CHECK_SPELLING_H
#define VFAKE_CHECK_SPELLING_H

#include <stddef.h>

/* Up to the comma that ends the argument, the brace that ends its list, or the end of the text. */
size_t vf_argument_length(const char *argument);

/* The start of the one after, or else the end of the list. */
const char *vf_next_argument(const char *argument);

typedef enum vf_naming {
    VF_NAMES_OTHER,
    VF_NAMES_WHOLE, /* the member, or one that holds it */
    VF_NAMES_PART,
    VF_NAMES_NOTHING /* it has no designator */
} vf_naming;

/* How an argument such as `.home.city = x` bears on a member such as "home". */
vf_naming vf_argument_names(const char *argument, const char *member);

/* The first item of the braced list that the argument assigns, or NULL if it assigns none. */
const char *vf_argument_list(const char *argument);

#endif
