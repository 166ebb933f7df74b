/* Defining a function of libc as one expression over the listed ones. Its name in C starts with
 * vf_, so that stacks in reports leave it out. */
#ifndef VFAKE_REDIRECT_ALIASES_H
#define VFAKE_REDIRECT_ALIASES_H

#include "redirect/entry/symbols.h"
#include "redirect/redirect.h"

#define VF_ALIAS(result, name, parameters, value)              \
    static result vf_alias_##name parameters { return value; } \
    VF_EXPORT(#name, vf_alias_##name)

#define VF_ALIAS_64(result, name, parameters, value) \
    VF_ALIAS(result, name, parameters, value);       \
    VF_EXPORT(#name "64", vf_alias_##name)

/* The same, except that a call which the redirect does not watch goes to libc as it came. */
#define VF_WATCHED_ALIAS(result, name, parameters, arguments, value) \
    VF_ORIGINAL(name, #name);                                        \
    VF_ALIAS(result, name, parameters,                               \
             vf_call_is_watched() ? value : VF_CALL_ORIGINAL(name, vf_alias_##name) arguments)

#define VF_VERSION VF_DETAIL_UNUSED int version

#ifdef __GLIBC__
_Noreturn void __chk_fail(void);

/* Ends the program as a failed check of _FORTIFY_SOURCE does. */
static inline void vf_fortified(bool holds) {
    if (!holds) __chk_fail();
}
#endif

#endif
