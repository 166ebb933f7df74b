/* What is known of a wrapped function from its name and from the build. These need no lock. */
#ifndef VFAKE_MOCK_WRAPS_H
#define VFAKE_MOCK_WRAPS_H

#include <vfake/check/text.h>
#include <vfake/mock.h>

/* Returns false, with the cause and the cure, if calls can get past the wrap. */
bool vf_wrap_is_sound(const vf_detail_mock_type *type, vf_text *problem);

/* The same for every wrap in the program, for a check that covers all mocks. */
bool vf_all_wraps_are_sound(vf_text *problem);

/* Not every compiler can say so of a declaration. */
bool vf_is_known_never_to_return(const char *function);

#endif
