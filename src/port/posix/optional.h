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

/* Each of these runners is known by one function, which vfake never calls. */
VF_MAY_BE_MISSING void _cmocka_run_group_tests(void);
VF_MAY_BE_MISSING void srunner_create(void);
VF_MAY_BE_MISSING void UnityBegin(const char *file);

#endif
