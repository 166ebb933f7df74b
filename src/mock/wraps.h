/* Wraps, and mocks that hide a function of libc: what is known of the real function from its name
 * and from the build. These need no lock. */
#ifndef VFAKE_MOCK_WRAPS_H
#define VFAKE_MOCK_WRAPS_H

#include <vfake/check/text.h>
#include <vfake/mock.h>

#include "port/platform.h"

/* Returns false, with the cause and the cure, if calls can get past any wrap in the program. */
bool vf_all_wraps_are_sound(vf_text *problem);

/* Not every compiler can say so of a declaration. */
bool vf_is_known_never_to_return(const char *function);

/* The search for a hidden function may itself call a mock, such as that of free. Such a call gets
 * zeroes. */
extern VF_THREAD_LOCAL bool vf_is_looking_for_libc;

#endif
