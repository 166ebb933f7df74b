/* Functions of runtimes that the program may not have. Declare one with VF_MAY_BE_MISSING, and
 * VF_OPTIONAL(name) is then the function or NULL. */
#ifndef VFAKE_PORT_POSIX_OPTIONAL_H
#define VFAKE_PORT_POSIX_OPTIONAL_H

#include <dlfcn.h>

#ifdef __ELF__
#define VF_MAY_BE_MISSING __attribute__((weak))
#define VF_OPTIONAL(name) name
#else
#define VF_MAY_BE_MISSING
#define VF_OPTIONAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_DEFAULT, #name))
#endif

#endif
